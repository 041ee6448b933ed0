"""Generating a map pair: what each landmark looks like, and how the follower's map differs."""

from typing import Annotated

import numpy as np

from ..arrays.geometry import length, square
from ..arrays.jit import as_int, helper
from ..arrays.rng import MAP, WORLD, Stream, below, between, fraction, stream_key, uniform
from ..arrays.structs import Array, Struct
from ..arrays.views import FollowerView, GiverView, PackedFactors, Referee, Sheet, copy_landmark, measure_sheet
from ..lexicon import BIRD_NAMES, CATEGORIES, CATEGORY, COLOUR, FIRST_BIRD, HIDDEN, IMAP, KIND, SLOTS, critical_values
from ..settings import Settings
from ..wildlife.species import INDIVIDUALS
from .layout import SHAPES, Draft, MapShape, block, lay_out, spot_beside

# A world is two equally likely regimes, and a regime gives each rate a range to draw from once an episode.
INK, RECOLOURED, ALTERED, MISSING, EXTRA = range(5)
# Colour holds for 0.96 * 0.5 * (1 - 1/6) = 40% of landmarks, and the critical feature for 0.96 * (1 - 1/24) = 92%.
IMAP_RATES = [(rate, rate) for rate in (0.5, 1 / 6, 1 / 24, 0.04, 0.04)]
WORLDS = {
    "imap": [IMAP_RATES] * 2,
    "clean": [[(0.0, 0.0)] * 5] * 2,
    "varied": [
        [(0.3, 0.7), (0.1, 0.4), (0.0, 0.08), (0.0, 0.08), (0.0, 0.08)],  # colour is the bad feature
        [(0.0, 0.15), (0.0, 0.05), (0.3, 0.6), (0.0, 0.08), (0.0, 0.08)],  # the critical feature is
    ],
    "patchy": [[(rate, rate) for rate in (0.4, 0.05, 0.02, 0.04, 0.04)]] * 2,
    "wildlife": [[(rate, rate) for rate in (0.0, 0.0, 0.0, 0.04, 0.04)]] * 2,
}
NAMED, FAMILIES = len(BIRD_NAMES), 3  # species in `wildlife`; and pairs of relatives in one episode of it
# In `patchy`: the share of landmarks that take after their patch, a patch's size, and the share under thick blots.
CONFORMING, PATCH, BLOTTED = 0.8, 7, 0.35


class MapRecipe(Struct):
    shape: MapShape
    rates: Annotated[Array, float, 2, 5, 2]
    category_count: int
    categories: Annotated[Array, int, len(CATEGORIES)]
    mixed: float  # probabilities
    orderly: float
    patchy: bool
    wildlife: bool


# The lexicon as tables, indexed by a category's code.
COLOURS = len(IMAP.values["colour"])
CRITICAL = np.array([0] + [IMAP.slot(entry["critical"]) for entry in CATEGORIES.values()])
VARIANT_COUNT = np.array([0] + [len(critical_values(name)) for name in CATEGORIES])
VARIANTS = np.zeros((len(CATEGORIES) + 1, VARIANT_COUNT.max()), np.int64)
KIN = np.zeros((len(CATEGORIES) + 1, len(CATEGORIES) // 2 - 1), np.int64)  # the others of the same animacy
for code, (name, entry) in enumerate(CATEGORIES.items(), 1):
    VARIANTS[code, : VARIANT_COUNT[code]] = [IMAP.code(entry["critical"], value) for value in critical_values(name)]
    kin = [other for other in CATEGORIES if other != name and CATEGORIES[other]["animate"] == entry["animate"]]
    KIN[code] = [IMAP.code("category", other) for other in kin]


def recipe_for(settings: Settings) -> Array:
    recipe = MapRecipe.zeros(1)
    recipe["shape"], recipe["rates"] = SHAPES[settings.size], WORLDS[settings.world]
    codes = [IMAP.code("category", name) for name in settings.categories]
    recipe["category_count"], recipe["categories"][0, : len(codes)] = len(codes), codes
    for factor in ("mixed", "orderly"):
        recipe[factor] = 0.5 if getattr(settings, factor) is None else getattr(settings, factor)
    recipe["patchy"], recipe["wildlife"] = settings.world == "patchy", settings.world == "wildlife"
    recipe["mixed"] *= ~recipe["wildlife"]
    return recipe


@helper
def draw_episode(stream: Stream, recipe: MapRecipe, map_index: int, factors: PackedFactors) -> None:
    """Pick the world's rates, and the main category: an episode goes through them all before it repeats one."""
    regime = below(stream, 2)
    for rate in range(len(factors.rates)):
        factors.rates[rate] = between(stream, recipe.rates[regime, rate, 0], recipe.rates[regime, rate, 1])
    count = recipe.category_count  # a power of two, so any odd stride visits every one
    first, stride = below(stream, count), 2 * below(stream, count) + 1
    factors.category = recipe.categories[(first + stride * map_index) % count]


@helper
def assign_attributes(stream: Stream, sheet: Sheet, index: int, category: int) -> None:
    for slot in range(SLOTS):
        sheet.values[slot, index] = 0
    sheet.values[CATEGORY, index] = category
    sheet.values[COLOUR, index] = 1 + below(stream, COLOURS)
    sheet.values[CRITICAL[category], index] = VARIANTS[category, below(stream, VARIANT_COUNT[category])]


@helper
def populate(stream: Stream, sheet: Sheet, factors: PackedFactors) -> None:
    """Give the landmarks their looks: mainly one category, and on a mixed map patches of its kin."""
    for i in range(sheet.count):
        assign_attributes(stream, sheet, i, factors.category)
    first, others = below(stream, KIN.shape[1]), 0
    for patch in range((2 + sheet.count // 40) * factors.mixed):
        centre, category = sheet.at[below(stream, sheet.count)], KIN[factors.category, first - patch]
        for i in range(sheet.count):
            if square(sheet.at[i] - centre) < (3.5 * sheet.radius) ** 2 and others < 0.45 * sheet.count - 1:
                assign_attributes(stream, sheet, i, category)
                others += 1


@helper
def conform(stream: Stream, sheet: Sheet, slot: int) -> None:
    """Have most landmarks take an attribute from the nearest of a few others, so that patches form."""
    first = below(stream, PATCH)
    for i in range(sheet.count):
        model = first
        for j in range(first, sheet.count, PATCH):
            model = j if square(sheet.at[j] - sheet.at[i]) < square(sheet.at[model] - sheet.at[i]) else model
        if uniform(stream) < CONFORMING and sheet.values[slot, i] and sheet.values[slot, model]:
            sheet.values[slot, i] = sheet.values[slot, model]


@helper
def add_mismatches(stream: Stream, values: Array, rates: Array) -> None:
    category = values[CATEGORY]
    if uniform(stream) < rates[RECOLOURED]:
        values[COLOUR] = 1 + (values[COLOUR] + below(stream, COLOURS - 1)) % COLOURS
    if uniform(stream) < rates[ALTERED]:
        was = values[CRITICAL[category]]
        while values[CRITICAL[category]] == was:
            values[CRITICAL[category]] = VARIANTS[category, below(stream, VARIANT_COUNT[category])]


@helper
def copy_sheet(draft: Draft, giver: GiverView, factors: PackedFactors, copy: Sheet) -> None:
    """Make the follower's landmarks from the giver's, in the order in which the route goes by them."""
    sheet, stream = giver.sheet, draft.stream
    copy.size, copy.radius, copy.count = sheet.size, sheet.radius, 0
    for i in range(sheet.count):
        j = i
        while j and draft.home[draft.order[j - 1]] > draft.home[i]:
            draft.order[j] = draft.order[j - 1]
            j -= 1
        draft.order[j] = i
    for j in range(sheet.count):
        i = draft.order[j]
        if uniform(stream) >= factors.rates[MISSING]:
            copy_landmark(copy, copy.count, sheet, i)
            add_mismatches(stream, copy.values[:, copy.count], factors.rates)
            copy.count += 1
        if uniform(stream) < factors.rates[EXTRA] and copy.count + sheet.count - j <= 60:
            at = spot_beside(draft, sheet, i)
            if length(at):
                block(draft, at, 2.08 * sheet.radius)
                copy.at[copy.count] = at
                assign_attributes(stream, copy, copy.count, as_int(sheet.values[CATEGORY, i]))
                copy.count += 1


@helper
def spill_ink(stream: Stream, sheet: Sheet, factors: PackedFactors) -> None:
    """Hide colour along one stretch of the route or several; the number of landmarks is the same either way."""
    inked = int(factors.rates[INK] * sheet.count + uniform(stream))
    blots, clear = 3 + sheet.count // 40, sheet.count - inked
    if factors.orderly:
        blots = 1
    for blot in range(blots):
        # Each blot slides within its own share of the route, and never quite up to the next.
        before, after = inked * blot // blots, inked * (blot + 1) // blots
        slack = clear * (blot + 1) // blots - clear * blot // blots
        start = before + clear * blot // blots + below(stream, slack + (blot == blots - 1))
        for i in range(start, start + after - before):
            sheet.values[COLOUR, i] = HIDDEN


@helper
def assign_species(stream: Stream, fauna: np.uint64, sheet: Sheet, copy: Sheet) -> None:
    """Make each landmark one of the episode's species. The follower's is another individual, and has no name."""
    families = NAMED // 2
    for i in range(sheet.count + copy.count):
        page, j = (sheet, i) if i < sheet.count else (copy, i - sheet.count)
        family = (int(fraction(fauna) * families) + FAMILIES * below(stream, FAMILIES)) % families
        species = 2 * family + below(stream, 2)
        for k in range(sheet.count if i >= sheet.count else 0):
            species = sheet.values[KIND, k] - FIRST_BIRD if sheet.at[k] == page.at[j] else species
        page.values[COLOUR, j], page.values[KIND, j] = 0, FIRST_BIRD + species if i < sheet.count else HIDDEN
        page.looks[j] = 1 + species * INDIVIDUALS + below(stream, INDIVIDUALS)


@helper
def generate(draft: Draft, recipe: MapRecipe, referee: Referee, giver: GiverView, follower: FollowerView) -> None:
    """Generate the pair for the referee's seed, episode and map. Worlds of iMAP's kind share the giver's map."""
    stream, factors, copy = draft.stream, referee.factors, follower.sheet
    stream.state = stream_key(referee.seed, referee.episode, 0, WORLD)
    draw_episode(stream, recipe, referee.map, factors)
    stream.state = stream_key(referee.seed, referee.episode, referee.map, MAP)
    factors.mixed, factors.orderly = uniform(stream) < recipe.mixed, uniform(stream) < recipe.orderly
    lay_out(draft, recipe.shape, giver)
    populate(stream, giver.sheet, factors)
    for slot in range(COLOUR, SLOTS * recipe.patchy):
        conform(stream, giver.sheet, slot)
    copy_sheet(draft, giver, factors, copy)
    spill_ink(stream, copy, factors)
    for i in range(copy.count * recipe.patchy):
        if uniform(stream) < BLOTTED:
            copy.values[CRITICAL[copy.values[CATEGORY, i]], i] = HIDDEN
    for i in range(copy.count):  # shuffled, or the order of the landmarks would give the route away
        j = below(stream, i + 1)
        for target, source in ((copy.count, i), (i, j), (j, copy.count)):
            copy_landmark(copy, target, copy, source)
    if recipe.wildlife:
        assign_species(stream, stream_key(referee.seed, referee.episode, 1, WORLD), giver.sheet, copy)
    measure_sheet(giver.sheet)
    measure_sheet(copy)
    follower.start = giver.start
