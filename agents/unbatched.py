"""Users' own agents: a plain class that plays one game, lifted to the batched protocol."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from ..game.acts import NAMES, Act, Heading, Side, unpack
from ..game.arrays.geometry import to_pairs
from ..game.arrays.jit import Array, Record
from ..game.convert import landmarks_of, legs_of, passed_by, route_of
from ..game.errors import MapTaskError, blaming
from ..game.lexicon import IMAP, Lexicon
from ..game.maps import Landmark, Point
from ..game.moves import Move, check_text, pack_reply, pack_turn, unread_words
from ..game.parser import understand
from ..game.settings import Role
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


def as_move(answer: Any, role: Role) -> Move:
    """What a player's `act` returned: a Move, a giver's list of acts, or a follower's acts and stroke."""
    if isinstance(answer, Move):
        if role == "giver" and len(answer.stroke):
            raise MapTaskError("only the follower draws")
        return answer
    if role == "giver":
        return Move(answer)
    if isinstance(answer, tuple) and len(answer) == 2:
        return Move(answer[0], stroke=answer[1])
    raise MapTaskError(f"a follower's act returns (acts, stroke) or a Move, not {answer!r:.60}")


@dataclass(frozen=True)
class Solo(Agent):
    """Each episode gets a new instance of `player`, whose attributes are its memory."""

    player: type
    lexicon: Lexicon = field(default=IMAP, repr=False)

    def reading(self, lexicon: Lexicon) -> Self:
        return replace(self, lexicon=lexicon)

    def memory(self, count: int) -> Memory:
        players = np.fromiter((self.player() for _ in range(count)), object, count)
        return {"players": players, "views": np.full(count, None), "texts": np.full(count, None)}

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

    def own_words(self, memory: Memory, game: int) -> str | None:
        return memory["texts"][game]

    def ask(self, role: Role, memory: Memory, game: int) -> Move:
        """A player's next move, with its acts read from its text if it gives none."""
        view = memory["views"][game]
        move = as_move(memory["players"][game].act(view), role)
        text = memory["texts"][game] = None if move.text is None else check_text(move.text)
        if text is not None and not move.acts:
            said, wildlife = (acts for _, acts in view.dialogue), any(each.look for each in view.landmarks)
            move = replace(move, acts=understand(text, self.lexicon, role, list(said), wildlife))
        return move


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
        for i in np.flatnonzero(~views["over"]).tolist():
            with blaming(self.player.__name__):
                move = self.ask("giver", memory, i)
                pack_turn(move.acts, unread_words(move.acts, move.text), self.lexicon, turns[i])
            memory["views"][i].dialogue.append(("giver", list(move.acts)))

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
        for i in np.flatnonzero(~views["over"]).tolist():
            seen = memory["views"][i]
            seen.pen = to_pairs([views[i]["pen"]])[0]
            seen.dialogue.append(("giver", unpack(views[i]["heard"], self.lexicon)))
            with blaming(self.player.__name__):
                move = self.ask("follower", memory, i)
                pack_reply(move.acts, move.stroke, complex(views[i]["sheet"]["size"]), self.lexicon, replies[i])
            seen.dialogue.append(("follower", list(move.acts)))
