"""Guesses at the follower's side of the game that fit all its replies: a particle filter.

A guess is the follower's map near the leg, and a simulated follower at it. It is drawn from the speaker's beliefs,
told what was said on this leg, and kept if it answers as the real partner did.
"""

import math

import numpy as np

from ...game.arrays.geometry import scaled, unit
from ...game.arrays.jit import Array, Record, assign, clear, helper, struct, whole
from ...game.arrays.rng import below, jitter, uniform
from ...game.arrays.turns import ACT, OKAY, REPLY
from ...game.arrays.views import NOBODY, NOWHERE, Room, copy_landmark, gather, index_sheet, leg_start, sheet_type
from ...game.lexicon import CATEGORY, COLOUR, HIDDEN, SLOTS
from ..followers.partners import PARTNERS
from ..followers.simulated import ALONG, EXPLAIN, MIND, SURE, decide, face_map, hear_act, respond
from ..reference.resolver import LISTENER, best_guess, resolve
from .evidence import different_rate, ink_chance, unseen_rate
from .planner import FEEDBACK, TRIES, says, sum_up

GUESSES, NEARBY, ROOM = 48, 24, Room(32, 0, 0)
MISSING = EXTRA = 0.04  # the share of landmarks taken to be on one map only
SURPRISE = 0.02  # the chance that the pen is not where any guess has it
MANNERS = np.concatenate([PARTNERS[name].memory(1)["minds"]["traits"] for name in ("standard", "hasty", "careful")])
UNLIKELY, UNTRIED = 0.02, 99  # the weight of a guess for each misfit, and the misfits of an empty slot
SWAY = 0.3  # how far one leg moves the belief about the manner
FAR = complex(NOWHERE)  # where a missing landmark is put, so that the others keep their numbers

GUESS = struct(manner=np.int64, mind=MIND, sheet=sheet_type(ROOM))
IMAGINATION = struct(
    count=np.int64,
    nearby=(np.int64, NEARBY),  # the giver's landmarks that the guessed maps copy
    copy=sheet_type(ROOM),  # of those, unchanged
    inked=(float, NEARBY),
    differs=(float, SLOTS),
    blotted=(float, SLOTS),
    turns=np.int64,  # on this leg
    said=(ACT, TRIES + 1),
    heard=(FEEDBACK, TRIES + 1),
    origin_count=np.int64,
    origins=(LISTENER, GUESSES),  # where the follower may have stood at the leg's start
    guesses=(GUESS, GUESSES + 1),  # the last is a spare
    misfits=(np.int64, GUESSES),
    weights=(float, GUESSES),
    order=(np.int64, GUESSES),  # in which to consult them
    reply=REPLY,
    feedback=FEEDBACK,
)


@helper
def set_scene(view: Record, plan: Record, partner: Record, trail: Record, scene: Record) -> None:
    """Pick out the landmarks around the leg, and the odds that the follower's copies of them differ."""
    sheet, found = view.sheet, view.sheet.found[0]
    centre, reach = scaled(leg_start(view, plan.leg) + 2 * view.legs[plan.leg].at, 1 / 3), 3.2 * sheet.spacing
    while gather(sheet, centre, reach, NOBODY, found) > NEARBY:
        reach *= 0.93
    scene.count = gather(sheet, centre, reach, NOBODY, found)
    copy = scene.copy
    copy.size, copy.radius, copy.spacing, copy.count = sheet.size, sheet.radius, sheet.spacing, scene.count
    for k in range(scene.count):
        scene.nearby[k], scene.inked[k] = found[k], ink_chance(partner, trail, sheet.at[found[k]])[0]
        copy_landmark(copy, k, sheet, scene.nearby[k])
    for slot in range(CATEGORY + 1, SLOTS):
        scene.differs[slot] = scene.blotted[slot] = 0.0
        for k in range(scene.count):
            if copy.values[slot, k]:
                scene.differs[slot] = min(0.99, different_rate(partner, slot))
                scene.blotted[slot] = unseen_rate(partner, slot) * (slot != COLOUR)
                break


@helper
def alter(stream: Record, source: Record, sheet: Record, index: int, slot: int) -> None:
    """Give a landmark another value that its category has somewhere on the giver's map."""
    for _ in range(8):
        other = below(stream, source.count)
        alike = slot == COLOUR or source.values[CATEGORY, other] == sheet.values[CATEGORY, index]
        if alike and source.values[slot, other] != sheet.values[slot, index]:
            sheet.values[slot, index] = source.values[slot, other]
            break


@helper
def skip(stream: Record, chance: float) -> int:
    """How many trials fail before one succeeds. Rare events are found faster so than by trying each."""
    return int(min(NEARBY, math.log(1 - uniform(stream)) / math.log1p(-chance - 1e-9)))


@helper
def imagine_sheet(stream: Record, source: Record, scene: Record, sheet: Record) -> None:
    assign(sheet, scene.copy)
    for slot in range(CATEGORY + 1, SLOTS):
        k = skip(stream, scene.differs[slot]) if scene.differs[slot] else NEARBY
        while k < scene.count:
            if sheet.values[slot, k]:
                alter(stream, source, sheet, k, slot)
            k += 1 + skip(stream, scene.differs[slot])
        for k in range(scene.count if scene.blotted[slot] else 0):
            if sheet.values[slot, k] and uniform(stream) < scene.blotted[slot]:
                sheet.values[slot, k] = HIDDEN
    dryness = uniform(stream)  # one draw for most, as ink comes in blots
    for k in range(scene.count):
        draw = 5 * uniform(stream)
        inked = (sheet.values[COLOUR, k] != 0) & ((draw if draw < 1 else dryness) < scene.inked[k])
        sheet.values[COLOUR, k] = HIDDEN if inked else sheet.values[COLOUR, k]
    k = skip(stream, MISSING + EXTRA)
    while k < scene.count:
        if uniform(stream) < MISSING / (MISSING + EXTRA):
            sheet.at[k] = FAR
        elif sheet.count < ROOM.landmarks:
            copy_landmark(sheet, sheet.count, sheet, k)
            sheet.at[sheet.count] += scaled(unit(jitter(stream, 1.0)), 2.4 * sheet.radius)
            for slot in range(CATEGORY + 1, SLOTS):
                if sheet.values[slot, k] > 0:
                    alter(stream, source, sheet, sheet.count, slot)
            sheet.count += 1
        k += 1 + skip(stream, MISSING + EXTRA)
    index_sheet(sheet)


@helper
def position(scene: Record, landmark: int) -> int:
    for k in range(scene.count):
        if scene.nearby[k] == landmark:
            return k
    return NOBODY


@helper
def imagine_follower(view: Record, plan: Record, scene: Record, manners: Array, guess: Record) -> None:
    mind, listener, stream = guess.mind, guess.mind.listener, view.stream
    clear(mind)
    face_map(mind)
    listener.pen, mind.reading.keep, draw = leg_start(view, plan.leg), 2, uniform(stream)
    if scene.origin_count and draw > 2 * SURPRISE:
        assign(listener, scene.origins[below(stream, scene.origin_count)])
        passed = listener.passed
        passed.landmark, passed.other = position(scene, passed.landmark), position(scene, passed.other)
    elif plan.leg and draw < SURPRISE:
        listener.pen += jitter(stream, 1.3 * view.sheet.spacing)
        listener.astray = SURE / 2
    guess.manner, draw = 0, uniform(stream)
    while guess.manner < len(manners) - 1 and draw > manners[guess.manner]:
        guess.manner, draw = guess.manner + 1, draw - manners[guess.manner]
    assign(mind.traits, MANNERS[guess.manner])


@helper
def misfit(stream: Record, scene: Record, guess: Record, turn: int) -> int:
    """Tell a guess one of this leg's turns. Returns in how many ways it answers otherwise than the partner did."""
    mind, reply, feedback, heard = guess.mind, scene.reply, scene.feedback, scene.heard[turn]
    reply.turn.count = reply.stroke.count = 0
    hear_act(mind, scene.said[turn])
    resolve(guess.sheet, mind.listener, mind.instruction, mind.reading)
    response = decide(stream, mind)
    forced = says(heard, OKAY) != (response <= ALONG)  # made to go along with what happened, at a price
    if forced:
        response = best_guess(mind.reading) if says(heard, OKAY) else EXPLAIN
    respond(guess.sheet, stream, mind, response, reply)
    sum_up(reply.turn, feedback)
    return forced + whole((feedback.kinds != heard.kinds) | (feedback.different != heard.different))


@helper
def imagine(view: Record, plan: Record, scene: Record, manners: Array, attempts: int, wanted: int) -> None:
    """Replace the guesses that fit worst, until `wanted` of them fit in full or the attempts run out."""
    misfits, worst, fitting = scene.misfits, 0, 0
    for i in range(GUESSES):
        worst, fitting = i if misfits[i] > misfits[worst] else worst, fitting + (misfits[i] == 0)
    for _ in range(attempts):
        if fitting >= wanted:
            break
        guess, count = scene.guesses[GUESSES if scene.turns else worst], 0
        imagine_sheet(view.stream, view.sheet, scene, guess.sheet)
        imagine_follower(view, plan, scene, manners, guess)
        for turn in range(scene.turns):
            count += misfit(view.stream, scene, guess, turn) if count < misfits[worst] else 0
        if count < misfits[worst]:
            if scene.turns:
                assign(scene.guesses[worst], guess)
            misfits[worst], fitting, was = count, fitting + (count == 0), misfits[worst]
            for i in range(worst + 1, worst + 1 + GUESSES):
                worst = i % GUESSES if misfits[i % GUESSES] > misfits[worst] else worst
                if misfits[worst] == was:
                    break
    total = 0.0
    for i in range(GUESSES):
        scene.weights[i] = UNLIKELY ** misfits[i]
        total += scene.weights[i]
    for i in range(GUESSES):
        scene.weights[i] /= total


@helper
def open_leg(view: Record, plan: Record, partner: Record, trail: Record, scene: Record, manners: Array) -> None:
    scene.turns, scene.origin_count = 0, scene.origin_count * (view.turn > 0)
    for i in range(GUESSES):
        scene.misfits[i], scene.order[i] = UNTRIED, i
    set_scene(view, plan, partner, trail, scene)
    imagine(view, plan, scene, manners, GUESSES, GUESSES)


@helper
def close_leg(scene: Record, manners: Array, stream: Record) -> None:
    """Carry over where the guesses' pens have ended up, and which manners of following they bear out."""
    for manner in range(len(manners)):
        manners[manner] += SWAY * (0.02 / len(manners) - manners[manner])
    scene.origin_count, due = 0, uniform(stream)
    for i in range(GUESSES):
        guess = scene.guesses[i]
        manners[guess.manner] += SWAY * 0.98 * scene.weights[i]
        due += GUESSES * scene.weights[i]
        while scene.origin_count < min(int(due), GUESSES):
            origin = scene.origins[scene.origin_count]
            assign(origin, guess.mind.listener)
            passed = origin.passed
            passed.landmark = scene.nearby[passed.landmark] if 0 <= passed.landmark < scene.count else NOBODY
            passed.other = scene.nearby[passed.other] if 0 <= passed.other < scene.count else NOBODY
            scene.origin_count += 1
