"""From the name that a user types to an agent."""

import re
import sys
from dataclasses import fields, is_dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from ..game.errors import MapTaskError, blaming, unknown
from ..game.settings import Role
from .dialogue.interpreter import Interpreter
from .followers.partners import PARTNERS, Mixed
from .policies.learning import LearningSpeaker
from .policies.trained import SHIPPED, agent_for, load_policy
from .protocol import Follower, Speaker
from .speakers.bayes import Bayes
from .speakers.guhe import Guhe
from .speakers.heuristic import STYLES, Heuristic
from .speakers.human_model import HumanModel
from .speakers.incremental import Fixed, Incremental, Random
from .speakers.oracle import Oracle
from .speakers.style import Style
from .speakers.utility import Utility
from .unbatched import Unbatched, UnbatchedFollower, UnbatchedSpeaker

SPEAKERS: dict[str, Speaker] = {
    "random": Random(),
    "fixed": Fixed(),
    "incremental": Incremental(),
    "guhe": Guhe(),
    "participant": HumanModel(),
    "utility": Utility(),
    "bayes": Bayes(),
    "heuristic": Heuristic(),
    **{name: Heuristic((name,)) for name in STYLES},
    "styles": Heuristic(tuple(STYLES)),
    "oracle": Oracle(),
}
LEARN = ",learn"  # after a trained speaker's name, lets its weights go on changing
FOLLOWERS: dict[str, Follower] = {**PARTNERS, "mixed": Mixed(), "interpreter": Interpreter()}


def configured(agent: Any, options: list[str]) -> Any:
    """An agent with some settings changed, each given as key=value. The items of a list are joined by +."""
    settable = [field.name for field in fields(agent) if field.repr] if is_dataclass(agent) else []
    changes: dict[str, Any] = {}
    for option in options:
        key, equals, value = (part.strip() for part in option.partition("="))
        key = key.replace("-", "_")
        if not (equals and settable):
            raise MapTaskError(
                f"{option!r} is not a setting, as key=value; put spaces between agents"
                if settable
                else "takes no settings"
            )
        if key not in settable:
            raise unknown("setting", key, settable)
        changes[key] = tuple(filter(None, value.split("+"))) if isinstance(getattr(agent, key), tuple) else value
    return replace(agent, **changes) if changes else agent


def is_users(agent: object) -> bool:
    """Whether an agent is a user's own code, which may fail, cost money to call, or be unsafe on threads."""
    return isinstance(agent, Unbatched) or not type(agent).__module__.startswith("maptask.")


def check_learning(speaker: object, maps: int) -> None:
    if maps == 1 and isinstance(speaker, LearningSpeaker):
        raise MapTaskError("a speaker learns between maps, so learn would do nothing with one: give --maps 2 or more")


def load_named(name: str, method: str, kind: str) -> Any:
    """A user's class or function, named as module:name, that has the `method`."""
    module, _, attribute = name.partition(":")
    if "" not in sys.path:
        sys.path.append("")  # an installed command does not look in the current folder by itself
    try:
        found = getattr(import_module(module or "?"), attribute, None)
    except ModuleNotFoundError as error:
        raise MapTaskError(f"{name}: no module {error.name!r}; run from its folder, or install it") from None
    if not (callable(found) and hasattr(found, method)):
        raise MapTaskError(f"{name}: {module} has no {kind} named {attribute!r}")
    return found


def make(name: str, role: Role, known: dict[str, Any], protocol: type, unbatched: type) -> Any:
    base, *options = name.split(",")
    base = base.strip().lower().replace("color", "colour").replace("_", "-")
    learn, folder = name.endswith(LEARN), name.removesuffix(LEARN)
    if base == "ppo" and len(options) > learn:
        raise MapTaskError(f"ppo takes no settings{' but learn' * (role == 'giver')}, as its policy makes every choice")
    if base == "ppo":
        folder = str(SHIPPED / role)
    if folder and Path(folder).is_dir() and (base not in known) and (role == "giver" or not learn):
        policy = load_policy(Path(folder), role)
        return LearningSpeaker(policy) if learn else agent_for(policy)
    if learn:
        raise MapTaskError(f"only ppo or a trained speaker has weights to learn, and {base!r} is neither")
    if base in known:
        with blaming(base):
            return configured(known[base], options)
    if name.count(":") == 1 and all(part.isidentifier() for part in name.replace(":", ".").split(".")):
        found = load_named(name, "act", "class with an act method")
        return found() if issubclass(found, protocol) else unbatched(found)
    files = ["a style file"] * (role == "giver")
    raise unknown(protocol.__name__.lower(), name, [*known, "ppo", "a trained folder", *files, "module:Class"])


def make_speaker(name: str | Speaker) -> Speaker:
    """A built-in name with any settings (`utility,rate=0.1`), a trained folder, a style file, or `module:Class`."""
    if isinstance(name, Speaker):
        return name
    if match := re.fullmatch(r"([^=]*\.json)((?:,.*)?)", str(name), re.IGNORECASE):
        Style.load(Path(match[1]))  # so that a bad file is refused at once
        with blaming(match[1]):
            return cast(Speaker, configured(Heuristic((match[1],)), match[2].split(",")[1:]))
    return cast(Speaker, make(str(name), "giver", SPEAKERS, Speaker, UnbatchedSpeaker))


def make_follower(name: str | Follower) -> Follower:
    """A built-in name with any settings (`standard,margin=1`), a trained folder, or `module:Class`."""
    if isinstance(name, Follower):
        return name
    return cast(Follower, make(str(name), "follower", FOLLOWERS, Follower, UnbatchedFollower))
