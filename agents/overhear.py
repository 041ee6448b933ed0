"""What a whole dialogue between two people says about where the pen is.

Spoken instructions are repeated, retracted and out of order, so nothing is acted on as it comes: each is kept as a
clue, and `trace.py` draws the route that fits them all best.
"""

import re
from collections import Counter
from dataclasses import dataclass

from ..game.acts import POINTS, Description
from ..game.lexicon import PAGE, START, THING, Lexicon, Value
from ..game.parser import parse
from ..game.settings import Role
from ..game.tokens import tags, tokenise
from ..game.transcript import Transcript


@dataclass(frozen=True)
class Clue:
    """Directions are complex numbers of length 1, or 0 where none was given."""

    turn: int
    role: Role
    heading: complex
    distance: str | None
    name: Value | None  # of a landmark
    passing: bool  # the line goes by it, where otherwise it is only talked of
    side: complex
    relatum: Value | None  # another landmark, and the way from that one to it
    bearing: complex
    corner: complex  # of the page, where the landmark is said to be


def discover_names(dialogue: Transcript, lexicon: Lexicon) -> list[str]:
    """Landmarks that only the giver has: unknown words that it asks about or keeps coming back to."""
    votes: Counter[str] = Counter()
    for role, text in dialogue:
        tokens = tokenise(text, lexicon, "giver", typed=False)
        for match in re.finditer(r"(k?)(T?)([vc]?_{1,3}n?|[nv]_{1,2}|cn)", tags(tokens)):
            name = " ".join(token.word for token in tokens[match.start(3) : match.end()])
            cue = tokens[match.start()].meaning if match[1] else None
            introduced = cue in (("ask", "tell") if role == "giver" else ("lacks",))
            votes[name] += 4 * introduced + 2 * bool(match[2]) * (role == "giver") + (" " in name)
    found = [name for name, count in votes.most_common(40) if count >= 5 and len(name) > 3]
    return [name for name in found if not any(f" {name} " in f" {other} " != f" {name} " for other in found)]


def overhear(dialogue: Transcript, lexicon: Lexicon) -> list[Clue]:
    clues: list[Clue] = []

    def name_of(description: Description | None) -> Value | None:
        """A general noun or a pronoun stands for the latest landmark that fits."""
        noun = description and description.attributes["category"]
        if not (description and noun) or noun in lexicon.values["category"] or noun in (START, PAGE):
            return noun or None
        options = (
            lexicon.covers[noun] if noun != THING or description.place == "mentioned" or description.relatum else set()
        )
        only = min(options, key=str) if len(options) == 1 else None
        return next((clue.name for clue in reversed(clues[-50:]) if clue.name in options), only)

    for turn, (role, text) in enumerate(dialogue):
        for act in parse(text, lexicon, "giver", typed=False):
            heading = POINTS.get(act.heading, 0j)
            for each in act.landmarks or [None] * bool(heading):
                name, relatum = name_of(each), name_of(each and each.relatum)
                bearing, side = POINTS.get(each.relation if each else None, 0j), POINTS.get(act.side, 0j)
                corner, passing = POINTS.get(each.place if each else None, 0j), bool(act.side)
                if name or heading:
                    clues.append(Clue(turn, role, heading, act.distance, name, passing, side, relatum, bearing, corner))
    return clues
