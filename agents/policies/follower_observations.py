"""The follower as a policy sees it: how well each of the best few candidates fits, and how the dialogue has gone."""

import numpy as np

from ...game.arrays.geometry import BETWEEN, COMPASS, scaled
from ...game.arrays.jit import as_int, helper, kernel, put
from ...game.arrays.structs import Array
from ...game.arrays.views import Sheet
from ...game.lexicon import CATEGORY, COLOUR, HIDDEN, SLOTS
from ..followers.simulated import ALONG, RESPONSES, SURE, Mind, SimulatedFollower, listen, respond_all
from ..protocol import Memory, PolicyAgent
from ..reference.resolver import CANDIDATES, PackedCandidate, best_guess, fit_travel, lead, passing_point, perceive

PER_CANDIDATE = ("exists", "fits", "trails", "lies well", "hidden", "colour differs", "other differs")
HISTORY = ("colour has differed", "other has differed", "questions", "doubt")
NAMES = (
    *(f"candidate {rank} {name}" for rank in range(CANDIDATES) for name in PER_CANDIDATE),
    *("lead", "may be astray", "between", "distance only", "stop", "told to guess", "second try", "third try"),
    *("said colour", "said other", "said place", "said relation", *HISTORY),
)
RECENCY = 0.05  # the weight of the latest turn in the history


@helper
def squash(weight: float) -> float:
    """A log weight as a number from 0 to 1."""
    return 0.5 + 0.5 * max(-1.0, min(1.0, weight / 6))


@helper
def mismatches(sheet: Sheet, mind: Mind, chosen: PackedCandidate) -> tuple[bool, bool, bool]:
    """Whether a candidate hides an attribute that was said, has another colour, and differs in anything else."""
    hidden = colour = other = False
    for head in range(2 if mind.instruction.side == BETWEEN else 1):
        for slot in range(SLOTS):
            said = mind.instruction.nodes[head].values[slot]
            seen = perceive(sheet, mind.resolver, chosen.other if head else chosen.landmark, slot) if said else 0
            differs = seen != said and seen != HIDDEN
            hidden |= seen == HIDDEN
            colour, other = colour | (differs and slot == COLOUR), other | (differs and slot != COLOUR)
    return hidden, colour, other


@helper
def encode(sheet: Sheet, mind: Mind, history: Array, row: Array) -> None:
    act, reading, head = mind.instruction, mind.reading, mind.instruction.nodes[0]
    for rank in range(reading.count):
        chosen, i = reading.best[rank], rank * len(PER_CANDIDATE)
        point = passing_point(sheet, chosen.landmark, as_int(act.side))
        if act.side == BETWEEN:
            point = scaled(point + sheet.at[chosen.other], 0.5)
        lie = fit_travel(sheet.spacing, point - mind.resolver.pen, COMPASS[act.heading])
        trails = min(1.0, (reading.best[0].score - chosen.score) / 4)
        i = put(row, i, (1.0, squash(chosen.score - reading.nothing), trails, squash(lie + 5)))
        put(row, i, mismatches(sheet, mind, chosen))
    other = False
    for slot in range(COLOUR + 1, SLOTS):
        other |= head.values[slot] > 0
    between, named = act.side == BETWEEN, act.count > 0 and head.values[CATEGORY] > 0
    i = put(row, CANDIDATES * len(PER_CANDIDATE), (squash(2 * lead(reading) - 3), 1 - mind.resolver.astray / SURE))
    i = put(row, i, (between, not named, act.stop > 0, mind.pressed, mind.tries == 2, mind.tries > 2))
    i = put(row, i, (named and head.values[COLOUR] > 0, named and other, named and head.place > 0))
    i = put(row, i, (act.count > 1 + between,))
    for j in range(len(history)):
        row[i + j] = min(1.0, 2 * history[j])


@kernel
def encode_all(views: Array, minds: Array, histories: Array, rows: Array) -> None:
    for i in range(len(views)):
        for j in range(rows.shape[1]):
            rows[i, j] = 0
        if not views[i].over:
            encode(views[i].sheet, minds[i], histories[i], rows[i])


@kernel
def adopt(views: Array, minds: Array, histories: Array, actions: Array) -> None:
    for i in range(len(views)):
        mind, reading = minds[i], minds[i].reading
        if not views[i].over and mind.response < RESPONSES:
            # Told to guess, it must draw: a learner that may ask for ever puts off every miss, and never starts.
            mind.response = best_guess(reading) if mind.pressed and actions[i] > ALONG else actions[i]
            colour = other = False
            if mind.response < reading.count:
                _, colour, other = mismatches(views[i].sheet, mind, reading.best[mind.response])
            latest = (colour, other, mind.response > ALONG, lead(reading) < 1)
            for j in range(len(HISTORY)):
                histories[i, j] += RECENCY * (latest[j] - histories[i, j])


class PolicyFollower(SimulatedFollower, PolicyAgent):
    """A follower that resolves and draws as `standard` does, while a policy chooses its response."""

    names, actions = NAMES, RESPONSES

    def memory(self, count: int) -> Memory:
        memory = super().memory(count)
        memory["minds"]["reading"]["keep"] = CANDIDATES
        return memory | {"actions": np.zeros(count, np.int64), "histories": np.zeros((count, len(HISTORY)))}

    def encode(self, views: Array, memory: Memory, moves: Array, observations: Array) -> None:
        listen(views, memory["minds"], moves)
        encode_all(views, memory["minds"], memory["histories"], observations)

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        adopt(views, memory["minds"], memory["histories"], memory["actions"])
        respond_all(views, memory["minds"], replies)
