"""Two hundred invented species of bird, in forty families, and individuals of them."""

from functools import cache
from random import Random

type Traits = dict[str, str]

HUES = "red", "orange", "yellow", "green", "blue", "purple", "black", "white", "brown"
TRAITS = {
    **dict.fromkeys(("crown", "face", "breast", "belly", "wing", "tail", "bill"), HUES),
    "wing pattern": ("plain", "barred", "spotted"),
    "breast pattern": ("plain", "streaked"),
    "bill shape": ("short", "long", "hooked"),
    "tail shape": ("short", "long", "forked"),
    "head shape": ("round", "crested"),
    "leg shape": ("short", "long"),
}
SPECIES, KIN = 200, 5  # in all, and in a family
MUTATIONS, VARIATION = 2, 0.06  # traits in which a species departs from its family; the chance that an individual does
# The species that only the giver knows: two close relatives from each of ten families.
STRANGERS = [KIN * family + member for family in range(10) for member in range(2)]
INDIVIDUALS = 12  # of each of those, for the game. A landmark's `look` is one of them all, counting from 1


def pick(chance: Random, options: tuple[str, ...]) -> str:
    """One of the options. Python promises the same `random()` in every version, and not the same `choice`."""
    return options[int(chance.random() * len(options))]


def altered(chance: Random, traits: Traits, name: str) -> Traits:
    return traits | {name: pick(chance, tuple(each for each in TRAITS[name] if each != traits[name]))}


@cache
def all_species() -> list[Traits]:
    chance, found = Random(2023), list[Traits]()
    while len(found) < SPECIES:
        if len(found) % KIN == 0:
            family = {name: pick(chance, values) for name, values in TRAITS.items()}
        species = family
        while sum(species[name] != family[name] for name in TRAITS) < MUTATIONS:
            species = altered(chance, species, pick(chance, tuple(TRAITS)))
        if all(sum(species[name] != other[name] for name in TRAITS) >= 3 for other in found[-(KIN - 1) :]):
            found.append(species)
    return found


def individual(species: int, chance: Random) -> Traits:
    traits = all_species()[species]
    for name in TRAITS:
        traits = altered(chance, traits, name) if chance.random() < VARIATION else traits
    return traits


def resident(look: int) -> tuple[Traits, Random]:
    """One of the game's birds, and the stream from which its pose and tints are drawn."""
    chance = Random(f"look {look}")
    return individual(STRANGERS[(look - 1) // INDIVIDUALS], chance), chance
