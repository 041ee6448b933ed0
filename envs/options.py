"""What every environment takes, and how it is checked."""

from operator import index
from typing import Any

from ..game.errors import MapTaskError, blaming, unknown
from ..game.settings import Settings

OBSERVATIONS, RENDER_MODES = ("numbers", "pixels", "text"), ["rgb_array", "human", "ansi"]
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 4}
DEFAULT_PARTNER = {"giver": "standard", "follower": "utility"}


def read_options(observation: str, render_mode: str | None, options: dict[str, Any]) -> Settings:
    if observation not in OBSERVATIONS:
        raise unknown("observation", observation, OBSERVATIONS)
    if render_mode is not None and render_mode not in RENDER_MODES:
        raise unknown("render_mode", render_mode, RENDER_MODES)
    for key in options.keys() - Settings.model_fields.keys():
        raise unknown("keyword", key, Settings.model_fields)
    with blaming("environment"):
        return Settings(**options)


def check_action(action: Any, actions: int) -> int:
    try:
        if 0 <= index(action) < actions:
            return index(action)
    except TypeError:
        pass
    raise MapTaskError(f"an action is a whole number from 0 to {actions - 1}, not {action!r:.60}")
