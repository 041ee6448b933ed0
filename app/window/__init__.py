"""The window and its screens."""

from ...game import drawing  # noqa: F401  (it checks for pygame-ce before any screen imports it)
