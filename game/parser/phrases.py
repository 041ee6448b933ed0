"""Tokens into phrases: distances, sides, headings and descriptions of landmarks. `tokens.py` explains the tags."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ..acts import NAMES, POINTS, Description, nearest_distance
from ..arrays.turns import MAX_RELATA
from ..lexicon import BIRD_NAMES, CATEGORIES, DATA, PAGE, THING, UNKNOWN, Lexicon
from .tokens import Token, rewrite, tags

POINTING = ("that", "this", "those", "these")
# In units. An inch is of the HCRC corpus's A3 pages, and a square of the paper's grid. Any other is about a centimetre.
LENGTHS, SMALL = {"inch": 5.5, "inches": 5.5, "square": 5.0}, 2.2
# A landmark, with any place after it ("on the left"); then perhaps a relation to another.
NOUN_PHRASE = r"(?:T[tle]*|t+l?(?=[vn1]))?(?:[vp_]|!(?=v))*(?:o?T?v*[n1]|v)[nv1]*(?:!T?v+[n1]?)?"
LANDMARK = rf"(?:{NOUN_PHRASE}|T[tle]*[p_]+|T?r)(?:iT?[tlp][tlpe]*)?"
DESCRIPTION = rf"{LANDMARK}(?:,?!T?v+[n1]?)?(?:b?R{LANDMARK}){{0,{MAX_RELATA}}}"


def nearest(field: str, directions: Iterable[str]) -> Any:
    """The heading or side that lies most nearly the way that several point together."""
    total = sum(POINTS.get(each, 0) for each in set(directions))
    options = [name for name in NAMES[field] if name in POINTS]
    return max(options, key=lambda name: (POINTS[name].conjugate() * total).real) if abs(total) > 0.1 else None


def meanings(tokens: list[Token], wanted: str) -> list[Any]:
    return [token.meaning for token in tokens if token.tag in wanted]


def measured(run: list[Token]) -> list[Token]:
    [unit], numbers = (token.word for token in run if token.tag == "U"), meanings(run, "#")
    units = ((sum(numbers) or 1) + (tags(run).startswith(("TU&", "1U&")))) * LENGTHS.get(unit, SMALL)
    return [Token("x", nearest_distance(units))]


def settle_right(tokens: list[Token], typed: bool) -> list[Token]:
    """Drop each "right" that only means "all right". A typed "right, above the owl" is a heading, though."""
    line, kept = f"  {tags(tokens)}  ", []
    for i, token in enumerate(tokens):
        before, after = line[i + 1], line[i + 3 :]
        cue = tokens[i - 1 - (before == ",")].meaning if re.search("k,?$", line[: i + 2]) else None
        aimed = before in "mgiTutc&x" or after[0] in "xoe"
        if typed:
            aimed |= cue in ("add", "retry", "no") or before in "nvp"
            aimed |= bool(re.match(",?(?:[sgitnvp]|le*o)|T?[#1]U", after))
        elif before not in "gTt" and after[0] in "usgicv":  # in speech, "right up" is all the way up
            aimed = False
        if token.word != "right" or token.tag != "l" or aimed or (typed and before == "." and after[0] in " ."):
            kept.append(token)
    return kept


def group(tokens: list[Token], lexicon: Lexicon, typed: bool = True) -> list[Token]:
    """Settle the words that have two senses, and make one token of each distance and each side."""

    def value(attribute: str, values: list[Any]) -> list[Token]:
        return [Token("v", (attribute, each)) for each in values if each in lexicon.values.get(attribute, ())]

    def other_sense(word: str, senses: list[Token]) -> Callable[[list[Token]], list[Token]]:
        return lambda run: senses if typed and senses and run[0].word == word else run

    def preposition(run: list[Token]) -> list[Token]:
        relation = {"on": "above", "in": "inside"}.get(run[0].word)
        known = relation == "above" or relation in lexicon.relations
        return [Token("s", relation)] if known and lexicon.domain != "imap" else run

    def to_the_edge(run: list[Token]) -> list[Token]:
        """Read "left to the end of the page" as "left to the left edge"."""
        edge = [run[0], Token("g"), Token("T"), Token("l", run[0].meaning), Token("e", word="edge")]
        return edge if typed and any(re.search("edge|end of", each.word) for each in run) else run

    rules: dict[str, Callable[[list[Token]], list[Token]]] = {
        r"(?<=[#1])(?<!T.)v(?![nv1])": other_sense("square", [Token("U", word="square")]),
        r"(?<=[nv1])iv(?![nv1])": lambda run: run[run[1].meaning[0] == "colour" :],  # "the car in red"
        r"(?<=[nv1])i(?=Tv*[n1])": other_sense("on", [Token("s", "above")]),
        r"(?<=[nv1!b])i(?=T?v*[n1])": preposition,
        r"(?<=[Tv])s(?![Tgr])": other_sense("circle", value("shape", ["round"])),
        r"T?[#1]?(?:&?#){0,2}U(?:&#(?!U))?": measured,
        r"(?<![vpltnr])1(?=v*n)": lambda run: value("number", [1]),  # "one bug", and not "the red one"
        "#": lambda run: value("number", [int(run[0].meaning)] * run[0].meaning.is_integer()),
        "F[giT_]*l|lF|F": lambda run: value("orientation", meanings(run, "l")),
        r"[vn](?=[Tgrusltci])": lambda run: [Token("s", "around")] if run[0].word == "round" else run,
        ".+": lambda run: settle_right(run, typed),
        r"[lcu]x?[gs]T?e(?:o?Tw|(?=[,.&]|$))": to_the_edge,
        r"(?<=[tlpec])oT?w|[ig]Tw": lambda run: [Token("e", word="page")] * (run[0].tag == "o"),  # "of the page"
        r"[ig]?T?(?:t?l|t|c{1,2})e*o": lambda run: [Token("s", nearest("side", meanings(run, "tlc")))],
        r"T(?![tlecp!vn1_ru])": lambda run: [Token("r")] * (run[0].word in POINTING),  # "that", on its own
    }
    for pattern, make in rules.items():
        tokens = rewrite(tokens, pattern, make)
    return [token for token in tokens if token.tag != "s" or token.meaning]


def place_of(tokens: list[Token]) -> Any:
    words = meanings(tokens, "tlpu")
    way = nearest("place", words)
    if way and "middle" in words:
        return {
            "upper": "upper middle",
            "lower": "lower middle",
            "leftmost": "middle left",
            "rightmost": "middle right",
        }.get(way, way)
    return way or next((word for word in words if word in NAMES["place"]), "mentioned" if "r" in tags(tokens) else None)


def implied_category(attributes: dict[str, Any]) -> str | None:
    """The category that a kind belongs to, such as birds for an owl."""
    nouns = [value for name, value in attributes.items() if DATA["attributes"].get(name, {}).get("noun")]
    if set(nouns) & set(BIRD_NAMES):
        return "birds"
    return next((name for name, entry in CATEGORIES.items() if set(nouns) & set(entry.get("values", ()))), None)


def describe(tokens: list[Token], depth: int = 0) -> Description:
    """Read tokens as one description. The first relation splits them; within each part, order hardly matters."""
    line, more = tags(tokens), dict[str, Any]()
    if match := re.search(r"(?<=.)[sR](?=[^sR]*[nvr1_])", line):
        relation, tokens, rest = tokens[match.start()].meaning, tokens[: match.start()], tokens[match.end() :]
        if depth < MAX_RELATA:
            more = {
                "relation": relation if relation in NAMES["relation"] else "next to",
                "relatum": describe(rest, depth + 1),
            }
    attributes: dict[str, Any] = {}
    excluded: dict[str, Any] = {}
    for i, token in enumerate(tokens):
        if token.tag in "nv":
            denied = token.tag == "v" and re.search("!T?$", line[:i])
            (excluded if denied else attributes).setdefault(*token.meaning)
    line = line[: len(tokens)]
    strange = "_" in line and not re.search("[n1r]", line) and (not attributes or line.rstrip("itlpeT").endswith("_"))
    attributes["category"] = (
        implied_category(attributes) or attributes.get("category") or (UNKNOWN if strange else THING)
    )
    pointed = any(token.word in POINTING for token in tokens) and len(attributes) == 1
    place: Any = place_of(tokens) or ("mentioned" if pointed else None)
    excluded = {name: value for name, value in excluded.items() if name not in attributes}
    return Description(attributes=attributes, excluded=excluded or None, place=place, **more)


def find_phrases(tokens: list[Token], lexicon: Lexicon, typed: bool = True) -> list[Token]:
    """Group tokens into phrases, so that N is a description and h a heading."""
    tokens = group(tokens, lexicon, typed)

    def corner(run: list[Token]) -> list[Token]:
        edge = Description(attributes={"category": PAGE}, place=place_of(run))
        return run if run[-1].word in ("hand", "side") and len(meanings(run, "tlp")) < 2 else [run[0], Token("N", edge)]

    tokens = rewrite(tokens, r"gT(?:(?:tl|p)e*|[tl]e+)(?![tlpevn1_!])", corner)

    # A side that can be a relation is one if it comes straight after a landmark.
    tokens = rewrite(
        tokens,
        r"(?<=[nv1r_])b?s",
        lambda run: [*run[:-1], run[-1]._replace(tag="R" if run[-1].meaning in NAMES["relation"] else "s")],
    )
    tokens = rewrite(tokens, DESCRIPTION, lambda run: [Token("N", describe(run), tags(run))])
    # Of "the fish, not the birds" and "below it, not above", only what is affirmed counts.
    tokens = rewrite(tokens, r"(?<=N),?!(?:N|[sR](?!N))|!N,(?=N)", lambda run: [])
    tokens = rewrite(tokens, "R", lambda run: [run[0]._replace(tag="s")])

    def heading(run: list[Token]) -> list[Token]:
        way = nearest("heading", meanings(run, "ucl") or meanings(run, "t"))
        words = " ".join(token.word for token in run)
        return [Token("h", each, words) for each in ([way] if way else meanings(run, "ucl"))]

    return rewrite(tokens, r"(?:g?T)?[uclt]e*(?:&?m?g?T?[ucl]e*)?", heading)
