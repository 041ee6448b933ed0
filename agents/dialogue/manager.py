"""The follower's side of a dialogue on one map: what each clue does to its belief, and whether to draw or to ask."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...game.acts import Act
from ...game.arrays.structs import Array
from ...game.grounding import amended
from ...game.parser.clues import Clue, replacing
from ...game.record import Candidate
from ..reference.meaning import Scene
from .answering_follower import QUESTIONS, answer_question
from .candidates import looks_like
from .habits import Habits
from .tracker import Step, Tracker

OKAY, WHICH_WAY = Act(kind="okay"), Act(kind="which_way")
IDLE = "aside", "greet", "no", "other", "guess"  # these mean nothing in a line that has steps
SAMPLES = 24  # routes by which doubt is measured
CAUTION = 0.4  # it asks if the log odds of its best candidate are under this share of its margin


class DialogueManager:
    """It asks when its best candidate leads by too little for its `margin`, and may say how a landmark differs."""

    def __init__(
        self, scene: Scene, start: complex, radius: float, habits: Habits, margin: float = 0, remarks: bool = False
    ) -> None:
        self.scene, self.tracker, self.pen = scene, Tracker(scene, start, radius, habits), start
        self.margin, self.remarks, self.learned = margin, remarks, 0
        self.doubt: tuple[int, tuple[int, ...]] | None = None  # the step that it has asked about, and its landmark
        self.held = False  # its last steps are not drawn yet
        self.asked_end, self.candidates, self.took = False, list[Candidate](), tuple[int, ...]()

    def reply(self, clues: Sequence[Clue]) -> tuple[list[Act], bool]:
        """Take in a line. Returns the answer, and whether to bring the drawn line up to date."""
        self.candidates, self.took = [], ()
        if [clue.kind for clue in clues] == ["unclear"]:
            return [Act(kind="unclear")], False
        stepping, tracker, answers = any(clue.is_step for clue in clues), self.tracker, list[Act]()
        if stepping or not self.held:
            tracker.learn(tracker.steps[self.learned :])
            self.learned = len(tracker.steps)
        tracker.open_line()
        self.first, self.moved, self.undone, self.may_ask = len(tracker.steps), False, False, stepping
        for i, clue in enumerate(clues):
            if not (stepping and clue.kind in IDLE):
                said = self.take(clue, closes=not any(each.is_step for each in clues[i + 1 :]))
                answers += [act for act in said if act not in answers and not (stepping and clue.kind == "tell")]
        self.asked_end = Act(kind="ending") in answers
        question = self.question() if self.moved and self.may_ask else []
        self.held = bool(question) or (self.held and not self.moved)
        if question or not (self.moved or self.undone):
            return [*answers, *question] or [OKAY], False
        if not self.moved:
            return [Act(kind="undo"), *answers], True
        remarks = self.differences()
        return answers if self.asked_end else [*answers, OKAY, *remarks], True

    def take(self, clue: Clue, closes: bool) -> list[Act]:
        """Take in one clue, and return any answer to it. It `closes` its line if no step follows."""
        tracker = self.tracker
        last = max(
            (i for i, step in enumerate(tracker.steps) if step.clue.is_step and tracker.can_change(step)), default=None
        )
        match clue.kind:
            case "instruct" | "retry" | "from":
                if clue.kind == "retry" and last is not None:
                    clue = replacing(self.cut(last)[0].clue, clue)
                self.doubt, self.moved = None, self.moved or clue.is_step
                tracker.add(Step(clue, len(tracker.steps) == self.first, closes))
            case kind if kind in QUESTIONS:
                answer, mentioned = answer_question(clue.act(), self.scene, self.pen), self.scene.mentioned
                if clue.landmarks and tracker.named:  # people talk of what is near the route's next part
                    tracker.add(Step(clue))
                    self.scene.mentioned = mentioned
                return answer
            case "yes" | "aside" | "guess" | "finish" if self.held:
                if self.doubt and clue.kind in ("yes", "aside"):
                    self.revise(self.doubt[0], pinned=self.doubt[1])
                self.doubt, self.moved = None, True
            case "no" if self.asked_end:
                return [WHICH_WAY]
            case "back" | "no" | "other" | "add":
                return [WHICH_WAY] if last is None else self.correct(clue, self.doubt[0] if self.doubt else last)
            case "warn" if clue.landmarks and last is not None:
                step, fits = tracker.steps[last], looks_like(self.scene, clue.landmarks[0])
                taken = self.doubt[1] if self.doubt else tracker.taken(step, tracker.route())
                # "Not the blue one" is a correction only if another would do.
                if taken and fits[taken[0]] > 0.9 and self.has_rival(step, taken[0], 0.3, fits < 0.9):
                    self.revise(last, banned=step.banned | {taken[0]})
        return []

    def cut(self, count: int) -> list[Step]:
        self.first, self.learned = min(self.first, count), min(self.learned, count)
        return self.tracker.cut(count)

    def revise(self, index: int, **changes: Any) -> None:
        """Go through the steps again from that one, which has some `changes`."""
        first, *rest = self.cut(index)
        for step in (replace(first, **changes), *rest):
            self.tracker.add(step)
        self.doubt, self.moved = None, True

    def correct(self, clue: Clue, index: int) -> list[Act]:
        """Put a step right, or take it back."""
        step = self.tracker.steps[index]
        taken = self.doubt[1] if self.doubt else self.tracker.taken(step, self.tracker.route())
        if clue.kind == "add":
            new, self.may_ask = Clue.of(amended(step.clue.act(), clue.act())), True
            self.revise(index, clue=replace(new, headings=step.clue.headings, stop=step.clue.stop), pinned=())
        elif clue.kind != "back" and taken and self.has_rival(step, taken[0]):
            unplaced = tuple(each.model_copy(update={"place": None}) for each in step.clue.landmarks)
            self.revise(index, clue=replace(step.clue, landmarks=unplaced), banned=step.banned | {taken[0]}, pinned=())
        else:
            self.cut(index)
            self.doubt, self.held, self.undone = None, False, True
            return [WHICH_WAY] * (clue.kind != "back")
        return []

    def has_rival(self, step: Step, taken: int, least: float = 0.02, among: Array | int = 1) -> bool:
        fits = among * looks_like(self.scene, step.clue.landmarks[0].model_copy(update={"place": None}))
        return bool(np.delete(fits, [taken, *step.banned]).max(initial=0) > least)

    def at_landmarks(self) -> dict[int, Step]:
        """This line's steps that go by a landmark, by their numbers."""
        steps = [*enumerate(self.tracker.steps)][self.first :]
        return {i: step for i, step in steps if step.anchor and step.clue.is_step}

    def question(self) -> list[Act]:
        """A question about what is in doubt in this line, or nothing if it is fairly sure."""
        tracker, steps = self.tracker, self.at_landmarks()
        if steps and all(step.lacking for step in steps.values()):
            return [Act(kind="not_found")]
        if all(step.clue.heading in (None, "onward") and not step.clue.landmarks for step in tracker.steps):
            self.cut(0)  # "keep going" at the start
            return [WHICH_WAY]
        # After a long line, the giver could not tell which landmark was being asked about.
        routes = (
            tracker.belief.sample(SAMPLES, min(step.first for step in steps.values())) if len(steps) in (1, 2) else []
        )
        for index, step in steps.items() if routes else ():
            votes = Counter(tuple(sorted(tracker.taken(step, route))) for route in routes).most_common(3)
            self.candidates = [Candidate(landmarks=each, chance=round(n / SAMPLES, 3)) for each, n in votes if each]
            (best, most), (rival, rivals) = [*votes, ((), 0)][:2]
            if best and rival and step.clue.landmarks[0].count == 1 and np.log(most / rivals) < CAUTION * self.margin:
                asked = next((each for each in best if each not in rival), best[0])
                self.doubt = index, (asked,)
                return [Act(kind="check", landmarks=(self.scene.identify(asked, rival, step.clue.landmarks[0]),))]
        return []

    def differences(self) -> list[Act]:
        """Note the landmark that it took. If the line had only one, it may say how that differs from the words."""
        steps, found = [*self.at_landmarks().values()], dict[str, Act]()
        self.took = self.tracker.taken(steps[-1], self.tracker.route()) if steps else ()
        if len(steps) == 1 and self.remarks:
            for said, seen in zip(steps[0].clue.landmarks, (self.scene.objects[i] for i in self.took), strict=False):
                for name in (name for name, value in said.attributes.items() if seen.get(name, value) != value):
                    found[name] = Act(
                        kind="hidden" if seen[name] is None else "differs", attribute=name, value=seen[name]
                    )
        return [act for name, act in found.items() if name != "category"]
