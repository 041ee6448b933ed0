"""The simulated follower, its pen, and the kinds of partner that are settings of it."""
