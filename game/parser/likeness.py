"""Words that may stand for others: a name that is cut short or misspelt, or a word that the vocabulary lacks."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from rapidfuzz import fuzz

from ..arrays.structs import Array
from ..lexicon import CATEGORIES, Lexicon
from .tagger import embed, piece_numbers
from .words import Term, phrasebook, split

AKIN = 0.56  # the cosine between two words' embeddings at which one may stand for the other


@lru_cache(maxsize=4096)
def meaning_of(word: str) -> Array:
    """A word's embedding, at length 1; or zeros if it has none of its own."""
    number = piece_numbers().get(word) or piece_numbers().get(word.removesuffix("s"))
    return (vector := embed([number or 0])[0]) / np.linalg.norm(vector) * bool(number)


@lru_cache(maxsize=100_000)
def likeness(said: str, known: str) -> float:
    """How surely one word stands for another, from 0 to 1: by being it, by its spelling or by its meaning."""
    if said.removesuffix("s") == known.removesuffix("s"):
        return 1.0
    akin = round(float(meaning_of(said) @ meaning_of(known)), 2) > AKIN
    return 0.7 * (min(len(said), len(known)) > 3 and fuzz.ratio(said, known) >= 80) or 0.5 * akin


def names_in(lexicon: Lexicon) -> list[str]:
    return [str(each) for each in lexicon.values["category"] if each not in CATEGORIES]


def aliases_for(said: Sequence[str], lexicon: Lexicon) -> dict[str, float]:
    """The chance that some words mean each name of a map. A name's last word counts most, and a word that it lacks
    counts against it."""
    chances = {}
    for name in names_in(lexicon):
        matches = np.array([[likeness(word, own) for own in split(name)] for word in said or [""]])
        found = (0.2 * matches.max(axis=0).mean() + 0.8 * matches[:, -1].max()) if matches.size else 0
        if matches.size and matches[-1].max() == 1:  # "the gold" for the gold mine
            found = max(found, 0.5)
        rivalled = matches.size and (matches.max(axis=0) < 0.5).any() and (matches.max(axis=1) < 0.5).any()
        chances[name] = round(float(found * (0.35 if rivalled else 1)), 2)
    return {name: chance for name, chance in sorted(chances.items(), key=lambda each: -each[1]) if chance > 0.1}


def akin_term(term: Term, lexicon: Lexicon) -> Term:
    """For an unknown word, the noun or colour that means nearly the same, if there is one."""
    options = [each for each in phrasebook(lexicon).values() if each.part in ("category", "kind", "colour")]
    best = max(options, key=lambda each: meaning_of(each.word) @ meaning_of(term.word))
    return best._replace(many=term.word.endswith("s")) if meaning_of(best.word) @ meaning_of(term.word) > AKIN else term
