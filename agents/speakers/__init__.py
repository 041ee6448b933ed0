"""The built-in speakers. All extend `planner.py`, and differ in how they choose features."""
