"""Agents whose choices come from a neural network: what it observes, and its weights."""
