"""Running an experiment: its design, its participants, and a dry run of it."""
