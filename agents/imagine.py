"""Guesses at the follower's side of the game that fit all its replies: a particle filter.

A guess is the follower's map near the leg, and a simulated follower at it. It is drawn from the speaker's beliefs,
told what was said on this leg, and kept if it answers as the real partner did.
"""

import numpy as np

from ..game.chance import below, jitter, uniform
from ..game.compiled import Array, Record, assign, clear, helper, struct
from ..game.geometry import scaled, unit
from ..game.lexicon import CATEGORY, COLOUR, HIDDEN, SLOTS
from ..game.turns import ACT, OKAY, REPLY
from ..game.views import NOBODY, Room, copy_landmark, gather, leg_start, sheet_type
from .evidence import different_rate, ink_chance
from .followers import ALONG, EXPLAIN, MIND, SURE, decide, face_map, hear_act, respond
from .partners import PARTNERS
from .planner import FEEDBACK, TRIES, says, sum_up
from .resolver import LISTENER, best_guess, resolve

GUESSES, NEARBY, ROOM = 64, 24, Room(32, 0, 0)
MISSING = EXTRA = 0.04  # the share of landmarks taken to be on one map only
SURPRISE = 0.02  # the chance that the pen is not where any guess has it
MANNERS = np.concatenate([PARTNERS[name].memory(1)["minds"]["traits"] for name in ("standard", "hasty", "careful")])
UNLIKELY, UNTRIED = 0.02, 99  # the weight of a guess for each misfit, and the misfits of an empty slot
SWAY = 0.3  # how far one leg moves the belief about the manner
FAR = 1e4 + 0j  # where a missing landmark is put, so that the others keep their numbers

GUESS = struct(misfits=np.int64, manner=np.int64, mind=MIND, sheet=sheet_type(ROOM))
IMAGINATION = struct(
    count=np.int64,
    nearby=(np.int64, NEARBY),  # the giver's landmarks that the guessed maps copy
    inked=(float, NEARBY),
    differs=(float, SLOTS),
    turns=np.int64,  # on this leg
    said=(ACT, TRIES + 1),
    heard=(FEEDBACK, TRIES + 1),
    origin_count=np.int64,
    origins=(LISTENER, GUESSES),  # where the follower may have stood at the leg's start
    guesses=(GUESS, GUESSES + 1),  # the last is a spare
    total_weight=float,
    least_weight=float,  # of a guess that is worth consulting
    reply=REPLY,
    feedback=FEEDBACK,
)


@helper
def set_scene(view: Record, plan: Record, partner: Record, trail: Record, scene: Record) -> None:
    """Pick out the landmarks around the leg, and the odds that the follower's copies of them differ."""
    sheet, found = view.sheet, view.sheet.found[0]
    centre, reach = scaled(leg_start(view, plan.leg) + 2 * view.legs[plan.leg].at, 1 / 3), 3.2 * sheet.spacing
    while gather(sheet, centre, reach, np.int64(NOBODY), found) > NEARBY:
        reach *= 0.93
    scene.count = gather(sheet, centre, reach, np.int64(NOBODY), found)
    for k in range(scene.count):
        scene.nearby[k], scene.inked[k] = found[k], ink_chance(partner, trail, sheet.at[found[k]])[0]
    for slot in range(SLOTS):
        scene.differs[slot] = different_rate(partner, slot) * (slot > CATEGORY)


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
def imagine_sheet(stream: Record, source: Record, scene: Record, sheet: Record) -> None:
    sheet.size, sheet.radius, sheet.spacing, sheet.count = source.size, source.radius, source.spacing, scene.count
    dryness = uniform(stream)  # one draw for all, as ink comes in blots
    for k in range(scene.count):
        copy_landmark(sheet, k, source, scene.nearby[k])
        for slot in range(CATEGORY + 1, SLOTS):
            if sheet.values[slot, k] and uniform(stream) < scene.differs[slot]:
                alter(stream, source, sheet, k, slot)
        draw = uniform(stream)
        if sheet.values[COLOUR, k] and (dryness if draw < 0.8 else uniform(stream)) < scene.inked[k]:
            sheet.values[COLOUR, k] = HIDDEN
        if draw < MISSING:
            sheet.at[k] = FAR
        elif draw < MISSING + EXTRA and sheet.count < ROOM.landmarks:
            copy_landmark(sheet, sheet.count, sheet, k)
            sheet.at[sheet.count] += scaled(unit(jitter(stream, 1.0)), 2.4 * sheet.radius)
            for slot in range(CATEGORY + 1, SLOTS):
                if sheet.values[slot, k] > 0:
                    alter(stream, source, sheet, sheet.count, slot)
            sheet.count += 1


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
def put_to_test(stream: Record, scene: Record, guess: Record, limit: int) -> None:
    """Count the ways in which a guess answers this leg's turns otherwise than the partner did, up to `limit`."""
    mind, reply, feedback = guess.mind, scene.reply, scene.feedback
    guess.misfits = 0
    for turn in range(scene.turns):
        heard = scene.heard[turn]
        reply.turn.count = reply.stroke.count = 0
        hear_act(mind, scene.said[turn])
        resolve(guess.sheet, mind.listener, mind.instruction, mind.reading)
        response = decide(stream, mind)
        if says(heard, OKAY) != (response <= ALONG):  # made to go along with what happened, at a price
            guess.misfits, response = guess.misfits + 1, best_guess(mind.reading) if says(heard, OKAY) else EXPLAIN
        respond(guess.sheet, stream, mind, response, reply)
        sum_up(reply.turn, feedback)
        guess.misfits += (feedback.kinds != heard.kinds) | (feedback.different != heard.different)
        if guess.misfits >= limit:
            break


@helper
def weight(guess: Record) -> float:
    return UNLIKELY**guess.misfits


@helper
def imagine(view: Record, plan: Record, scene: Record, manners: Array, attempts: int) -> None:
    """Fill the scene's guesses with the best fitting of up to `attempts`."""
    guesses, spare, worst = scene.guesses, scene.guesses[GUESSES], 0
    for i in range(GUESSES):
        guesses[i].misfits = UNTRIED
    for _ in range(attempts):
        guess = guesses[worst] if guesses[worst].misfits == UNTRIED else spare
        limit = guesses[worst].misfits
        imagine_sheet(view.stream, view.sheet, scene, guess.sheet)
        imagine_follower(view, plan, scene, manners, guess)
        put_to_test(view.stream, scene, guess, limit)
        if guess.misfits < limit:
            assign(guesses[worst], guess)
            for i in range(GUESSES):
                worst = i if guesses[i].misfits > guesses[worst].misfits else worst
            if guesses[worst].misfits == 0:
                break
    scene.total_weight = 0.0
    for i in range(GUESSES):
        scene.total_weight += weight(guesses[i])
    scene.least_weight = scene.total_weight / 500


@helper
def close_leg(scene: Record, manners: Array, stream: Record) -> None:
    """Carry over where the guesses' pens have ended up, and which manners of following they bear out."""
    total = scene.total_weight
    for manner in range(len(manners)):
        manners[manner] += SWAY * (0.02 / len(manners) - manners[manner])
    scene.origin_count, due = 0, uniform(stream)
    for i in range(GUESSES):
        guess = scene.guesses[i]
        manners[guess.manner] += SWAY * 0.98 * weight(guess) / total
        due += GUESSES * weight(guess) / total
        while scene.origin_count < min(int(due), GUESSES):
            origin = scene.origins[scene.origin_count]
            assign(origin, guess.mind.listener)
            passed = origin.passed
            passed.landmark = scene.nearby[passed.landmark] if 0 <= passed.landmark < scene.count else NOBODY
            passed.other = scene.nearby[passed.other] if 0 <= passed.other < scene.count else NOBODY
            scene.origin_count += 1
