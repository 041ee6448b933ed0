"""A particle filter over the follower's side of the game: its map, its pen and its manner, given all its replies.

A particle is the follower's map near the leg, and a simulated follower at it. It is drawn from the speaker's beliefs,
told what was said on this leg, and kept if it answers as the real partner did.
"""

import math
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from ...game.arrays.geometry import scaled, unit
from ...game.arrays.jit import as_int, assign, clear, helper
from ...game.arrays.rng import Stream, below, jitter, uniform
from ...game.arrays.structs import Array, Capacity, Struct
from ...game.arrays.turns import OKAY, PackedAct, PackedReply
from ...game.arrays.views import NOBODY, NOWHERE, GiverView, Sheet, copy_landmark, gather, index_sheet, leg_start
from ...game.lexicon import CATEGORY, COLOUR, HIDDEN, SLOTS
from ..followers.partners import PARTNERS
from ..followers.simulated import ALONG, EXPLAIN, SURE, Mind, decide, hear_act, respond, start_map
from ..reference.resolver import ResolverState, best_guess, resolve
from .evidence import InkTrail, PartnerCounts, different_rate, ink_chance, unseen_rate
from .planner import TRIES, Feedback, Plan, says, sum_up

PARTICLES, NEARBY, CAPACITY = 48, 24, Capacity(32, 0, 0)
MISSING = EXTRA = 0.04  # the share of landmarks taken to be on one map only
SURPRISE = 0.02  # the chance that the pen is not where any particle has it
MANNERS = np.concatenate([PARTNERS[name].memory(1)["minds"]["traits"] for name in ("standard", "hasty", "careful")])
UNLIKELY, UNTRIED = 0.02, 99  # the weight of a particle for each misfit, and the misfits of an empty slot
SWAY = 0.3  # how far one leg moves the belief about the manner
FAR = complex(NOWHERE)  # where a missing landmark is put, so that the others keep their numbers


class Particle(Struct):
    manner: int
    mind: Mind
    sheet: Sheet


class ParticleFilter(Struct):
    count: int
    nearby: Annotated[Array, int, NEARBY]  # the giver's landmarks that the particles' maps copy
    copy: Sheet  # of those, unchanged
    inked: Annotated[Array, float, NEARBY]
    differs: Annotated[Array, float, SLOTS]
    blotted: Annotated[Array, float, SLOTS]
    turns: int  # on this leg
    said: Annotated[Sequence[PackedAct], TRIES + 1]
    heard: Annotated[Sequence[Feedback], TRIES + 1]
    origin_count: int
    origins: Annotated[Sequence[ResolverState], PARTICLES]  # where the follower may have stood at the leg's start
    particles: Annotated[Sequence[Particle], PARTICLES + 1]  # the last is a spare
    misfits: Annotated[Array, int, PARTICLES]
    weights: Annotated[Array, float, PARTICLES]
    order: Annotated[Array, int, PARTICLES]  # in which to consult them
    reply: PackedReply
    feedback: Feedback


@helper
def update_priors(view: GiverView, plan: Plan, partner: PartnerCounts, trail: InkTrail, belief: ParticleFilter) -> None:
    """Pick out the landmarks around the leg, and the odds that the follower's copies of them differ."""
    sheet, found = view.sheet, view.sheet.found[0]
    centre, reach = scaled(leg_start(view, plan.leg) + 2 * view.legs[plan.leg].at, 1 / 3), 3.2 * sheet.spacing
    while gather(sheet, centre, reach, NOBODY, found) > NEARBY:
        reach *= 0.93
    belief.count = gather(sheet, centre, reach, NOBODY, found)
    copy = belief.copy
    copy.size, copy.radius, copy.spacing, copy.count = sheet.size, sheet.radius, sheet.spacing, belief.count
    for k in range(belief.count):
        belief.nearby[k], belief.inked[k] = found[k], ink_chance(partner, trail, sheet.at[found[k]])[0]
        copy_landmark(copy, k, sheet, belief.nearby[k])
    for slot in range(CATEGORY + 1, SLOTS):
        belief.differs[slot] = belief.blotted[slot] = 0.0
        for k in range(belief.count):
            if copy.values[slot, k]:
                belief.differs[slot] = min(0.99, different_rate(partner, slot))
                belief.blotted[slot] = unseen_rate(partner, slot) * (slot != COLOUR)
                break


@helper
def alter(stream: Stream, source: Sheet, sheet: Sheet, index: int, slot: int) -> None:
    """Give a landmark another value that its category has somewhere on the giver's map."""
    for _ in range(8):
        other = below(stream, source.count)
        alike = slot == COLOUR or source.values[CATEGORY, other] == sheet.values[CATEGORY, index]
        if alike and source.values[slot, other] != sheet.values[slot, index]:
            sheet.values[slot, index] = source.values[slot, other]
            break


@helper
def skip(stream: Stream, chance: float) -> int:
    """How many trials fail before one succeeds. Rare events are found faster so than by trying each."""
    return int(min(NEARBY, math.log(1 - uniform(stream)) / math.log1p(-chance - 1e-9)))


@helper
def sample_sheet(stream: Stream, source: Sheet, belief: ParticleFilter, sheet: Sheet) -> None:
    assign(sheet, belief.copy)
    for slot in range(CATEGORY + 1, SLOTS):
        k = skip(stream, belief.differs[slot]) if belief.differs[slot] else NEARBY
        while k < belief.count:
            if sheet.values[slot, k]:
                alter(stream, source, sheet, k, slot)
            k += 1 + skip(stream, belief.differs[slot])
        for k in range(belief.count if belief.blotted[slot] else 0):
            if sheet.values[slot, k] and uniform(stream) < belief.blotted[slot]:
                sheet.values[slot, k] = HIDDEN
    dryness = uniform(stream)  # one draw for most, as ink comes in blots
    for k in range(belief.count):
        draw = 5 * uniform(stream)
        inked = (sheet.values[COLOUR, k] != 0) & ((draw if draw < 1 else dryness) < belief.inked[k])
        sheet.values[COLOUR, k] = HIDDEN if inked else sheet.values[COLOUR, k]
    k = skip(stream, MISSING + EXTRA)
    while k < belief.count:
        if uniform(stream) < MISSING / (MISSING + EXTRA):
            sheet.at[k] = FAR
        elif sheet.count < CAPACITY.landmarks:
            copy_landmark(sheet, sheet.count, sheet, k)
            sheet.at[sheet.count] += scaled(unit(jitter(stream, 1.0)), 2.4 * sheet.radius)
            for slot in range(CATEGORY + 1, SLOTS):
                if sheet.values[slot, k] > 0:
                    alter(stream, source, sheet, sheet.count, slot)
            sheet.count += 1
        k += 1 + skip(stream, MISSING + EXTRA)
    index_sheet(sheet)


@helper
def position(belief: ParticleFilter, landmark: int) -> int:
    for k in range(belief.count):
        if belief.nearby[k] == landmark:
            return k
    return NOBODY


@helper
def sample_follower(view: GiverView, plan: Plan, belief: ParticleFilter, manners: Array, particle: Particle) -> None:
    mind, resolver, stream = particle.mind, particle.mind.resolver, view.stream
    clear(mind)
    start_map(mind)
    resolver.pen, mind.reading.keep, draw = leg_start(view, plan.leg), 2, uniform(stream)
    if belief.origin_count and draw > 2 * SURPRISE:
        assign(resolver, belief.origins[below(stream, belief.origin_count)])
        passed = resolver.passed
        passed.landmark, passed.other = position(belief, passed.landmark), position(belief, passed.other)
    elif plan.leg and draw < SURPRISE:
        resolver.pen += jitter(stream, 1.3 * view.sheet.spacing)
        resolver.astray = SURE / 2
    particle.manner, draw = 0, uniform(stream)
    while particle.manner < len(manners) - 1 and draw > manners[particle.manner]:
        particle.manner, draw = particle.manner + 1, draw - manners[particle.manner]
    assign(mind.traits, MANNERS[particle.manner])


@helper
def misfit(stream: Stream, belief: ParticleFilter, particle: Particle, turn: int) -> int:
    """Tell a particle one of this leg's turns. Returns in how many ways it answers otherwise than the partner did."""
    mind, reply, feedback, heard = particle.mind, belief.reply, belief.feedback, belief.heard[turn]
    reply.turn.count = reply.stroke.count = 0
    hear_act(mind, belief.said[turn])
    resolve(particle.sheet, mind.resolver, mind.instruction, mind.reading)
    response = decide(stream, mind)
    forced = says(heard, OKAY) != (response <= ALONG)  # made to go along with what happened, at a price
    if forced:
        response = best_guess(mind.reading) if says(heard, OKAY) else EXPLAIN
    respond(particle.sheet, stream, mind, response, reply)
    sum_up(reply.turn, feedback)
    return forced + as_int((feedback.kinds != heard.kinds) | (feedback.different != heard.different))


@helper
def refill(view: GiverView, plan: Plan, belief: ParticleFilter, manners: Array, attempts: int, wanted: int) -> None:
    """Replace the particles that fit worst, until `wanted` of them fit in full or the attempts run out."""
    misfits, worst, fitting = belief.misfits, 0, 0
    for i in range(PARTICLES):
        worst, fitting = i if misfits[i] > misfits[worst] else worst, fitting + (misfits[i] == 0)
    for _ in range(attempts):
        if fitting >= wanted:
            break
        particle, count = belief.particles[PARTICLES if belief.turns else worst], 0
        sample_sheet(view.stream, view.sheet, belief, particle.sheet)
        sample_follower(view, plan, belief, manners, particle)
        for turn in range(belief.turns):
            count += misfit(view.stream, belief, particle, turn) if count < misfits[worst] else 0
        if count < misfits[worst]:
            if belief.turns:
                assign(belief.particles[worst], particle)
            misfits[worst], fitting, was = count, fitting + (count == 0), misfits[worst]
            for i in range(worst + 1, worst + 1 + PARTICLES):
                worst = i % PARTICLES if misfits[i % PARTICLES] > misfits[worst] else worst
                if misfits[worst] == was:
                    break
    total = 0.0
    for i in range(PARTICLES):
        belief.weights[i] = UNLIKELY ** misfits[i]
        total += belief.weights[i]
    for i in range(PARTICLES):
        belief.weights[i] /= total


@helper
def open_leg(
    view: GiverView, plan: Plan, partner: PartnerCounts, trail: InkTrail, belief: ParticleFilter, manners: Array
) -> None:
    belief.turns, belief.origin_count = 0, belief.origin_count * (view.turn > 0)
    for i in range(PARTICLES):
        belief.misfits[i], belief.order[i] = UNTRIED, i
    update_priors(view, plan, partner, trail, belief)
    refill(view, plan, belief, manners, PARTICLES, PARTICLES)


@helper
def close_leg(belief: ParticleFilter, manners: Array, stream: Stream) -> None:
    """Carry over where the particles' pens have ended up, and which manners of following they bear out."""
    for manner in range(len(manners)):
        manners[manner] += SWAY * (0.02 / len(manners) - manners[manner])
    belief.origin_count, due = 0, uniform(stream)
    for i in range(PARTICLES):
        particle = belief.particles[i]
        manners[particle.manner] += SWAY * 0.98 * belief.weights[i]
        due += PARTICLES * belief.weights[i]
        while belief.origin_count < min(int(due), PARTICLES):
            origin = belief.origins[belief.origin_count]
            assign(origin, particle.mind.resolver)
            passed = origin.passed
            passed.landmark = belief.nearby[passed.landmark] if 0 <= passed.landmark < belief.count else NOBODY
            passed.other = belief.nearby[passed.other] if 0 <= passed.other < belief.count else NOBODY
            belief.origin_count += 1
