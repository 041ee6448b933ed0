"""Play the Map Task in a window. The same as `maptask play`; --help lists the options."""

import sys

from maptask.app.cli import main

if __name__ == "__main__":
    main(["play", *sys.argv[1:]])
