"""What a person touches: the commands, the window and the terminal."""
