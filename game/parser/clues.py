"""What a whole dialogue between two people says about where the pen is.

Spoken instructions are repeated, retracted and out of order, so nothing is acted on as it comes: each is kept as a
clue, and `trace.py` draws the route that fits them all best. `game/tokens.py` explains the tags.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..acts import POINTS, Description
from ..lexicon import PAGE, START, THING, Lexicon, Value
from ..settings import Role
from .phrases import find_phrases
from .tokens import VOCABULARY, Token, entries, rewrite, tags, tokenise

type Transcript = list[tuple[Role, str]]
# How the pen stands to a landmark: it is only talked of, gone to or past, gone round, or level with it.
type Manner = Literal["named", "passed", "rounded", "level"]
NAMELESS = {word.removesuffix("s") for word in entries(VOCABULARY["nameless"])}
DESCRIBING = ("ask", "tell", "lacks")  # after these cues, a direction says where something is


@dataclass(frozen=True)
class Clue:
    """One thing that was said about the pen. Directions are complex numbers of length 1, or 0 if none was given."""

    turn: int
    role: Role
    heading: complex = 0j
    distance: str | None = None
    name: Value | None = None  # of a landmark, or PAGE
    manner: Manner = "named"
    side: complex = 0j
    relatum: Value | None = None  # another landmark, and the way from that one to it
    bearing: complex = 0j
    corner: complex = 0j  # of the page, where the landmark is said to be


def discover_names(dialogue: Transcript, lexicon: Lexicon) -> list[str]:
    """Landmarks that only the giver has: unknown words that it asks about or keeps steering by."""
    votes: Counter[str] = Counter()
    for role, text in dialogue:
        tokens = tokenise(text, lexicon, "giver", typed=False)
        tokens = [Token("-") if token.word.removesuffix("s") in NAMELESS else token for token in tokens]
        for match in re.finditer(r"([ksgo]?)(T?)([vc]?_{1,3}n?|[nv]_{1,2}|cn)", tags(tokens)):
            name, before = " ".join(token.word for token in tokens[match.start(3) : match.end()]), tokens[match.start()]
            introduced = match[1] == "k" and before.meaning in (("ask", "tell") if role == "giver" else ("lacks",))
            votes[name] += 3 * introduced + bool(match[2]) * (1 + (match[1] != "" and role == "giver")) + (" " in name)
    found = [name for name, count in votes.most_common(40) if count >= 5 and len(name) > 3]
    return [name for name in found if not any(f" {name} " in f" {other} " != f" {name} " for other in found)]


class Overhearer:
    """Turns speech into clues. It gathers phrases until a landmark or a second heading completes one."""

    clue: Clue

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.clues, self.topics = lexicon, list[Clue](), list[Value]()

    def name_of(self, description: Description | None, pronoun: bool = False) -> Value | None:
        """The landmark's name that is meant. A general noun, or a `pronoun`, is the latest that fits."""
        noun = description and description.attributes["category"]
        if not (description and noun):
            return None
        if noun not in self.lexicon.covers or noun in (START, PAGE):
            return noun
        options = self.lexicon.covers[noun] if noun != THING or (pronoun and description.place == "mentioned") else ()
        only = min(options, key=str) if len(options) == 1 else None
        return next((name for name in reversed(self.topics[-12:]) if name in options), only)

    def note(self, **parts: Any) -> None:
        self.clue = replace(self.clue, **parts)

    def close(self, **parts: Any) -> None:
        self.note(**parts)
        clue, self.clue = self.clue, Clue(self.clue.turn, self.clue.role)
        last = self.clues[-1] if self.clues else None
        if last and last.turn == clue.turn and clue.distance and not (clue.heading or clue.name or last.distance):
            self.clues[-1] = replace(last, distance=clue.distance)
        stutter = last and (last.turn, last.name) == (clue.turn, clue.name) and not (clue.heading or clue.side)
        if (clue.name or clue.heading) and not stutter:
            self.clues.append(clue)
        if clue.name not in (None, PAGE, START):
            self.topics.append(clue.name)

    def direction(self, token: Token, before: str, describing: bool) -> None:
        way, words, topic = POINTS.get(token.meaning, 0j), token.word, self.topics[-1] if self.topics else None
        if re.search("page|corner|edge", words) and describing:
            self.close(name=topic, corner=way)
        elif re.search("page|corner|edge", words) or before.endswith("xf"):
            self.close(name=PAGE, corner=way, distance=None)
        elif re.search("side|hand|top|bottom", words) and not re.search("to|up|down", words.split()[0]):
            self.close(name=topic, side=way, manner="passed")
        elif not (describing or before.endswith("f")):
            if self.clue.heading or self.clue.side:
                self.close()
            self.note(heading=way)

    def landmark(self, description: Description, before: str, describing: bool) -> None:
        clue, relatum = self.clue, self.name_of(description.relatum, True)
        name = self.name_of(description, clue.manner != "named" or bool(relatum))
        relatum = None if relatum == name else relatum
        manner = "passed" if clue.manner == "named" and re.search("[gmf]$", before) else clue.manner
        # In "the yurt is by the mill, at the bottom", the place is the yurt's.
        place = next((each.place for each in description.chain if each.place), None)
        corner = POINTS.get(place, 0j) if name == PAGE or describing else 0j
        if name == PAGE and not corner:
            self.close()
        elif name and describing:
            self.close(name=name, relatum=relatum, bearing=POINTS.get(description.relation, 0j), corner=corner, side=0j)
        elif name:
            bearing = POINTS.get(description.relation, 0j)
            self.close(name=name, manner=manner, relatum=relatum, bearing=bearing, corner=corner)
        elif relatum:
            self.close(name=relatum, manner="passed", side=POINTS.get(description.relation, 0j))
        else:
            self.note(side=0j, manner="named")

    def hear(self, turn: int, role: Role, text: str) -> None:
        phrases = find_phrases(tokenise(text, self.lexicon, "giver", typed=False), self.lexicon, typed=False)
        phrases = rewrite(phrases, "![mg]*(?:s+N?|h)", lambda run: [])  # where not to go
        self.clue, line, describing = Clue(turn, role), tags(phrases), False
        for i, token in enumerate(phrases):
            if token.tag in "km.":
                describing = token.meaning in DESCRIBING
            if token.tag == "h":
                self.direction(token, line[:i], describing)
            elif token.tag == "N":
                self.landmark(token.meaning, line[:i], describing or "b" in token.word)  # "the yurt is by ..."
            elif token.tag == "x":
                self.note(distance=token.meaning)
            elif token.tag == "s":
                level = self.clue.manner == "level" or re.search("level|in line|parallel|equal", token.word)
                manner = "level" if level else "rounded" if token.meaning == "around" else "passed"
                self.note(side=POINTS.get(token.meaning, self.clue.side), manner=manner)
        self.close()


def overhear(dialogue: Transcript, lexicon: Lexicon) -> list[Clue]:
    overhearer = Overhearer(lexicon)
    for turn, (role, text) in enumerate(dialogue):
        overhearer.hear(turn, role, text)
    return overhearer.clues
