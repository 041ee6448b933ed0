"""Measuring speakers against each other, and generated maps against their design."""
