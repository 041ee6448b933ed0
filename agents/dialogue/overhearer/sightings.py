"""What a whole spoken dialogue says about where the pen is.

Spoken instructions are repeated, retracted and out of order, so nothing is acted on as it comes: each is kept as a
sighting, and `trace.py` draws the route that fits them all best.
"""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from ....game.acts import POINTS, Description
from ....game.lexicon import CATEGORIES, PAGE, START, Lexicon, Value
from ....game.parser import read_clues
from ....game.parser.clues import Clue
from ....game.parser.likeness import names_in
from ....game.parser.reference import Reference, read_landmark
from ....game.parser.words import split
from ....game.settings import Role
from ....game.transcript import Transcript
from ..likelihoods import page_way

# How the pen stands to a landmark: it is only talked of, gone to or past, gone round, or level with it.
type Manner = Literal["named", "passed", "rounded", "level"]
# In speech, any other "right" is "all right" or "all the way".
RIGHTWARD = re.compile(r"east|(the|your|my|turn|go|going|head|move|and) right(?! up| down)", re.IGNORECASE)
MANNERS: dict[str | None, Manner] = {
    "around": "rounded",
    "clockwise": "rounded",
    "anticlockwise": "rounded",
    "level": "level",
}


@dataclass(frozen=True)
class Sighting:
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
    """Landmarks that only the giver has: unknown things that it asks about or keeps steering by."""
    votes: Counter[str] = Counter()
    for role, text in dialogue:
        for clue in read_clues(text, lexicon, typed=False):
            for name in (each.name for head in clue.landmarks for each in head.chain if isinstance(each, Reference)):
                votes[name] += 1 + (role == "giver") * (1 + 2 * (clue.kind in ("ask", "tell"))) + (" " in name)
    found = [name for name, count in votes.most_common(40) if count >= 4 and len(name) > 3]

    def is_variant(name: str, other: str) -> bool:
        within = f" {name} " in f" {other} " or f" {other} " in f" {name} "
        return within and (votes[other] * (1 + (" " in other)), other) > (votes[name] * (1 + (" " in name)), name)

    return [name for name in found if not any(is_variant(name, other) for other in found)]


class Overhearer:
    """Turns clues into sightings. `topics` are the landmarks that have been talked of, the latest last."""

    def __init__(self) -> None:
        self.sightings, self.topics = list[Sighting](), list[Value]()

    def name_of(self, said: Description | None) -> Value | None:
        """The landmark's name that is meant. A pronoun, or a word that several share, is the latest that fits."""
        if not isinstance(said, Reference):
            return None
        if (noun := said.attributes["category"]) in (START, PAGE):
            return noun
        best = max([0.31, *said.aliases.values()])
        options = (
            self.topics[-1:] if said.place == "mentioned" else [each for each, p in said.aliases.items() if p >= best]
        )
        return next(
            (name for name in reversed(self.topics[-12:]) if name in options), options[0] if len(options) == 1 else None
        )

    def hear(self, turn: int, role: Role, clue: Clue) -> None:
        heading = page_way(clue.heading or "")
        for said in clue.landmarks * (clue.kind != "warn"):
            name, relatum = self.name_of(said), self.name_of(said.relatum)
            bearing = POINTS.get(said.relation, 0j)
            placed = next((each.place for each in said.chain if each.place in POINTS), None)
            corner = POINTS.get(placed, 0j) if name == PAGE or not clue.is_step else 0j
            manner = MANNERS.get(clue.side, "passed" if clue.is_step or clue.kind == "from" else "named")
            side, relatum = POINTS.get(clue.side, 0j), None if relatum in (name, PAGE) else relatum
            if not name and relatum:  # some point by a landmark
                name, manner, side, relatum = relatum, "passed", bearing, None
            last = self.sightings[-1] if self.sightings else None
            stutter = last and (last.turn, last.name) == (turn, name) and not (heading or side)
            if name and name not in CATEGORIES and not stutter and (corner or name != PAGE):
                self.sightings.append(
                    Sighting(turn, role, heading, clue.distance, name, manner, side, relatum, bearing, corner)
                )
                if clue.stop:  # where a route ends is said with care, so it counts twice
                    self.sightings.append(replace(self.sightings[-1], heading=0j))
                self.topics += [name] * (name not in (PAGE, START))
                heading = 0j
        if heading:
            self.sightings.append(Sighting(turn, role, heading, clue.distance))


def overhear(dialogue: Transcript, lexicon: Lexicon) -> list[Sighting]:
    """Both speakers' words are read as a giver's, since a follower checks a step by saying it again."""
    overhearer, lexicon = Overhearer(), lexicon.with_names(discover_names(dialogue, lexicon))
    for turn, (role, text) in enumerate(dialogue):
        for clue in read_clues(text, lexicon, typed=False):
            idle = clue.heading == "right" and not RIGHTWARD.search(text)
            overhearer.hear(turn, role, replace(clue, headings={}) if idle else clue)
        # A name is worth noting even in talk that is too broken for a clue.
        noted = {name for each in overhearer.sightings[-9:] if each.turn == turn for name in (each.name, each.relatum)}
        for name in (name for name in names_in(lexicon) if name not in noted and f" {name} " in f" {text.lower()} "):
            overhearer.hear(turn, role, Clue("tell", landmarks=(read_landmark(split(name), lexicon),)))
    return overhearer.sightings
