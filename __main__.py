"""`python -m maptask` is the `maptask` command."""

from .app.cli import main

if __name__ == "__main__":
    main()
