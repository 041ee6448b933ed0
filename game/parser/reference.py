"""Reading words that are all about one thing: a landmark's span in a line, or a whole trial of a corpus."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from ..acts import NAMES, POINTS, Description
from ..arrays.turns import MAX_RELATA
from ..english import is_group
from ..lexicon import BIRD_NAMES, CATEGORIES, DATA, IMAP, PAGE, START, THING, UNKNOWN, Lexicon
from .likeness import akin_term, aliases_for, names_in
from .words import VOCABULARY, Term, Words, entries, look_up, phrasebook, split, words_of

# The parser's name for each relation that it has words for.
RELATIONS = {words: name for name, listed in VOCABULARY["relation"].items() for words in entries(listed)}
RELATIONS |= {"on": "above", "in": "inside"}
MISMATCHES: dict[str, dict[str, float]] = VOCABULARY["mismatch"]  # by domain, the log odds of a wrong feature
MIDDLES = {"upper": "upper middle", "lower": "lower middle", "leftmost": "middle left", "rightmost": "middle right"}
WORDLESS = (
    "article",
    "pointing",
    "pronoun",
    "filler",
    "place",
    "ordinal",
    "numeral",
    "both",
    "group",
    "one",
)  # in a name


class Reference(Description):
    """A description with all that people add to one, which no act can hold."""

    relation: str | None = None  # type: ignore[assignment]
    denied: tuple[Description, ...] = ()  # what the thing is not
    count: int = 1  # of landmarks that it is about
    ordinal: int = 0  # along the way; -1 for the last
    name: str = ""  # the words for a thing that the lexicon lacks
    aliases: dict[str, float] = {}  # the lexicon's names that it may be a form of, each with its chance  # noqa: RUF012

    @property
    def is_empty(self) -> bool:
        """True if none of the text was understood."""
        nameless = self.attributes.keys() == {"category"} and self.attributes["category"] in (THING, UNKNOWN)
        placed = self.place not in (None, "mentioned", "other", "nearest")
        related = isinstance(self.relatum, Reference) and (self.relatum.attributes["category"] != UNKNOWN)
        return nameless and not (placed or related or self.excluded or self.denied)

    def plain(self) -> Description:
        """As much of it as an act can hold."""
        relatum = self.relatum.plain() if isinstance(self.relatum, Reference) else self.relatum
        relation: Any = relatum and (self.relation if self.relation in NAMES["relation"] else "next to")
        fields = {name: getattr(self, name) for name in ("attributes", "excluded", "place")}
        return Description(**fields, relation=relation, relatum=relatum)


def place_of(terms: Sequence[Term]) -> Any:
    ways = {term.value for term in terms if term.part == "direction"}
    total, options = sum(POINTS.get(each, 0) for each in ways), [each for each in NAMES["place"] if each in POINTS]
    if abs(total) > 0.1:
        way = max(options, key=lambda name: (POINTS[name].conjugate() * total).real)
        return MIDDLES.get(way, way) if "middle" in ways else way
    return "middle" if "middle" in ways else next((term.value for term in terms if term.part == "place"), None)


def implied_category(attributes: dict[str, Any]) -> str | None:
    """The category that a kind belongs to, such as birds for an owl."""
    nouns = [value for name, value in attributes.items() if DATA["attributes"].get(name, {}).get("noun")]
    if set(nouns) & set(BIRD_NAMES):
        return "birds"
    return next((name for name, entry in CATEGORIES.items() if set(nouns) & set(entry.get("values", ()))), None)


def numbers_in(terms: Sequence[Term], lexicon: Lexicon) -> Iterator[tuple[int, bool]]:
    """Each whole number, and whether it is sure to count landmarks, as in "two groups" and "all three"."""
    parts = ["", *(term.part for term in terms), ""]
    for before, term, after in zip(parts, terms, parts[2:], strict=False):
        if term.part == "numeral" and term.value.is_integer():
            yield int(term.value), after == "group" or before == "both"
        elif term.word == "one" and after in lexicon.values and before in ("", "article", "pointing"):
            yield 1, False


def features_in(terms: Sequence[Term], lexicon: Lexicon) -> tuple[dict[str, Any], dict[str, Any], list[Term]]:
    """The attributes that are given and those that are denied, and the terms that are left."""
    given, denied, rest = dict[str, Any](), dict[str, Any](), list[Term]()
    for i, term in enumerate(terms := [each for each in terms if each.part != "article"]):
        near = [each.part for each in terms[max(0, i - 2) : i + 2]]
        if term.part in lexicon.values:
            (denied if i and terms[i - 1].part == "not" and term.part != "category" else given).setdefault(*term[:2])
        elif (
            term.part == "direction"
            and term.value.endswith("most")
            and "facing" in near
            and "orientation" in lexicon.values
        ):
            way = term.value.removesuffix("most")
            given |= {"orientation": way} if way in lexicon.values["orientation"] else {}
        else:
            rest.append(term)
    if noun := implied_category(given) or given.get("category"):
        given["category"] = noun
    if (entry := CATEGORIES.get(noun or "")) and entry["critical"] != "shape" and "shape" in given:
        given |= {"pattern": "checked"} if given.pop("shape") == "square" and entry["critical"] == "pattern" else {}
    return given, {name: value for name, value in denied.items() if name not in given}, rest


def describe(terms: Sequence[Term], lexicon: Lexicon) -> Reference:
    """Terms as one thing's attributes, place and number. Their order hardly matters."""
    (attributes, excluded, rest), numbers = features_in(terms, lexicon), [*numbers_in(terms, lexicon)]
    parts, noun, place = {term.part for term in rest}, attributes.get("category"), place_of(rest)
    # Two bugs are one landmark, and two cars are two. "Two blues" are taken for one.
    grouped = is_group({"category": noun}) if noun else "number" in lexicon.values and attributes.keys() <= {"colour"}
    if grouped and numbers and not numbers[-1][1] and numbers[-1][0] in lexicon.values.get("number", ()):
        attributes["number"] = numbers.pop()[0]
    alone = grouped and (noun or "number" in attributes)
    many = any(term.word == "both" or (term.many and (term.part == "group" or not alone)) for term in terms)
    strange = [term.word for term in rest if term.part == "unknown" and not (noun or {"one", "pronoun"} & parts)]
    if not attributes and "start" in parts:
        noun, strange = START, []
    elif not (attributes or strange or {"one", "pronoun", "pointing", "group"} & parts):
        noun = PAGE if "page" in parts or "direction" in parts else None
    attributes["category"] = noun or (UNKNOWN if strange else THING)
    pointed = len(attributes) == 1 and ("pronoun" in parts or ("pointing" in parts and not (place or strange)))
    return Reference(
        attributes=attributes,
        excluded=excluded or None,
        place="mentioned" if pointed else place,
        count=min(4, max([1 + many, *(number for number, _ in numbers)])),
        ordinal=next((int(term.value) for term in rest if term.part == "ordinal"), 0),
        name=" ".join(strange),
    )


def refer(terms: Sequence[Term], lexicon: Lexicon, depth: int = 0) -> Reference:
    """Terms as a reference. The first relation splits them, and "not" governs a noun, a place or a relation."""
    things = (*lexicon.values, "one", "pronoun", "unknown")
    for i, term in enumerate(terms):
        rest, more = terms[i + 1 :], dict[str, Any]()
        if term.part == "not":
            end = next((j for j, each in enumerate(rest) if each.part in ("break", "not")), len(rest))
            if any(each.part in ("category", "one", "relation", "direction") for each in rest[:end]):
                others = refer([*terms[:i], *rest[end:]], lexicon, depth)
                denied = refer([Term("one"), *rest[:end]], lexicon, depth)
                return others.model_copy(update={"denied": (*others.denied, denied)})
        following = [each.part for each in rest if each.part != "article"][:1]
        on = (
            term.part == "at"
            and lexicon.domain != "imap"
            and following
            and following[0] in ("category", "colour", "size", "one")
        )
        relation = term.value if term.part == "relation" else RELATIONS.get(term.word) if on else None
        known = relation in (*NAMES["relation"][1:], *lexicon.relations)
        if i and known and any(each.part in things for each in rest):
            if depth < MAX_RELATA:
                more = {"relation": relation, "relatum": refer(rest, lexicon, depth + 1)}
            return describe(terms[:i], lexicon).model_copy(update=more)
    return describe(terms, lexicon)


def read_name(words: Sequence[str], lexicon: Lexicon) -> Reference:
    """A span on a map of named landmarks. People shorten names, and name things that the map lacks."""
    found, book = refer(look_up(words, lexicon), lexicon), phrasebook(IMAP)
    parts = {word: book.get((word,), Term("unknown")).part for word in words}
    own = {word for name in names_in(lexicon) for word in split(name)}
    head = [*takewhile(lambda word: word in own or parts[word] not in ("at", "relation", "break"), words)]
    said = [*dict.fromkeys(word for word in head if word in own or parts[word] not in WORDLESS)]
    aliases, noun = aliases_for(said, lexicon), found.attributes["category"]
    name, chance = next(iter(aliases.items()), ("", 0.0))
    if chance > 0.3 and (noun not in (PAGE, START) or chance == 1):
        tied = said[-1] in lexicon.covers and [*aliases.values()].count(chance) > 1
        place = found.place if noun == name or found.place in ("other", "nearest") else None
        changes = {"attributes": {"category": said[-1] if tied else name}, "place": place, "count": 1, "name": ""}
        return found.model_copy(update=changes | {"aliases": aliases})
    unnamed = noun in (PAGE, START, THING)
    return (
        found
        if unnamed
        else found.model_copy(update={"name": " ".join(said), "aliases": aliases if noun == UNKNOWN else {}})
    )


@lru_cache(maxsize=4096)
def read_landmark(words: Words, lexicon: Lexicon) -> Reference:
    """A span that is about a landmark."""
    if names_in(lexicon):
        return read_name(words, lexicon)
    return refer(
        [akin_term(term, lexicon) if term.part == "unknown" else term for term in look_up(words, lexicon)], lexicon
    )


def parse_reference(text: str, lexicon: Lexicon) -> Reference:
    return refer(look_up(words_of(text, lexicon), lexicon), lexicon)
