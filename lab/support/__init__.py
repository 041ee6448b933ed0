"""Small tools that know nothing of the game's rules: intervals, plots, progress, processes and TOML."""
