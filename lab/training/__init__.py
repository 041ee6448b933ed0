"""Training with PPO. Start at `train.py`."""
