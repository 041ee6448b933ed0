"""The giver's referring expressions in a record, and which landmark each is about.

An agent's record says what it meant. A person's meaning is inferred from how well the words fit each landmark, and from
a hidden Markov model of how far along the route they have got.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..agents.meaning import Scene
from ..game.acts import NAMES, Act, Description
from ..game.compiled import Array
from ..game.errors import MapTaskError, blaming
from ..game.geometry import bearing
from ..game.lexicon import PAGE, START, Lexicon
from ..game.maps import MapPair
from ..game.phrases import find_phrases, meanings
from ..game.record import PlayedMap, TurnEvent
from ..game.steps import updated
from ..game.tokens import tags, tokenise

# The chance of being that many legs farther on than at the last expression: for a new instruction, and for the rest.
ADVANCES, LINGERS = {0: 0.15, 1: 0.62, 2: 0.13, 3: 0.04, -1: 0.03}, {0: 0.85, 1: 0.1, -1: 0.02}
JUMP, ON_LEG, WRONG_SIDE = 0.03, 0.8, 0.15  # to any leg; that the leg's own landmark is named; and with another side


@dataclass
class Mention:
    """`said` is this expression alone, and `description` has what it adds to. `number` counts them within the turn."""

    turn: int
    number: int
    act: Act
    said: Description
    description: Description
    second: bool  # of a pair
    landmark: int = 0  # of the giver's
    sure: float = 1.0
    source: Literal["recorded", "inferred", "corrected"] = "inferred"
    leg: int = 0
    first: bool = False  # the landmark has not been mentioned on this map before

    @property
    def opens(self) -> bool:
        return self.act.kind == "instruct" and not self.second

    @property
    def features(self) -> set[str]:
        found = {*self.said.attributes, *(self.said.excluded or {})} - {"category"}
        return found | {name for name in ("place", "relation") if getattr(self.said, name) not in (None, "mentioned")}

    @property
    def ways(self) -> set[str]:
        return {name if name in ("colour", "place", "relation") else "critical" for name in self.features}


def asked_about(acts: Sequence[Act]) -> list[Description]:
    """The descriptions in a turn for which its `meant` has a landmark."""
    steps = (act for act in acts if not act.is_about_map)
    return [each for act in steps for each in act.landmarks if each.attributes["category"] not in (PAGE, START)]


def expressions(turns: list[TurnEvent]) -> Iterator[Mention]:
    standing = None
    for index, turn in enumerate(turns):
        meant, number = list(turn.meant or ()), 0
        for act in turn.acts if turn.role == "giver" else ():
            standing = updated(standing, act)
            whole = standing if standing and act.kind == "add" else act
            for i, (said, description) in enumerate(zip(act.landmarks, whole.landmarks, strict=False)):
                if said.attributes["category"] not in (PAGE, START):
                    mention, number = Mention(index, number, act, said, description, i > 0), number + 1
                    if meant and not act.is_about_map:
                        mention.landmark, mention.source = meant.pop(0), "recorded"
                    yield mention


class Itinerary:
    """How likely the giver is to name each landmark (a column) on each leg (a row)."""

    def __init__(self, pair: MapPair) -> None:
        self.pair, self.scene = pair, Scene.of(pair.giver, complex(*pair.size), pair.lexicon)
        ends = pair.leg_ends
        self.offsets, self.own = ends[:, None] - self.scene.spots, np.zeros((len(ends), len(pair.giver)))
        for row, leg in zip(self.own, pair.legs, strict=True):
            row[list(leg.landmarks)] = 1 / len(leg.landmarks)
        near = np.exp(-2 * np.abs(self.offsets) / self.scene.spacing)
        self.chances = ON_LEG * self.own + (1 - ON_LEG) * near / near.sum(axis=1, keepdims=True)

    @cached_property
    def sides(self) -> Array:
        return np.vectorize(bearing)(self.offsets)

    def moves(self, steps: Mapping[int, float]) -> Array:
        legs = len(self.own)
        return sum(chance * np.eye(legs, k=step) for step, chance in steps.items()) + np.full((legs, legs), JUMP / legs)

    def weigh(self, mention: Mention) -> Array:
        if mention.source != "inferred":
            return self.chances * (np.arange(self.own.shape[1]) == mention.landmark)
        weights = self.chances * np.exp(self.scene.weigh(mention.description))
        if mention.act.side in NAMES["side"][1:5]:
            weights *= np.where(self.sides == NAMES["side"].index(mention.act.side), 1, WRONG_SIDE)
        return weights

    def infer(self, mentions: list[Mention]) -> None:
        """The forward-backward algorithm."""
        advancing, lingering = self.moves(ADVANCES), self.moves(LINGERS)
        chances, passed = np.eye(len(self.own))[0], list[tuple[Array, Array, Array]]()
        for mention in mentions:
            new = mention.opens and bool(passed)
            move, weights = advancing if new else lingering, self.weigh(mention) + 1e-30
            passed.append((move, chances := chances @ move, weights))
            chances = chances * weights.sum(axis=1) / (chances @ weights).sum()
        ahead, posteriors = np.ones(len(self.own)), list[Array]()
        for move, chances, weights in reversed(passed):
            posteriors.insert(0, (chances * ahead) @ weights / ((chances * ahead) @ weights).sum())
            ahead = move @ (ahead * weights.sum(axis=1))
            ahead /= ahead.sum()
        for i, mention in enumerate(mentions):
            mention.landmark, mention.sure = int(posteriors[i].argmax()), float(posteriors[i].max())
            if mention.second and mentions[i - 1].act is mention.act and mention.source == "inferred":
                # A pair is two different landmarks.
                joint = np.outer(posteriors[i - 1], posteriors[i]) * (1 - np.eye(len(posteriors[i]))) + 1e-300
                for axis, best in enumerate(np.unravel_index(joint.argmax(), joint.shape)):
                    one = mentions[i - 1 + axis]
                    one.landmark, one.sure = int(best), float(joint.sum(axis=1 - axis)[best] / joint.sum())


class Correction(NamedTuple):
    """What a researcher says that an expression was about, and how it should have been read."""

    landmark: int | None
    text: str


type Corrections = Mapping[tuple[int, int], Correction]  # by turn and number


def reread(text: str, lexicon: Lexicon) -> Description:
    """A correction must be understood in full, or it would quietly replace good data with less."""
    phrases = find_phrases(tokenise(text, lexicon, "giver"), lexicon)
    if tags(phrases).strip(".,") != "N" or unknown_words(text, lexicon):
        raise MapTaskError(
            f"correct_text is one description in the game's words, like 'the two red bugs': not {text[:60]!r}"
        )
    return meanings(phrases, "N")[0]


def unknown_words(text: str, lexicon: Lexicon) -> list[str]:
    return [token.word for token in tokenise(text, lexicon, "giver") if token.tag == "_"]


def unread(turn: TurnEvent) -> bool:
    return turn.role == "giver" and [act.kind for act in turn.acts] == ["unclear"]


def corrected(played: PlayedMap, corrections: Corrections) -> list[Mention]:
    """A turn that was not understood counts as an instruction, once its text has been corrected."""
    found, pair = {(each.turn, each.number): each for each in expressions(played.turns)}, played.pair
    for (turn, number), (landmark, text) in corrections.items():
        with blaming(f"the correction of turn {turn + 1}"):
            said = reread(text, pair.lexicon) if text else None
            if said and not number and 0 <= turn < len(played.turns) and unread(played.turns[turn]):
                act = Act(kind="instruct", heading="onward", side="past", landmarks=(said,))
                found[turn, 0] = Mention(turn, 0, act, said, said, second=False)
            if not (mention := found.get((turn, number))):
                raise MapTaskError(f"it has no expression {number + 1}; if it was not understood, give correct_text")
            mention.said, mention.description = said or mention.said, said or mention.description
            if landmark is not None and landmark >= len(pair.giver):
                raise MapTaskError(f"there is no landmark {landmark}: this map has 0 to {len(pair.giver) - 1}")
            if landmark is not None:
                mention.landmark, mention.source = landmark, "corrected"
    return [found[key] for key in sorted(found)]


def mentions_of(played: PlayedMap, corrections: Corrections | None = None) -> list[Mention]:
    mentions, itinerary, seen = corrected(played, corrections or {}), Itinerary(played.pair), set[int]()
    if any(mention.source == "inferred" for mention in mentions):
        itinerary.infer(mentions)
    legs = itinerary.chances.argmax(axis=0).tolist()
    for mention in mentions:
        mention.leg, mention.first = legs[mention.landmark], mention.landmark not in seen
        seen.add(mention.landmark)
    return mentions
