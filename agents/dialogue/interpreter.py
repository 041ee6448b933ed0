"""A follower for people's own words. It lends any simulated follower an understanding of them.

It answers questions and takes corrections itself. For an instruction it weighs the descriptions, and leaves the rest
to that follower: where the leg is likely to go, whether to draw or to ask, and the hand that draws.
"""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...game.acts import POINTS, Act, Description, has_kind, pack, unpack
from ...game.arrays.geometry import to_pairs
from ...game.arrays.jit import Array, Record, kernel
from ...game.arrays.turns import REPLY
from ...game.convert import passed_by
from ...game.grounding import amended
from ...game.lexicon import PAGE, START, UNKNOWN, Lexicon, Value
from ...game.moves import read_stroke, stroke_in
from ...game.record import Candidate
from ..followers.simulated import Listener
from ..protocol import Follower, Memory
from ..reference.meaning import MIDDLES, Scene
from ..reference.resolver import W_MISMATCH
from ..reference.surroundings import add_expectations
from ..unbatched import FollowerView, SoloFollower
from .answering_follower import QUESTIONS, answer_question, look_for, see
from .sketch import sketch

OKAY = Act(kind="okay")
BANNED, LOST = -50.0, -1.0  # a candidate that was turned down; and the odds of a long jump, as people skip landmarks
PRIOR = 8  # mentions, with the usual share of mistakes, that a giver's record starts from


@kernel
def expect(views: Array, minds: Array, slot: int, value: int, weights: Array) -> None:
    sheet = views[0].sheet
    add_expectations(sheet, sheet.values[slot], value, minds[0].listener.likeness, weights)


@dataclass(kw_only=True)
class Desk(FollowerView):
    """A view, with a private copy of its arrays for the simulated follower."""

    arrays: Array
    follower: Follower
    lexicon: Lexicon


@dataclass
class Task:
    """An instruction, and what has come of it."""

    act: Act
    banned: set[int] = field(default_factory=set)
    taken: tuple[int, ...] = ()  # the landmarks passed, or asked about
    stroke: list[complex] = field(default_factory=list)


class Reader:
    def __init__(self) -> None:
        self.said, self.wrong, self.map = Counter[str](), Counter[str](), -1
        self.memory: dict[str, Array] = {}

    def open_map(self, desk: Desk) -> None:
        self.desk, self.map, self.replies = desk, desk.map, np.zeros(1, REPLY)
        self.memory = self.memory or desk.follower.memory(1)
        desk.follower.begin(desk.arrays, self.memory)
        see(desk.arrays, self.memory["minds"])
        self.scene = Scene.on_sheet(desk.arrays[0], desk.lexicon)
        self.scene.expected = self.expected if self.mind["listener"]["likeness"] else None
        self.task: Task | None = None
        self.turns: list[list[Task]] = []  # the tasks drawn in each stroke
        self.postponed: list[Act] = []  # the rest of a line, until a question about its start is settled
        self.course, self.asked_end = 0j, False

    @property
    def mind(self) -> Record:
        return self.memory["minds"][0]

    @property
    def sheet(self) -> Record:
        return self.desk.arrays[0]["sheet"]

    @property
    def pen(self) -> complex:
        drawn = [task for turn in (*self.turns, self.drawing) for task in turn]
        return drawn[-1].stroke[-1] if drawn else complex(*self.desk.start)

    def act(self, desk: Desk) -> tuple[list[Act], list[tuple[float, float]]]:
        if desk.map != self.map:
            self.open_map(desk)
        self.drawing: list[Task] = []
        self.before = [list(turn) for turn in self.turns]
        self.undone, self.consulted, reply = False, False, list[Act]()
        if has_kind(desk.heard, "unclear"):
            return [Act(kind="unclear")], []
        queue, answered = [act for act in desk.heard if act.kind != "no" or len(desk.heard) == 1], False
        if has_kind(queue, "instruct", "back"):
            self.postponed = []
        while queue:
            act = queue.pop(0)
            answer = self.take(act)
            reply = [each for each in reply if each != OKAY and each not in answer] + answer
            if OKAY in answer and not answered:
                queue, self.postponed, answered = self.postponed + queue, [], True
            elif OKAY not in answer and act.kind in ("instruct", "retry", "add"):
                self.postponed += queue  # they would start from the wrong place
                break
        self.turns += [self.drawing] if self.drawing else []
        stroke, self.drawing = [point for task in self.drawing for point in task.stroke], []
        reply = [Act(kind="undo")] * self.undone + reply[-7:]
        return reply or [Act(kind="which_way")], to_pairs(stroke)  # a line may take back all that it asked for

    def adopt(self, undone: bool, stroke: list[complex]) -> None:
        """Go by what a record says was drawn, where that is not what it has just drawn itself."""
        kept = self.before[: -1 if undone else None]
        own = [point for turn in self.turns[len(kept) :] for task in turn for point in task.stroke]
        own = read_stroke(to_pairs(own), self.scene.size).tolist()  # as it would have been recorded
        if undone != self.undone or len(own) != len(stroke) or not np.allclose(own, stroke, atol=0.01):
            self.turns, self.task = kept + [[Task(OKAY, stroke=stroke)]] * bool(stroke), None

    def take(self, act: Act) -> list[Act]:
        """Returns the reply to one act."""
        task, asked_end, self.asked_end = self.task, self.asked_end, act.kind == "ending"
        asked = task if task and task.taken and not task.stroke else None
        if act.kind in QUESTIONS:
            return answer_question(act, self.scene, self.pen)
        if act.kind == "finish":
            return [OKAY]
        if asked_end and act.kind == "no":
            return [Act(kind="which_way")]
        if act.kind == "back":
            self.task = None
            return [] if self.take_back() else [Act(kind="which_way")]
        if act.is_step:
            if act.kind == "retry" and task and task.stroke:
                self.take_back()
            return self.attempt(Task(act))
        if task is None or (act.kind in ("yes", "guess") and task.stroke):
            return [*(look_for(act.landmarks[0], self.scene, self.pen) if act.landmarks else []), Act(kind="which_way")]
        if task.stroke and not self.take_back():
            return [Act(kind="unclear")]
        if act.kind == "add" and not (asked and act.landmarks and act.landmarks[0].place == "mentioned"):
            return self.attempt(Task(amended(task.act, act), task.banned))
        if act.kind in ("no", "other") and not task.taken:  # there is no other to try
            self.task = None
            return [Act(kind="which_way")]
        if act.kind in ("no", "other"):
            unplaced = tuple(each.model_copy(update={"place": None}) for each in task.act.landmarks)
            other = task.act.model_copy(update={"landmarks": unplaced})
            return self.attempt(Task(other, task.banned | set(task.taken[:1])))
        if act.kind == "guess" and not task.taken:  # with nothing that fits, the heading is all there is to go by
            return self.attempt(Task(task.act.model_copy(update={"side": None, "landmarks": ()})))
        return self.attempt(task, settled=True)

    def take_back(self) -> bool:
        """The rules rub out a whole stroke, and one a turn, so any earlier steps in it are drawn again."""
        if not self.drawing and self.turns and not self.undone:
            self.drawing, self.undone = self.turns.pop(), True
        return bool(self.drawing and self.drawing.pop())

    def attempt(self, task: Task, settled: bool = False) -> list[Act]:
        """Draw an instruction, or ask about it. If `settled`, the candidate in hand is right."""
        self.task, act, scene = task, task.act, self.scene
        noun = act.landmarks[0].attributes["category"] if act.landmarks else None
        if noun == UNKNOWN:
            return [Act(kind="not_found")]
        if noun is None and not (POINTS.get(act.heading) or self.course):
            return [Act(kind="which_way")]
        if noun in (None, PAGE, START):
            corner = (MIDDLES | POINTS).get(act.landmarks[0].place, 0) if noun == PAGE else 0
            on_page = scene.size / 2 + 0.4 * (
                np.sign(corner.real) * scene.size.real + 1j * np.sign(corner.imag) * scene.size.imag
            )
            if corner and act.landmarks[0].place not in MIDDLES:  # an edge is reached by the shortest way
                on_page = complex(
                    (on_page if corner.real else self.pen).real, (on_page if corner.imag else self.pen).imag
                )
            goal = {PAGE: on_page, START: complex(*self.desk.start), None: None}[noun]
            return self.draw(task, sketch(act, self.pen, self.course, goal, 0.0), [])
        reply, self.consulted = self.consult(task, settled), True
        best = self.mind["reading"]["best"][: self.mind["reading"]["count"]]
        task.taken = passed_by(best[0]) if len(best) else ()
        found = task.taken and best[0]["score"] > self.mind["reading"]["nothing"]
        if OKAY in reply and found:
            self.learn(task)
            stroke = stroke_in(self.replies[0]).tolist()
            if act.side in ("around", "past", "until") or act.distance == "halfway":
                stroke = sketch(act, self.pen, self.course, scene.spots[task.taken[0]], float(self.sheet["radius"]))
            return self.draw(task, stroke, reply[1:])
        if not found:
            task.taken = ()
            return [Act(kind="not_found")]
        asked = task.taken[0]
        rivals = np.abs(scene.spots - scene.spots[asked]).argsort(stable=True).tolist()
        remarks = [each for each in reply if each.attribute and scene.objects[asked].get(each.attribute) == each.value]
        question = scene.identify(asked, rivals)
        echo = question.attributes.items() <= act.landmarks[0].attributes.items() and not question.place
        if echo and len(rivals) > 1:  # the giver's own words again would settle nothing
            question = scene.by_neighbour(asked)
        return [*remarks, Act(kind="check", landmarks=(question,))]

    def consult(self, task: Task, settled: bool) -> list[Act]:
        """Put the instruction to the simulated follower, with the descriptions already weighed."""
        scene, view, listener = self.scene, self.desk.arrays[0], self.mind["listener"]
        scene.wrong = {name: self.mismatch_weight(name) for name in self.said}
        for i, description in enumerate(task.act.landmarks):
            fits = scene.weigh(description)
            fits[list(task.banned if i == 0 else ())] = BANNED
            if description.place == "other":
                fits[list(scene.mentioned)] = BANNED
            if settled and task.taken:
                fits = np.where(np.arange(len(fits)) == task.taken[i], -W_MISMATCH, BANNED)
            self.sheet["fits"][i], self.sheet["fits"][i, : len(fits)] = BANNED, fits
        plain = tuple(Description(attributes=each.attributes) for each in task.act.landmarks)
        acts = [task.act.model_copy(update={"kind": "instruct", "landmarks": plain})] + [Act(kind="guess")] * settled
        pack(acts, self.desk.lexicon, view["heard"])
        view["pen"], listener["primed"], listener["astray"] = self.pen, True, LOST
        listener["blind"] = listener["slip"] = self.mind["traits"]["mishears"] = 0  # `see` has had its effect
        if any(each.place == "mentioned" for each in task.act.landmarks):
            listener["passed"] = (-1, -1, 0)
        self.desk.follower.act(self.desk.arrays, self.memory, self.replies)
        return unpack(self.replies[0]["turn"], self.desk.lexicon)

    def draw(self, task: Task, stroke: list[complex], remarks: list[Act]) -> list[Act]:
        before = [self.pen, *stroke][-2]
        task.stroke, self.course = stroke, (stroke[-1] - before) / (abs(stroke[-1] - before) + 1e-9)
        self.drawing.append(task)
        self.scene.mentioned = task.taken or self.scene.mentioned
        return [OKAY, *remarks]

    def learn(self, task: Task) -> None:
        for description, index in zip(task.act.landmarks, task.taken, strict=False):
            for name, value in description.attributes.items():
                if name != "category" and (seen := self.scene.objects[index].get(name)) is not None:
                    self.said[name] += 1
                    self.wrong[name] += seen != value

    def expected(self, attribute: str, value: Value) -> Array:
        weights, lexicon = np.zeros(len(self.scene.objects)), self.desk.lexicon
        expect(self.desk.arrays, self.memory["minds"], lexicon.slot(attribute), lexicon.code(attribute, value), weights)
        return weights

    def mismatch_weight(self, attribute: str) -> float:
        """The log odds of one of four wrong values against the right one, for this giver."""
        usual = 1 / (1 + math.exp(-W_MISMATCH) / 4)
        share = (self.wrong[attribute] + PRIOR * usual) / (self.said[attribute] + PRIOR)
        return min(-0.1, math.log(share / 4 / (1 - share)))


@dataclass(frozen=True)
class Interpreter(SoloFollower):
    player: type = field(default=Reader, repr=False)
    follower: Follower = field(default=Listener(), repr=False)

    def look(self, view: Record, **shared: Any) -> Desk:
        arrays = np.array([view], view.dtype)
        return Desk(pen=shared["start"], arrays=arrays, follower=self.follower, lexicon=self.lexicon, **shared)

    def overrule(self, views: Array, memory: Memory, replies: Array) -> None:
        undone = has_kind(unpack(replies[0]["turn"], self.lexicon), "undo")
        memory["players"][0].adopt(undone, stroke_in(replies[0]).tolist())

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]] | None:
        reader = memory["players"][game]
        heard = reader.consulted and self.follower.considered(reader.memory, 0)
        return (heard[0], reader.task.taken if reader.task else ()) if heard else ([], ())
