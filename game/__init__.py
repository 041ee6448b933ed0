"""What the game is: maps, acts, rules, each role's view, words and the record."""
