"""ACT-R's arithmetic for utilities (Anderson 2007)."""

from ..game.compiled import helper

FIRING = 0.05  # seconds that a production takes


@helper
def reinforced(utility: float, reward: float, rate: float, delay: float = 0.0) -> float:
    """The delta rule. A reward is worth less by the seconds that it was in coming."""
    return utility + rate * (reward - delay - utility)
