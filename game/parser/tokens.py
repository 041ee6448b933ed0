"""English into tokens: each phrase of the vocabulary becomes a one-letter tag and a meaning.

With a letter for each token, the parser's grammar is a handful of regular expressions.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from rapidfuzz import process
from rapidfuzz.distance import OSA

from ..english import word_for
from ..lexicon import CATEGORIES, DATA, OTHER_COLOURS, PAGE, START, THING, UNKNOWN, Lexicon, plural
from ..moves import check_text
from ..settings import Role

VOCABULARY: dict[str, Any] = tomllib.loads((Path(__file__).parents[1] / "vocabulary.toml").read_text("utf-8"))
# The tag for each table of the vocabulary, and for each entry of its grammar. Besides these: n is a noun, v another
# value, a an attribute's name, k a cue, _ an unknown word, and punctuation stands for itself.
TABLES = {"heading": "u", "compass": "c", "lateral": "l", "vertical": "t", "side": "s", "place": "p", "distance": "x"}
GRAMMAR = {
    "move": "m", "the": "T", "of": "o", "at": "i", "to": "g", "from": "f", "edge": "e", "page": "w", "and": "&",
    "then": ".", "is": "b", "not": "!", "pronoun": "r", "one": "1", "unit": "U", "facing": "F", "stop": "z",
    "finish": "Z", "filler": "",
}  # fmt: skip
RESERVED = {(word,) for word in ("left", "right", *"0123456789")}


class Token(NamedTuple):
    tag: str
    meaning: Any = None
    word: str = ""  # as the vocabulary has it


Phrase = tuple[str, ...]


def split(text: str) -> Phrase:
    plain = re.sub(r"['’`]", "", normalize("NFKC", text).casefold())
    return tuple(re.findall(r"[0-9]*\.[0-9]+|[0-9]+(?=inch|cm)|[^\W_]+|[,?.!;:\n]", plain))


def entries(listed: str) -> list[str]:
    return [entry.strip() for entry in listed.split(",")]


def values_of(lexicon: Lexicon) -> Iterator[tuple[str, Token]]:
    """Each word for a value, in the singular and the plural."""
    synonyms = VOCABULARY.get(lexicon.domain, {})
    for attribute, values in lexicon.terms.items():
        for value in values:
            usual = (CATEGORIES | DATA["general"]).get(value, {}).get("one") or word_for(attribute, value)
            others = {*entries(synonyms.get(attribute, {}).get(str(value), usual))} - {*values}
            # A bare digit or direction seldom names a row or an orientation.
            for word in sorted({usual, str(value), *others} - ({usual} if split(usual)[:1] in RESERVED else set())):
                token = Token("n" if attribute == "category" else "v", (attribute, value), word)
                if value not in (THING, UNKNOWN, PAGE, START) and attribute != "number":
                    yield from ((form, token) for form in (word, plural(word), word.removesuffix("s")))


@lru_cache(maxsize=16)
def phrasebook(lexicon: Lexicon, role: Role) -> dict[Phrase, Token]:
    book: dict[Phrase, Token] = {(mark,): Token(mark if mark in ",?" else ".") for mark in ",?.!;:\n"}
    for name, listed in VOCABULARY["grammar"].items():
        forms = (plural(entry) for entry in entries(listed) if name in ("edge", "one", "unit"))
        book |= {split(entry): Token(GRAMMAR[name], word=entry) for entry in [*entries(listed), *forms]}
    cues = [("k", VOCABULARY["cues"][who]) for who in ("either", role)]
    for tag, table in [*((tag, VOCABULARY[name]) for name, tag in TABLES.items()), *cues]:
        book |= {split(entry): Token(tag, key, entry) for key, listed in table.items() for entry in entries(listed)}
    for key, listed in VOCABULARY["number"].items():
        book |= {split(entry): Token("#", float(key), entry) for entry in [key, *entries(listed)]}
    book |= {(word,): Token("a", name) for name in lexicon.attributes[1:] for word in (name, name.replace("our", "or"))}
    book |= {split(entry): Token("n", ("category", START)) for entry in entries(VOCABULARY["start"])}
    named = {value for value in lexicon.terms["category"] if value not in CATEGORIES and lexicon.domain == "imap"}
    for word, token in values_of(lexicon):
        phrase, (_, value), noun = split(word), token.meaning, token.tag == "n"
        taken = book.get(phrase, token).meaning != token.meaning
        if taken and value in OTHER_COLOURS and lexicon.domain == "imap":
            continue  # a follower's "grey" is ink, and "white" may be short for a landmark's name
        if lexicon.domain != "imap" and value in DATA["general"]:
            book[phrase] = Token("1")
        elif not (noun and value in named and taken) or (len(phrase) > 1 and book[phrase].tag == "n"):
            book[phrase] = token
        elif value not in lexicon.covers:  # a landmark called "well" is one only after an article
            book |= {(article, *phrase): token for article in ("the", "a", "an")}
    for name in lexicon.relations:
        spellings = entries(VOCABULARY["relations"].get(name, name))
        book |= {
            split(each): Token("s", name, each) for each in spellings if book.get(split(each), Token("")).tag != "i"
        }
    book.pop((), None)
    return book


@lru_cache(maxsize=16)
def index_of(lexicon: Lexicon, role: Role) -> tuple[dict[str, int], list[str]]:
    """For each word, the longest phrase that it starts; and all the words."""
    book = phrasebook(lexicon, role)
    return {each[0]: len(each) for each in sorted(book, key=len)}, sorted({word for each in book for word in each})


def mend(word: str, known: list[str]) -> str:
    """The word that a typo stands for. Typists seldom get the first letter wrong, and "light" is not "right"."""
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) > 7), limit=8)
    likely = (
        each for each, slips, _ in found if not slips or (each[0] == word[0] and min(len(each), len(word) + 1) > 3)
    )
    return min(likely, key=lambda each: (OSA.distance(each, word), sorted(each) != sorted(word)), default=word)


def tokenise(text: str, lexicon: Lexicon, role: Role, typed: bool = True) -> list[Token]:
    """Cut a text into tokens, leaving out fillers. Only `typed` text has its typos mended."""
    check_text(text)
    book, (longest, known) = phrasebook(lexicon, role), index_of(lexicon, role)

    def mended(before: str, word: str) -> str:
        meant = mend(word, known) if typed and word.isalpha() and word not in longest else word
        filler = before == "the" and not book.get((meant,), Token("_")).tag  # "the lake" is not "the like"
        return word if filler else meant

    words = tuple(starmap(mended, pairwise(("", *split(text)))))
    tokens, i = [], 0
    while i < len(words):
        size = next((size for size in range(longest.get(words[i], 1), 1, -1) if words[i : i + size] in book), 1)
        numeral = re.fullmatch(r"[0-9]{0,6}\.?[0-9]{1,6}", words[i])
        tokens.append(
            book.get(words[i : i + size], Token("#", float(words[i])) if numeral else Token("_", word=words[i]))
        )
        i += size
    return [token for token in tokens if token.tag]


def tags(tokens: list[Token]) -> str:
    return "".join(token.tag for token in tokens)


def rewrite(tokens: list[Token], pattern: str, make: Callable[[list[Token]], list[Token]]) -> list[Token]:
    """Replace each run of tokens whose tags match."""
    result, done = [], 0
    for match in re.finditer(pattern, tags(tokens)):
        result += tokens[done : match.start()] + make(tokens[match.start() : match.end()])
        done = match.end()
    return result + tokens[done:]
