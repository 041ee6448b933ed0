"""A follower for people's own words. It lends any simulated follower an understanding of them.

It answers questions and takes corrections itself. For an instruction it weighs the descriptions, and leaves the rest
to that follower: where the leg is likely to go, whether to draw or to ask, and the hand that draws.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...game.acts import POINTS, Act, Description, has_kind, pack, unpack
from ...game.arrays.geometry import to_pairs
from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array
from ...game.arrays.turns import PackedReply
from ...game.arrays.views import FollowerView, Sheet
from ...game.convert import passed_by
from ...game.grounding import amended
from ...game.lexicon import IMAP, PAGE, START, UNKNOWN, Lexicon, Value
from ...game.moves import Move, pack_reply, read_stroke, stroke_in
from ...game.record import Candidate
from ..followers.simulated import Mind, SimulatedFollower
from ..protocol import Follower, Memory
from ..reference.meaning import MIDDLES, Scene
from ..reference.resolver import LOG_MISMATCH
from ..reference.surroundings import add_expectations
from .answering_follower import QUESTIONS, answer_question, look_for, see
from .sketch import sketch

OKAY = Act(kind="okay")
BANNED, LOST = -50.0, -1.0  # a candidate that was turned down; and the odds of a long jump, as people skip landmarks
PRIOR = 8  # mentions, with the usual share of mistakes, that a giver's record starts from


@kernel
def expect(views: Array, minds: Array, slot: int, value: int, weights: Array) -> None:
    sheet = views[0].sheet
    add_expectations(sheet, sheet.values[slot], value, minds[0].resolver.likeness, weights)


@dataclass
class Task:
    """An instruction, and what has come of it."""

    act: Act
    banned: set[int] = field(default_factory=set)
    taken: tuple[int, ...] = ()  # the landmarks passed, or asked about
    stroke: list[complex] = field(default_factory=list)


class DialogueManager:
    """The interpreter's side of one game. `follower` is the simulated one, which it consults about each instruction."""

    def __init__(self, follower: Follower, lexicon: Lexicon) -> None:
        self.follower, self.lexicon, self.memory = follower, lexicon, follower.memory(1)
        self.said, self.wrong = Counter[str](), Counter[str]()  # by attribute, over the giver's descriptions

    def open_map(self, views: Array) -> None:
        self.views, self.replies = views.copy(), PackedReply.zeros(1)
        self.follower.begin(self.views, self.memory)
        see(self.views, self.memory["minds"])
        self.scene, self.start = Scene.on_sheet(self.views[0], self.lexicon), complex(views[0]["start"])
        self.scene.expected = self.expected if self.mind["resolver"]["likeness"] else None
        self.task: Task | None = None
        self.drawn: dict[int, list[Task]] = {}  # by the turn whose stroke they make up
        self.postponed: list[Act] = []  # the rest of a line, until a question about its start is settled
        self.course, self.asked_end = 0j, False

    @property
    def mind(self) -> Mind:
        return self.memory["minds"][0]

    @property
    def sheet(self) -> Sheet:
        return self.views[0]["sheet"]

    @property
    def pen(self) -> complex:
        tasks = self.drawing or (self.before if self.undone else self.last)
        return tasks[-1].stroke[-1] if tasks else self.start

    def tasks_of(self, step: int, end: complex) -> list[Task]:
        """The tasks in one stroke of the rules' line. A restored record may have another stroke than it drew itself."""
        tasks, page = self.drawn.get(step), self.scene.size
        if tasks and abs(complex(*np.clip(to_pairs(tasks[-1].stroke)[-1], 0, (page.real, page.imag))) - end) < 0.01:
            return tasks
        return [Task(OKAY, stroke=[end])] * bool(step)

    def reply(self, view: FollowerView) -> Move:
        self.last = self.tasks_of(view["step"], complex(view["pen"]))
        self.before = self.tasks_of(view["step_before"], complex(view["pen_before"])) if self.last else []
        if self.task and self.task.stroke and not (self.last and self.last[-1] is self.task):
            self.task = None
        self.drawing: list[Task] = []
        self.undone, self.consulted, reply, heard = False, False, list[Act](), unpack(view["heard"], self.lexicon)
        if has_kind(heard, "unclear"):
            return Move([Act(kind="unclear")])
        queue, answered = [act for act in heard if act.kind != "no" or len(heard) == 1], False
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
        self.drawn[view["turn"] + 1] = self.drawing
        stroke = to_pairs([point for task in self.drawing for point in task.stroke])
        reply = [Act(kind="undo")] * self.undone + reply[-7:] or [Act(kind="which_way")]  # a line may undo itself
        return Move(reply, stroke=read_stroke(stroke, (self.scene.size.real, self.scene.size.imag)))

    def take(self, act: Act) -> list[Act]:
        """Carry out one act of the giver's, and return the reply to it."""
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
        """Drop the last task drawn, if any. An undo rubs out a whole stroke, so the rest of it is drawn again."""
        if not self.drawing and self.last and not self.undone:
            self.drawing, self.undone = list(self.last), True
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
            goal = {PAGE: on_page, START: self.start, None: None}[noun]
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
        scene, view, resolver = self.scene, self.views[0], self.mind["resolver"]
        scene.wrong = {name: self.mismatch_weight(name) for name in self.said}
        for i, description in enumerate(task.act.landmarks):
            fits = scene.weigh(description)
            fits[list(task.banned if i == 0 else ())] = BANNED
            if description.place == "other":
                fits[list(scene.mentioned)] = BANNED
            if settled and task.taken:
                fits = np.where(np.arange(len(fits)) == task.taken[i], -LOG_MISMATCH, BANNED)
            self.sheet["fits"][i], self.sheet["fits"][i, : len(fits)] = BANNED, fits
        plain = tuple(Description(attributes=each.attributes) for each in task.act.landmarks)
        acts = [task.act.model_copy(update={"kind": "instruct", "landmarks": plain})] + [Act(kind="guess")] * settled
        pack(acts, self.lexicon, view["heard"])
        view["pen"], resolver["primed"], resolver["astray"] = self.pen, True, LOST
        resolver["blind"] = resolver["slip"] = self.mind["traits"]["mishears"] = 0  # `see` has had its effect
        if any(each.place == "mentioned" for each in task.act.landmarks):
            resolver["passed"] = (-1, -1, 0)
        self.follower.act(self.views, self.memory, self.replies)
        return unpack(self.replies[0]["turn"], self.lexicon)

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
        weights, lexicon = np.zeros(len(self.scene.objects)), self.lexicon
        expect(self.views, self.memory["minds"], lexicon.slot(attribute), lexicon.code(attribute, value), weights)
        return weights

    def mismatch_weight(self, attribute: str) -> float:
        """The log weight of a mismatch in an attribute, from how often this giver has got it wrong."""
        usual = 1 / (1 + math.exp(-LOG_MISMATCH) / 4)
        share = (self.wrong[attribute] + PRIOR * usual) / (self.said[attribute] + PRIOR)
        return min(-0.1, math.log(share / 4 / (1 - share)))


@dataclass(frozen=True)
class Interpreter(Follower):
    """The `interpreter` follower: a dialogue manager for each game."""

    compiled = False

    follower: Follower = field(default=SimulatedFollower(), repr=False)
    lexicon: Lexicon = field(default=IMAP, repr=False)

    def reading(self, lexicon: Lexicon) -> Interpreter:
        return Interpreter(self.follower, lexicon)

    def memory(self, count: int) -> Memory:
        return {"managers": np.array([DialogueManager(self.follower, self.lexicon) for _ in range(count)], object)}

    def begin(self, views: Array, memory: Memory) -> None:
        for i in np.flatnonzero(views["turn"] == 0):
            memory["managers"][i].open_map(views[i : i + 1])

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        for i in np.flatnonzero(~views["over"]):
            pack_reply(memory["managers"][i].reply(views[i]), self.lexicon, replies[i])

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]] | None:
        manager = memory["managers"][game]
        heard = manager.consulted and self.follower.considered(manager.memory, 0)
        return (heard[0], manager.task.taken if manager.task else ()) if heard else ([], ())
