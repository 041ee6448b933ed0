"""Users' own agents: a plain class that plays one game, lifted to the batched protocol."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ..game.acts import NAMES, Act, Heading, Side, check_turn, pack, unpack
from ..game.compiled import Array, Record
from ..game.convert import landmarks_of, legs_of, passed_by, route_of
from ..game.errors import MapTaskError, blaming
from ..game.geometry import resampled, to_pairs, to_points
from ..game.lexicon import IMAP, Lexicon
from ..game.maps import Landmark, Point
from ..game.settings import Role
from ..game.turns import MAX_STROKE
from .protocol import Agent, Follower, Memory, Speaker


@dataclass(frozen=True)
class Step:
    """One leg of the route, as the giver sees it. It ends `at` a point of the route."""

    heading: Heading
    side: Side
    landmarks: list[Landmark]
    at: Point


@dataclass(kw_only=True)
class View:
    """What a player knows of the current map. `rng` is seeded by the episode, the map and the role."""

    map: int
    start: Point
    landmarks: list[Landmark]
    rng: np.random.Generator
    dialogue: list[tuple[Role, list[Act]]] = field(default_factory=list)

    @property
    def heard(self) -> list[Act]:
        """The partner's last turn."""
        return self.dialogue[-1][1] if self.dialogue else []


@dataclass(kw_only=True)
class GiverView(View):
    route: list[Point]
    legs: list[Step]
    agreed: int = 0  # instructions acknowledged and not taken back


@dataclass(kw_only=True)
class FollowerView(View):
    pen: Point


def pack_reply(acts: Sequence[Act], stroke: object, lexicon: Lexicon, reply: Record) -> None:
    """Write a follower's turn into a REPLY record. A stroke with too many points is thinned evenly."""
    check_turn(acts, "follower")
    try:
        points = to_points(stroke)
    except TypeError, ValueError:
        raise MapTaskError(f"a stroke is a list of (x, y) points, not {stroke!r:.60}") from None
    if not np.isfinite(points).all():
        raise MapTaskError("a stroke has a point that is not a finite number")
    if len(points) > MAX_STROKE:
        points = resampled(points, MAX_STROKE)
    pack(acts, lexicon, reply["turn"])
    reply["stroke"]["count"], reply["stroke"]["points"][: len(points)] = len(points), points


@dataclass(frozen=True)
class Solo(Agent):
    """Each episode gets a new instance of `player`, whose attributes are its memory."""

    player: type
    lexicon: Lexicon = field(default=IMAP, repr=False)

    def reading(self, lexicon: Lexicon) -> Self:
        return replace(self, lexicon=lexicon)

    def memory(self, count: int) -> Memory:
        players = np.fromiter((self.player() for _ in range(count)), object, count)
        return {"players": players, "views": np.full(count, None)}

    def begin(self, views: Array, memory: Memory) -> None:
        for i in np.flatnonzero(views["turn"] == 0):
            view = views[i]
            memory["views"][i] = self.look(
                view,
                map=int(view["map"]),
                start=to_pairs([view["start"]])[0],
                landmarks=landmarks_of(view, self.lexicon),
                rng=np.random.default_rng(view["stream"]["state"]),
            )

    def look(self, view: Record, **shared: Any) -> View:
        raise NotImplementedError


class SoloSpeaker(Solo, Speaker):
    """Lifts a class with `act(view) -> list[Act]`, and perhaps `observe(view)`, which follows each reply."""

    def look(self, view: Record, **shared: Any) -> GiverView:
        legs = [
            Step(
                NAMES["heading"][leg["heading"]],
                NAMES["side"][leg["side"]],
                [shared["landmarks"][i] for i in passed_by(leg)],
                to_pairs([leg["at"]])[0],
            )
            for leg in legs_of(view)
        ]
        return GiverView(route=to_pairs(route_of(view)), legs=legs, **shared)

    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        for i in np.flatnonzero(~views["over"]):
            with blaming(self.player.__name__):
                acts = memory["players"][i].act(memory["views"][i])
                check_turn(acts, "giver")
                pack(acts, self.lexicon, turns[i])
            memory["views"][i].dialogue.append(("giver", list(acts)))

    def observe(self, views: Array, memory: Memory) -> None:
        for i, (player, seen) in enumerate(zip(memory["players"], memory["views"], strict=True)):
            if len(seen.dialogue) % 2:
                seen.dialogue.append(("follower", unpack(views[i]["heard"], self.lexicon)))
                kinds = {act.kind for act in seen.heard}
                seen.agreed = max(0, seen.agreed - ("undo" in kinds)) + ("okay" in kinds)
                if hasattr(player, "observe"):
                    player.observe(seen)


class SoloFollower(Solo, Follower):
    """Lifts a class with `act(view) -> (list[Act], stroke)`, where a stroke is a list of (x, y) points."""

    def look(self, view: Record, **shared: Any) -> FollowerView:
        return FollowerView(pen=shared["start"], **shared)

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        for i in np.flatnonzero(~views["over"]):
            seen = memory["views"][i]
            seen.pen = to_pairs([views[i]["pen"]])[0]
            seen.dialogue.append(("giver", unpack(views[i]["heard"], self.lexicon)))
            with blaming(self.player.__name__):
                answer = memory["players"][i].act(seen)
                if not (isinstance(answer, tuple) and len(answer) == 2):
                    raise MapTaskError(f"a follower's act returns (acts, stroke), not {answer!r:.60}")
                pack_reply(answer[0], answer[1], self.lexicon, replies[i])
            seen.dialogue.append(("follower", list(answer[0])))
