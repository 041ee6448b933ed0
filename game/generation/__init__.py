"""Making a map pair from a seed. Start at `generator.py`."""
