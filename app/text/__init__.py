"""`maptask talk`: the game in a terminal or a pipe."""
