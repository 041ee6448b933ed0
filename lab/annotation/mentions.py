"""The giver's referring expressions in a record, and which landmark each is about.

An agent's record says what it meant. A person's meaning is inferred from how well the words fit each landmark, and from
a hidden Markov model of how far along the route they have got.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...agents.reference.meaning import Scene
from ...agents.reference.resolver import LOG_MISMATCH
from ...game.acts import NAMES, Act, Description
from ...game.arrays.geometry import bearing
from ...game.arrays.structs import Array
from ...game.arrays.turns import MAX_ACTS
from ...game.errors import MapTaskError, blaming
from ...game.grounding import updated
from ...game.lexicon import OTHER_COLOURS, PAGE, START, THING
from ...game.maps import MapPair
from ...game.parser import colours_in, every_act, parse_correction
from ...game.record import PlayedMap, TurnEvent

# The chance of being that many legs farther on than at the last expression: for a new instruction, and for the rest.
ADVANCES, LINGERS = {0: 0.15, 1: 0.62, 2: 0.13, 3: 0.04, -1: 0.03}, {0: 0.85, 1: 0.1, -1: 0.02}
JUMP, ON_LEG, WRONG_SIDE = 0.03, 0.8, 0.15  # to any leg; that the leg's own landmark is named; and with another side
PRESENT = 1.0, 0.45, 0.0  # that a landmark is on the map, if the best fit has no feature wrong, one, or more


@dataclass
class Mention:
    """One referring expression. `said` is it alone, `description` has what it adds to, and `number` is in its turn."""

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
    first: bool = False  # it stands for the landmark's introduction on this map
    unmatched: bool = False  # nothing on the map fits it, so `landmark` is only the least bad
    antecedent: Mention | None = None  # an earlier one about the same landmark, which it points to or adds to
    evidence: Description | None = None  # all that is said of its landmark, if that is more than `description`
    given: frozenset[str] = frozenset()  # the features with which the landmark had just been asked or told about

    @property
    def opens(self) -> bool:
        """True for the first landmark of a new instruction, unless it only points back to the last instruction's."""
        again = self.is_pronoun and self.antecedent and not self.antecedent.act.is_about_map
        return self.act.kind == "instruct" and not (self.second or again)

    @property
    def root(self) -> Mention:
        return self.antecedent.root if self.antecedent else self

    @property
    def is_pronoun(self) -> bool:
        return self.said.place == "mentioned"

    @property
    def features(self) -> set[str]:
        found = {*self.given, *self.said.attributes, *(self.said.excluded or {})} - {"category"}
        return found | {name for name in ("place", "relation") if getattr(self.said, name) not in (None, "mentioned")}

    @property
    def ways(self) -> set[str]:
        return {name if name in ("colour", "place", "relation") else "critical" for name in self.features}


def asked_about(acts: Sequence[Act]) -> list[Description]:
    """The descriptions in a turn for which its `meant` has a landmark."""
    steps = (act for act in acts if not act.is_about_map)
    return [each for act in steps for each in act.landmarks if each.attributes["category"] not in (PAGE, START)]


def acts_in(turn: TurnEvent, played: PlayedMap) -> list[Act]:
    """A turn's acts. A full turn may have had more, and version 1 lacked colours like black: those are read again."""
    lexicon = played.pair.lexicon

    def colours(acts: list[Act]) -> int:
        return sum("colour" in each.attributes for act in acts for head in act.landmarks for each in head.chain)

    if not (turn.meant or unread(turn)) and played.version == 1 and colours_in(turn.text, lexicon) > colours(turn.acts):
        return max(turn.acts, every_act(turn.text, lexicon), key=colours)
    full = len(turn.acts) == MAX_ACTS and not turn.meant
    return max(turn.acts, every_act(turn.text, lexicon), key=len) if full else turn.acts


def expressions(played: PlayedMap) -> Iterator[Mention]:
    pending = None
    for index, turn in enumerate(played.turns):
        meant, number = list(turn.meant or ()), 0
        for act in acts_in(turn, played) if turn.role == "giver" else ():
            pending = None if act.is_about_map else updated(pending, act)
            whole = pending if pending and act.kind == "add" else act
            for i, (said, description) in enumerate(zip(act.landmarks, whole.landmarks, strict=False)):
                if said.attributes["category"] not in (PAGE, START):
                    mention, number = Mention(index, number, act, said, description, i > 0), number + 1
                    if meant and not act.is_about_map:
                        mention.landmark, mention.source = meant.pop(0), "recorded"
                    elif description.attributes["category"] == THING and not mention.is_pronoun:
                        mention.unmatched = not mention.features  # "go past something" names nothing
                    yield mention


def agree(one: Description, other: Description) -> bool:
    return all(
        other.attributes.get(name, value) in (value, THING) or value == THING for name, value in one.attributes.items()
    )


def link(mentions: list[Mention], turns: list[TurnEvent]) -> None:
    """Find what each "it" points to, and what each addition adds to."""
    for i, mention in enumerate(mentions):
        earlier = [each for each in reversed(mentions[max(0, i - 8) : i]) if each.act is not mention.act]
        if mention.act.kind == "add" or len(mention.act.landmarks) == 2:
            earlier = [each for each in earlier if each.second == mention.second]
        if mention.act.kind == "add":
            earlier = earlier[:1] + [each for each in earlier if not each.act.is_about_map][:1]
        elif not mention.is_pronoun:
            continue
        fitting = next((each for each in earlier if agree(mention.description, each.root.description)), None)
        told = [each for act in turns[mention.turn - 1].acts if act.kind == "tell" for each in act.landmarks]
        if mention.is_pronoun and mention.turn and told and not (fitting and fitting.turn >= mention.turn - 2):
            mention.evidence = told[0]  # the follower brought it up
        elif fitting:
            mention.antecedent = fitting
            if mention.act.kind == "add" and not mention.is_pronoun:
                known = (fitting.root.evidence or fitting.root.description).attributes
                more = {name: value for name, value in mention.description.attributes.items() if value != THING}
                fitting.root.evidence = mention.description.model_copy(update={"attributes": known | more})


def as_evidence(mention: Mention) -> Description:
    """All that says which landmark it is about. A colour that is not the game's could be a name for several."""
    description = mention.evidence or mention.description
    attributes = {name: value for name, value in description.attributes.items() if value not in OTHER_COLOURS}
    return description.model_copy(update={"attributes": attributes})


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
        if mention.antecedent or mention.unmatched:  # it says nothing of where they are
            return self.chances
        weights = self.chances * np.exp(self.scene.weigh(as_evidence(mention)))
        if mention.act.side in NAMES["side"][1:5]:
            weights *= np.where(self.sides == NAMES["side"].index(mention.act.side), 1, WRONG_SIDE)
        return weights

    def presence(self, mention: Mention) -> float:
        """The chance that what is described is on the map at all, from how well the best landmark fits the words."""
        attributes = as_evidence(mention).attributes
        nouns = {name: value for name, value in attributes.items() if name in ("category", "kind")}
        if mention.unmatched or self.scene.fit_attributes(Description(attributes=nouns)).max() < 0:
            return 0.0
        return PRESENT[
            min(2, round(self.scene.fit_attributes(Description(attributes=attributes)).max() / LOG_MISMATCH))
        ]

    def infer(self, mentions: list[Mention]) -> None:
        """Set each mention's landmark and how sure it is, by the forward-backward algorithm."""
        present = [self.presence(each) if each.source == "inferred" else 1.0 for each in mentions]
        for mention, chance in zip(mentions, present, strict=True):
            mention.unmatched = not chance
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
        for mention, chance in zip(mentions, present, strict=True):
            mention.sure *= chance
            if (same := mention.antecedent) and mention.source == "inferred":
                mention.landmark, mention.sure, mention.unmatched = same.landmark, same.sure, same.unmatched


class Correction(NamedTuple):
    """What a researcher says that an expression was about, and how it should have been read."""

    landmark: int | None
    text: str


type Corrections = Mapping[tuple[int, int], Correction]  # by turn and number


def unread(turn: TurnEvent) -> bool:
    return turn.role == "giver" and [act.kind for act in turn.acts] == ["unclear"]


def corrected(played: PlayedMap, corrections: Corrections) -> list[Mention]:
    """A map's expressions with corrections applied. An unread turn counts once its text has been corrected."""
    found, pair = {(each.turn, each.number): each for each in expressions(played)}, played.pair
    for (turn, number), (landmark, text) in corrections.items():
        with blaming(f"the correction of turn {turn + 1}"):
            said = parse_correction(text, pair.lexicon) if text else None
            if said and not number and 0 <= turn < len(played.turns) and unread(played.turns[turn]):
                act = Act(kind="instruct", heading="onward", side="past", landmarks=(said,))
                found[turn, 0] = Mention(turn, 0, act, said, said, second=False)
            if not (mention := found.get((turn, number))):
                raise MapTaskError(f"it has no expression {number + 1}; if it was not understood, give correct_text")
            if said:
                mention.said, mention.description, mention.unmatched = said, said, False
            if landmark is not None and landmark >= len(pair.giver):
                raise MapTaskError(f"there is no landmark {landmark}: this map has 0 to {len(pair.giver) - 1}")
            if landmark is not None:
                mention.landmark, mention.source = landmark, "corrected"
    return [found[key] for key in sorted(found)]


def mark_introductions(mentions: list[Mention]) -> None:
    """Mark each landmark's first mention: the fullest expression among any questions about it and its first
    instruction. That and the instruction are credited with the features of them all."""
    introductions: dict[int, list[Mention]] = {}
    for mention in (each for each in mentions if not each.unmatched):
        parts = introductions.setdefault(mention.landmark, [])
        if not parts or parts[-1].act.is_about_map:
            parts.append(mention)
    for parts in introductions.values():
        fullest = max(parts, key=lambda each: (len(each.features), not each.is_pronoun))
        fullest.first = not fullest.is_pronoun or bool(fullest.features)
        fullest.given = parts[-1].given = frozenset().union(*(each.features for each in parts))


def mentions_of(played: PlayedMap, corrections: Corrections | None = None) -> list[Mention]:
    mentions, itinerary = corrected(played, corrections or {}), Itinerary(played.pair)
    if any(mention.source == "inferred" for mention in mentions):
        link(mentions, played.turns)
        itinerary.infer(mentions)
    legs = itinerary.chances.argmax(axis=0).tolist()
    for mention in mentions:
        mention.leg = legs[mention.landmark]
    mark_introductions(mentions)
    return mentions
