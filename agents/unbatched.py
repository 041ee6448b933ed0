"""Users' own agents: a plain class that plays one game, lifted to the batched protocol."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..game.acts import unpack
from ..game.arrays.geometry import to_pairs
from ..game.arrays.structs import Array
from ..game.errors import MapTaskError, blaming
from ..game.lexicon import IMAP, Lexicon
from ..game.moves import Move, pack_reply, pack_turn
from ..game.parser import read_move
from ..game.settings import Role
from ..game.view import View
from .protocol import Agent, Follower, Memory, Speaker


def as_move(answer: Any, role: Role) -> Move:
    """What a player's `act` returned: a Move, a giver's list of acts, or a follower's acts and stroke."""
    if isinstance(answer, Move):
        return answer
    if role == "giver":
        return Move(answer)
    if isinstance(answer, tuple) and len(answer) == 2:
        return Move(answer[0], stroke=answer[1])
    raise MapTaskError(f"a follower's act returns (acts, stroke) or a Move, not {answer!r:.60}")


@dataclass(frozen=True)
class Unbatched(Agent):
    """Each episode gets a new instance of `player`, whose attributes are its memory."""

    role: ClassVar[Role]
    compiled = False

    player: type
    lexicon: Lexicon = field(default=IMAP, repr=False)

    def reading(self, lexicon: Lexicon) -> Self:
        return replace(self, lexicon=lexicon)

    def memory(self, count: int) -> Memory:
        players = np.fromiter((self.player() for _ in range(count)), object, count)
        return {"players": players, "views": np.full(count, None), "texts": np.full(count, None)}

    def begin(self, views: Array, memory: Memory) -> None:
        for i in np.flatnonzero(views["turn"] == 0):
            memory["views"][i] = view = View.of(self.role, views[i], self.lexicon)
            view.rng = np.random.default_rng(views[i]["stream"]["state"])

    def own_words(self, memory: Memory, game: int) -> str | None:
        return memory["texts"][game]

    def hear(self, views: Array, game: int, view: View) -> None:
        """Add the partner's last turn to a player's view."""
        view.dialogue.append(
            ("follower" if self.role == "giver" else "giver", unpack(views[game]["heard"], self.lexicon))
        )
        view.agreed = int(views[game]["agreed"])

    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        for i in np.flatnonzero(~views["over"]).tolist():
            view = memory["views"][i]
            if self.role == "follower":
                self.hear(views, i, view)
                [view.pen] = to_pairs([views[i]["pen"]])
            with blaming(self.player.__name__):
                move = read_move(as_move(memory["players"][i].act(view), self.role), view, self.lexicon)
                (pack_turn if self.role == "giver" else pack_reply)(move, self.lexicon, turns[i])
            view.dialogue.append((self.role, list(move.acts)))
            memory["texts"][i] = move.text


class UnbatchedSpeaker(Unbatched, Speaker):
    """Lifts a class with `act(view) -> list[Act]`, and perhaps `observe(view)`, which follows each reply."""

    role = "giver"

    def observe(self, views: Array, memory: Memory) -> None:
        for i, (player, view) in enumerate(zip(memory["players"], memory["views"], strict=True)):
            if len(view.dialogue) % 2:
                self.hear(views, i, view)
                if hasattr(player, "observe"):
                    player.observe(view)


class UnbatchedFollower(Unbatched, Follower):
    """Lifts a class with `act(view) -> (list[Act], stroke)`, where a stroke is a list of (x, y) points."""

    role = "follower"
