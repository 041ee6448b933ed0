"""Explaining a recorded game turn by turn, and playing it on differently."""
