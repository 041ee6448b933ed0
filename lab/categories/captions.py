"""Generated descriptions of one bird: partial, and varied in what they pick out and in how they put it."""

from random import Random

from ...game.wildlife.species import Traits

# Each part's words. Its adjectives are the traits that are named after it.
NOUNS = {
    "crown": ("crown", "cap"),
    "face": ("face", "cheeks"),
    "breast": ("breast", "chest"),
    "belly": ("belly", "underside"),
    "wing": ("wings",),
    "tail": ("tail",),
    "bill": ("bill", "beak"),
    "head": ("head",),
    "leg": ("legs",),
}
NOTICED = {"wing": 2.0, "bill": 1.5, "breast": 1.5, "leg": 0.6, "head": 0.6}  # against 1 for the other parts
OPENINGS = "a bird with", "a bird that has", "one with"


def phrase(part: str, traits: Traits, chance: Random) -> str:
    colour, form = traits.get(part), traits.get(f"{part} shape") or traits.get(f"{part} pattern")
    if colour and form:
        colour, form = chance.choices([(colour, form), (colour, None), (None, form)], [6, 3, 1])[0]
    noun, adjectives = chance.choice(NOUNS[part]), " ".join(filter(None, (form, colour)))
    article = "" if noun in ("cheeks", "wings", "legs") else "an " if adjectives[0] in "aeiou" else "a "
    return f"{article}{adjectives} {noun}"


def caption(traits: Traits, chance: Random) -> str:
    parts = sorted(NOUNS, key=lambda part: chance.expovariate(NOTICED.get(part, 1.0)))[: chance.randint(2, 4)]
    *first, last = (phrase(part, traits, chance) for part in parts)
    return f"{chance.choice(OPENINGS)} {' , '.join(first)} and {last}"


def repeats_a_part(text: str) -> bool:
    return any(sum(word in nouns for word in text.split()) > 1 for nouns in NOUNS.values())
