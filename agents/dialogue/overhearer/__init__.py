"""A follower that reads a whole dialogue between two people, and then draws. Start at `trace.py`."""
