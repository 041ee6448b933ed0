"""A built-in speaker that can be asked things in a person's own words."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from ...game.acts import Act, has_kind, nearest_distance, pack, unpack, unpack_act
from ...game.arrays.structs import Array
from ...game.convert import passed_by
from ...game.lexicon import IMAP, Lexicon
from ...game.record import Beliefs
from ..protocol import Memory, Speaker
from ..reference.meaning import TRUE_ENOUGH, Scene
from ..speakers.planner import Planner

ASIDES = ("ask", "tell", "yes", "greet", "unclear", "check", "which_side", "which_way", "how_far", "ending", "help")


@dataclass(frozen=True)
class AnsweringSpeaker(Speaker):
    """A built-in `speaker` that also answers a person's questions, without using up one of its tries."""

    speaker: Planner
    lexicon: Lexicon = IMAP

    @property
    def lasting(self) -> tuple[str, ...]:  # type: ignore[override]
        return self.speaker.lasting

    def reading(self, lexicon: Lexicon) -> AnsweringSpeaker:
        return AnsweringSpeaker(self.speaker, lexicon)

    def watching(self, followers: Array, memory: Memory) -> AnsweringSpeaker:
        return AnsweringSpeaker(cast(Planner, self.speaker.watching(followers, memory)), self.lexicon)

    def memory(self, count: int) -> Memory:
        assert count == 1, "a person's game is a batch of one"
        return self.speaker.memory(1) | {"answers": np.full(1, None), "waiting": np.zeros(1, bool)}

    def begin(self, views: Array, memory: Memory) -> None:
        memory["answers"][0], memory["waiting"][0] = [], False
        self.speaker.begin(views, memory)

    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        if not memory["waiting"][0]:
            self.speaker.act(views, memory, turns)
        if answers := memory["answers"][0]:
            pack(answers + ([] if memory["waiting"][0] else unpack(turns[0], self.lexicon)), self.lexicon, turns[0])

    def observe(self, views: Array, memory: Memory) -> None:
        heard = unpack(views[0]["heard"], self.lexicon)
        answers = [self.answer(act, views, memory) for act in heard if act.kind in ASIDES][:4]
        # "No, not that one" calls for a repair, as any failed try does.
        wrong = has_kind(heard, "check") and Act(kind="no") in answers
        memory["answers"][0], memory["waiting"][0] = answers, all(act.kind in ASIDES for act in heard) and not wrong
        if not memory["waiting"][0]:
            self.speaker.observe(views, memory)

    def overrule(self, views: Array, memory: Memory, turns: Array) -> None:
        self.speaker.overrule(views, memory, turns)

    def meant(self, views: Array, memory: Memory, game: int) -> tuple[int, ...]:
        return self.speaker.meant(views, memory, game)

    def beliefs(self, memory: Memory, game: int) -> Beliefs | None:
        return self.speaker.beliefs(memory, game)

    def answer(self, act: Act, views: Array, memory: Memory) -> Act:
        view, plan = views[0], memory["plans"][0]
        pending, leg = unpack_act(plan["instruction"], self.lexicon), view["legs"][plan["leg"]]
        if act.kind in ("check", "ask", "tell"):
            fits = Scene.on_sheet(view, self.lexicon).weigh(act.landmarks[0])
            meant = list(self.meant(views, memory, 0) or passed_by(leg))
            return Act(kind="yes" if fits[meant if act.kind == "check" else np.s_[:]].max() > TRUE_ENOUGH else "no")
        if act.kind == "ending":
            return Act(kind="yes" if pending.stop else "no")
        if act.kind == "which_side" and pending.side:
            return Act(kind="add", side=pending.side)
        if act.kind in ("which_side", "which_way", "how_far"):
            start = view["legs"][plan["leg"] - 1]["at"] if plan["leg"] else view["start"]
            distance = nearest_distance(abs(leg["at"] - start))
            return Act(kind="add", heading=pending.heading, distance=distance if act.kind == "how_far" else None)
        return Act(kind="greet" if act.kind == "greet" else "help" if act.kind == "help" else "unclear")
