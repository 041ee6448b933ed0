"""Training the parser's tagger. Start at `train.py`."""
