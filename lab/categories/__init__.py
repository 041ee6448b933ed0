"""Describing a category to someone who has never seen it (Noble and Ilinykh 2023). Start at `experiment.py`."""
