"""Playing one recorded episode a turn at a time. Every front end starts at `session.py`."""
