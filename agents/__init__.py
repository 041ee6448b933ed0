"""Who plays: speakers, followers, and what a policy sees of the game."""
