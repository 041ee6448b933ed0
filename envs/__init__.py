"""The game as reinforcement-learning libraries see it."""
