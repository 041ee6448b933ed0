"""What researchers do with the game: simulate, train and report."""
