"""From the name that a user types to an agent."""

import sys
from dataclasses import fields, is_dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from ..game.errors import MapTaskError, blaming, unknown
from .followers import Listener
from .incremental import Fixed, Incremental, Random
from .oracle import Oracle
from .protocol import Follower, Speaker
from .solo import SoloFollower, SoloSpeaker
from .utility import Utility

SPEAKERS: dict[str, Speaker] = {
    "random": Random(),
    "fixed": Fixed(),
    "incremental": Incremental(),
    "utility": Utility(),
    "oracle": Oracle(),
}
FOLLOWERS: dict[str, Follower] = {"standard": Listener()}


def configured(agent: Any, options: list[str]) -> Any:
    """An agent with some settings changed, each given as key=value. The items of a list are joined by +."""
    settable = [field.name for field in fields(agent) if field.repr] if is_dataclass(agent) else []
    changes: dict[str, Any] = {}
    for option in options:
        key, equals, value = (part.strip() for part in option.partition("="))
        key = key.replace("-", "_")
        if not (equals and settable):
            raise MapTaskError(f"write each setting as key=value, not {option!r}" if settable else "takes no settings")
        if key not in settable:
            raise unknown("setting", key, settable)
        changes[key] = tuple(filter(None, value.split("+"))) if isinstance(getattr(agent, key), tuple) else value
    return replace(agent, **changes) if changes else agent


def load_class(name: str) -> type:
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")  # an installed command does not look in the current folder by itself
    try:
        found = getattr(import_module(module), attribute, None)
    except ModuleNotFoundError as error:
        raise MapTaskError(f"{name}: no module {error.name!r}; run from its folder, or install it") from None
    if not (isinstance(found, type) and hasattr(found, "act")):
        raise MapTaskError(f"{name}: {module} has no class {attribute!r} with an act method")
    return found


def make(name: str, what: str, known: dict[str, Any], role: type, solo: type) -> Any:
    base, *options = name.split(",")
    if base.strip().lower() in known:
        with blaming(base):
            return configured(known[base.strip().lower()], options)
    if Path(name).is_dir():
        from .trained import load_agent

        return load_agent(Path(name), what)
    if name.count(":") == 1 and all(part.isidentifier() for part in name.replace(":", ".").split(".")):
        found = load_class(name)
        return found() if issubclass(found, role) else solo(found)
    raise unknown(what, name, [*known, "a trained folder", "module:Class"])


def make_speaker(name: str | Speaker) -> Speaker:
    """A built-in name with any settings (`utility,rate=0.1`), a trained folder, or `module:Class`."""
    if isinstance(name, Speaker):
        return name
    return cast(Speaker, make(str(name), "speaker", SPEAKERS, Speaker, SoloSpeaker))


def make_follower(name: str | Follower) -> Follower:
    """A built-in name with any settings (`standard,margin=1`), a trained folder, or `module:Class`."""
    if isinstance(name, Follower):
        return name
    return cast(Follower, make(str(name), "follower", FOLLOWERS, Follower, SoloFollower))
