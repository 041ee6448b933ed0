"""The follower for people's own words. It draws, asks or redraws as its belief about the route changes."""

from dataclasses import dataclass, field

import numpy as np

from ...game.acts import has_kind, unpack
from ...game.arrays.geometry import to_pairs
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array
from ...game.arrays.turns import MAX_ACTS, MAX_STROKE
from ...game.arrays.views import FollowerView
from ...game.lexicon import IMAP, Lexicon, Value
from ...game.moves import Move, pack_reply
from ...game.parser import clues_for
from ...game.record import Candidate
from ..followers.simulated import SimulatedFollower
from ..protocol import Follower, Memory
from ..reference.meaning import Scene
from ..reference.surroundings import add_expectations
from .answering_follower import see
from .habits import Habits
from .manager import DialogueManager


@kernel
def expect(views: Array, minds: Array, slot: int, value: int, weights: Array) -> None:
    sheet = views[0].sheet
    add_expectations(sheet, sheet.values[slot], value, minds[0].resolver.likeness, weights)


class Player:
    """The interpreter in one episode. It has the senses and the manner of a simulated `follower`, and holds the pen."""

    def __init__(self, follower: Follower, lexicon: Lexicon) -> None:
        self.follower, self.lexicon, self.memory, self.habits = follower, lexicon, follower.memory(1), Habits()
        self.text: str | None = None  # of the turn that it is about to answer

    def open_map(self, views: Array) -> None:
        self.views, mind = views.copy(), self.memory["minds"][0]
        self.follower.begin(self.views, self.memory)
        see(self.views, self.memory["minds"])
        scene, start = Scene.on_sheet(self.views[0], self.lexicon), complex(views[0]["start"])
        scene.expected = self.expected if mind["resolver"]["likeness"] else None
        manner = float(mind["traits"]["margin"]), bool(mind["traits"]["remarks"] > 0.5)
        self.manager = DialogueManager(scene, start, float(views[0]["sheet"]["radius"]), self.habits, *manner)
        self.line = [start]

    def expected(self, attribute: str, value: Value) -> Array:
        weights, lexicon = np.zeros(len(self.manager.scene.objects)), self.lexicon
        expect(self.views, self.memory["minds"], lexicon.slot(attribute), lexicon.code(attribute, value), weights)
        return weights

    def reply(self, view: FollowerView) -> Move:
        """Answer, and if it is time to draw, bring the line up to the likeliest route. All that is on that stays."""
        self.manager.pen, tracker = complex(view["pen"]), self.manager.tracker
        acts, draws = self.manager.reply(clues_for(unpack(view["heard"], self.lexicon), self.text, self.lexicon))
        if not draws:
            return Move(acts[-MAX_ACTS:])
        points, kept, reached = tracker.best_line().tolist(), 1, 0
        # A restored record may have another line than it would draw now.
        own = view["marks"] == len(self.line) and abs(view["pen"] - self.line[-1]) < 0.01
        while own and kept < len(self.line) and self.line[kept] in (ahead := points[reached + 1 : reached + 17]):
            kept, reached = kept + 1, reached + 1 + ahead.index(self.line[kept])
        rest = points[reached + 1 :]
        stroke = rest[:: -max(2, -(-len(rest) // MAX_STROKE))][::-1]
        rubs, self.line = kept < view["marks"] or has_kind(acts, "undo"), self.line[:kept] + stroke
        return Move(acts[-MAX_ACTS:], stroke=to_pairs(stroke), kept=kept if rubs else None)


@dataclass(frozen=True)
class Interpreter(Follower):
    """The `interpreter` follower: a player for each game."""

    compiled = False

    follower: Follower = field(default=SimulatedFollower(), repr=False)
    lexicon: Lexicon = field(default=IMAP, repr=False)

    def reading(self, lexicon: Lexicon) -> Interpreter:
        return Interpreter(self.follower, lexicon)

    def memory(self, count: int) -> Memory:
        return {"players": np.array([Player(self.follower, self.lexicon) for _ in range(count)], object)}

    def begin(self, views: Array, memory: Memory) -> None:
        for i in np.flatnonzero(views["turn"] == 0):
            memory["players"][i].open_map(views[i : i + 1])

    def hear_words(self, memory: Memory, game: int, text: str | None) -> None:
        memory["players"][game].text = text

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        for i in np.flatnonzero(~views["over"]):
            pack_reply(memory["players"][i].reply(views[i]), self.lexicon, replies[i])

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]]:
        manager = memory["players"][game].manager
        return manager.candidates, manager.took
