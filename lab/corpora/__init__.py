"""People's language from outside the game: understanding it, and describing as they do."""
