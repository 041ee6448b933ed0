"""ACT-R's arithmetic for utilities (Anderson 2007)."""

from typing import Any

from ...game.arrays.jit import helper

FIRING = 0.05  # seconds that a production takes


@helper
def reinforced(utility: Any, reward: Any, rate: float, delay: float = 0.0) -> Any:
    """The delta rule, for numbers or arrays. A reward is worth less by the seconds that it was in coming."""
    return utility + rate * (reward - delay - utility)
