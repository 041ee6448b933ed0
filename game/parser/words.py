"""A line as words, with its typos mended; and the words of a description as terms of the vocabulary."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..english import word_for
from ..lexicon import CATEGORIES, DATA, PAGE, START, THING, UNKNOWN, Lexicon, plural
from ..moves import check_text
from .tagger import piece_numbers

VOCABULARY: dict[str, Any] = tomllib.loads((Path(__file__).parents[1] / "vocabulary.toml").read_text("utf-8"))
# Words for the route, which typos may be mended into besides those of the vocabulary.
ROUTE_WORDS = "between through around towards until straight continue finish stop past then turn down left right okay"
# Real words that the encoder's list lacks: contractions without their apostrophes, and typists' short forms.
SHORT_FORMS = """dont doesnt didnt isnt arent wasnt havent hasnt cant wont shouldnt wouldnt couldnt youre youll youve
youd theres thats whats wheres heres theyre theyll weve itll ive hes shes thru til btwn pls plz thx lol ehm erm hmm uhh
mmhmm nnw nne ssw sse ene ese wnw wsw"""
type Words = tuple[str, ...]


class Term(NamedTuple):
    """One entry of the vocabulary. Its `part` is an attribute, a table or a part of the grammar, or else unknown."""

    part: str
    value: Any = None
    word: str = ""  # as the vocabulary has it
    many: bool = False  # it is in the plural


def split(text: str) -> Words:
    plain = re.sub(r"['’`]", "", normalize("NFKC", text).casefold()).replace("\n", ".")
    return tuple(re.findall(r"[0-9]*[./][0-9]+|[0-9]+(?=inch|cm)|[^\W_]+|[,?.!;:&>]", plain))


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


def value_terms(lexicon: Lexicon) -> Iterator[tuple[str, Term]]:
    """Each word for a value. The lexicon's own come last, so that they win over another value's synonym."""
    synonyms = VOCABULARY.get(lexicon.domain, {})
    values = [(name, each) for name, listed in lexicon.terms.items() for each in listed if name != "number"]
    for attribute, value in values:
        for word in filter(None, entries(synonyms.get(attribute, {}).get(str(value), ""))):
            yield word, Term(attribute, value, word)
    for attribute, value in values:
        usual = (CATEGORIES | DATA["general"]).get(value, {}).get("one") or word_for(attribute, value)
        part_of_name = value in lexicon.covers and value not in DATA["general"]
        # A bare digit or direction seldom names a row or an orientation.
        if not (part_of_name or value in (THING, UNKNOWN, PAGE, START) or re.fullmatch(r"left|right|\d", usual)):
            yield from ((word, Term(attribute, value, word)) for word in (str(value), usual))


@lru_cache(maxsize=16)
def phrasebook(lexicon: Lexicon) -> dict[Words, Term]:
    book: dict[Words, Term] = {(mark,): Term("break") for mark in ",?.!;:&>"}
    tables = [(part, {None: listed}) for part, listed in reversed(VOCABULARY["grammar"].items())]
    for part, table in [*tables, *((part, VOCABULARY[part]) for part in ("direction", "place", "ordinal", "numeral"))]:
        for key, word in ((key, word) for key, listed in table.items() for word in entries(listed)):
            book[split(word)] = Term(part, float(str(key)) if part in ("ordinal", "numeral") else key, word)
            book |= {split(plural(word)): Term(part, key, word, True)} if part in ("one", "group") else {}
    for name, listed in (VOCABULARY["relation"] | {name: name for name in lexicon.relations}).items():
        book |= {
            split(word): Term("relation", name, word) for word in entries(VOCABULARY["relation"].get(name, listed))
        }
    book |= {(word,): Term("attribute", name) for name in lexicon.values for word in (name, name.replace("our", "or"))}
    for word, term in value_terms(lexicon):
        if lexicon.domain != "imap" and term.value in DATA["general"]:
            term = Term("one", None, word)
        book |= {split(word.removesuffix("s")): term, split(plural(word)): term._replace(many=True)}
        book[split(word)] = term._replace(many=word.endswith("s") and term.value in CATEGORIES)
    book.pop((), None)
    return book


@lru_cache(maxsize=16)
def index_of(lexicon: Lexicon) -> tuple[dict[str, int], list[str]]:
    """For each word, the longest phrase that it starts; and all the words that a typo may stand for."""
    book = phrasebook(lexicon)
    known = {word for phrase in book for word in phrase} | {*ROUTE_WORDS.split()}
    return {phrase[0]: len(phrase) for phrase in sorted(book, key=len)}, sorted(known)


def is_real(word: str) -> bool:
    stems = word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ing"), word.removesuffix("ed")
    return word in SHORT_FORMS.split() or any(
        stem in piece_numbers() for stem in stems if stem == word or len(stem) > 3
    )


def mend(word: str, known: list[str]) -> str:
    """The word that a typo stands for. A real word is no typo, and typists seldom get the first letter wrong."""
    if len(word) < 3 or not word.isalpha() or is_real(word):
        return word
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7), limit=8)
    likely = (each for each, slips, _ in found if not slips or (each[0] == word[0] and len(each) > 2))
    return min(likely, key=lambda each: (OSA.distance(each, word), sorted(each) != sorted(word)), default=word)


def words_of(text: str, lexicon: Lexicon, typed: bool = True) -> Words:
    """The words of a line. Only a `typed` one has its typos mended."""
    words = split(check_text(text))
    return tuple(mend(word, index_of(lexicon)[1]) for word in words) if typed else words


def look_up(words: Sequence[str], lexicon: Lexicon) -> list[Term]:
    """Words as terms, less the fillers."""
    book, longest, terms, i = phrasebook(lexicon), index_of(lexicon)[0], [], 0
    while i < len(words):
        size = next((size for size in range(longest.get(words[i], 1), 1, -1) if (*words[i : i + size],) in book), 1)
        if number := re.fullmatch(r"([0-9]{0,6}\.?[0-9]{1,6})(?:/([1-9][0-9]?))?", words[i]):
            other = Term("numeral", float(number[1]) / int(number[2] or 1), words[i])
        else:
            other = Term("unknown", word=words[i])
        terms.append(book.get((*words[i : i + size],), other))
        i += size
    return [term for term in terms if term.part != "filler"]
