"""What a whole dialogue between two people says about each landmark.

Spoken instructions are repeated, retracted and out of order, so nothing is acted on as it comes: every mention is
kept as evidence, and `trace.py` draws the route that fits it best.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from ..game.acts import POINTS, Act, Description
from ..game.lexicon import START, Lexicon, Value
from ..game.parser import parse
from ..game.tokens import tags, tokenise
from ..game.transcript import Transcript

ECHO = 0.5  # the weight of an instruction that the follower says back


@dataclass
class Evidence:
    """About one name. Times are turn numbers, and directions are complex numbers of length 1."""

    named: list[int] = field(default_factory=list)  # by the giver
    visits: list[tuple[int, float]] = field(default_factory=list)  # when the route is said to go by it, and how surely
    sides: list[complex] = field(default_factory=list)  # weighted
    headings: list[complex] = field(default_factory=list)  # on the way to it
    bearings: list[tuple[Value, complex]] = field(default_factory=list)  # from other landmarks


def discover_names(dialogue: Transcript, lexicon: Lexicon) -> list[str]:
    """Landmarks that only the giver has: unknown words that it asks about or tells of, and that come up again."""
    runs, introduced = Counter[str](), Counter[str]()
    for role, text in dialogue:
        tokens = tokenise(text, lexicon, "giver", typed=False)
        for match in re.finditer(r"(k?)(T?)([vc]?_{1,3}n?|[nv]_{1,2})", tags(tokens)):
            name = " ".join(token.word for token in tokens[match.start(3) : match.end()])
            cue = tokens[match.start()].meaning if match[1] else None
            runs[name] += role == "giver" and bool(match[1] or match[2])
            introduced[name] += cue in (("ask", "tell") if role == "giver" else ("lacks",))
    found = [name for name, count in runs.items() if count >= (2 if introduced[name] else 4) and len(name) > 3]
    return [name for name in found if not any(f" {name} " in f" {other} " != f" {name} " for other in found)]


def overhear(dialogue: Transcript, lexicon: Lexicon) -> dict[Value, Evidence]:
    found: dict[Value, Evidence] = {}
    recent: list[Value] = []

    def noun_of(description: Description) -> Value | None:
        """ "The lake" and "it" are the latest landmark that fits."""
        noun = description.attributes["category"]
        if noun in lexicon.values["category"] or noun == START:
            return noun
        options = lexicon.covers[noun] if noun != "thing" or description.place == "mentioned" else set()
        return next((each for each in reversed(recent) if each in options), min(options, key=str) if len(options) == 1 else None)

    headings: list[complex] = []
    for time, (role, text) in enumerate(dialogue):
        weight = 1.0 if role == "giver" else ECHO
        act: Act
        for act in parse(text, lexicon, "giver", typed=False):
            headings += [weight * POINTS[act.heading]] if act.heading in POINTS else []
            for description in act.landmarks:
                if (noun := noun_of(description)) is None:
                    continue
                evidence = found.setdefault(noun, Evidence())
                if description.relatum and (other := noun_of(description.relatum)) not in (None, noun):
                    evidence.bearings.append((other, POINTS.get(description.relation, 0j)))
                recent.append(noun)
                if role == "giver" and not evidence.named:
                    evidence.headings, headings = headings, []
                evidence.named += [time] * (role == "giver")
                if act.kind in ("instruct", "retry", "add") and act.side:
                    evidence.visits.append((time, weight))
                    evidence.sides += [weight * POINTS[act.side]] if act.side in POINTS else []
    return found
