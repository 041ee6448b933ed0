"""The subcommands of `maptask`, a file for each group."""
