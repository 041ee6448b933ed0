"""Train an agent with PPO, with no display. The same as `maptask train`; --help lists the options."""

import sys

from maptask.app.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
