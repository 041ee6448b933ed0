"""What every environment takes, and how it is checked."""

from collections.abc import Iterable
from numbers import Integral
from operator import index
from typing import Any

from gymnasium.error import ResetNeeded

from ..game.errors import MapTaskError, blaming, unknown
from ..game.settings import Settings

OBSERVATIONS, RENDER_MODES = ("numbers", "pixels", "text"), ("rgb_array", "human", "ansi")
UNEXPECTED = "unexpected keyword argument"
DEFAULT_PARTNER = {"giver": "standard", "follower": "utility"}


class UnknownKeyword(MapTaskError, TypeError):
    """Also a TypeError, on which TorchRL drops the keywords that it offers to every environment."""


def new_metadata(**more: Any) -> dict[str, Any]:
    """A fresh metadata dict. Wrappers and users write into it, so environments must not share one."""
    return {"render_modes": list(RENDER_MODES), "render_fps": 4} | more


def read_options(observation: str, render_mode: str | None, options: dict[str, Any]) -> Settings:
    if observation not in OBSERVATIONS:
        raise unknown("observation", observation, OBSERVATIONS)
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise unknown("render_mode", render_mode, RENDER_MODES)
    for key in options.keys() - Settings.model_fields.keys():
        raise UnknownKeyword(str(unknown("keyword", key, Settings.model_fields)).replace("unknown keyword", UNEXPECTED))
    with blaming("environment"):
        return Settings(**options)


def refuse_reset_options(options: Iterable[str] | None) -> None:
    for name in options or ():
        if name in Settings.model_fields:
            raise MapTaskError(f"reset() cannot change {name}: give it as a keyword when you make the environment")
        raise MapTaskError(f"reset() takes no options, so {name!r} would do nothing: leave it out")


def check_started(started: bool) -> None:
    if not started:
        raise ResetNeeded("call reset() first, and again after an episode of a single environment ends")


def check_seed(seed: Any) -> int:
    if isinstance(seed, Integral) and 0 <= int(seed) < 2**63:
        return int(seed)
    raise MapTaskError(f"a seed is a whole number from 0 to 2**63 - 1, not {seed!r:.60}")


def check_action(action: Any, actions: int) -> int:
    try:
        if 0 <= index(action) < actions:
            return index(action)
    except TypeError:
        pass
    raise MapTaskError(f"an action is a whole number from 0 to {actions - 1}, not {action!r:.60}")
