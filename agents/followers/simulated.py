"""The simulated follower: it resolves each instruction from where its pen is, then draws or asks."""

from typing import Annotated

import numpy as np
from pydantic import FiniteFloat
from pydantic.dataclasses import dataclass

from ...game.arrays.geometry import BETWEEN
from ...game.arrays.jit import as_int, helper, kernel, prefetch, upcoming
from ...game.arrays.rng import Stream, jitter, logistic, mix, uniform
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import (
    AGAIN,
    DEFINE,
    DIFFERS,
    GUESS,
    INSTRUCT,
    NOT_FOUND,
    OKAY,
    UNCLEAR,
    UNSEEN,
    WHAT_IS,
    WHICH,
    PackedAct,
    PackedReply,
    PackedTurn,
    Stroke,
    add_act,
    update_instruction,
)
from ...game.arrays.views import NOBODY, Sheet
from ...game.convert import passed_by
from ...game.lexicon import CATEGORY, COLOUR, FIRST_BIRD, HIDDEN, IMAP, KIND, SLOTS
from ...game.record import Candidate
from ..protocol import Amount, Follower, Memory, Share
from ..reference.context import EVERY_SOURCE
from ..reference.recognition import doubtful_species, unknown_species
from ..reference.resolver import (
    CANDIDATES,
    PackedCandidate,
    Reading,
    ResolverState,
    best_guess,
    candidate,
    lead,
    perceive,
    resolve,
    runner_up,
)
from ..reference.salience import rate_landmarks
from ..reference.surroundings import measure_likeness
from .pen import draw_instruction

# Responses, by number. Those below ALONG draw past the candidate of that rank.
ALONG, EXPLAIN, ASK_WHICH, DENY, ASK_AGAIN, RESPONSES = range(CANDIDATES, CANDIDATES + 6)
# No policy chooses these. Any follower asks what a name means, and says so if a turn had no instruction in it.
ASK_NAME, PUZZLED = RESPONSES, RESPONSES + 1

SURE = -4.0  # the lowest log odds that a follower gives to being astray


class FollowerTraits(Struct):
    margin: float
    doubt: float
    remarks: float
    mishears: float
    wobble: float


class Mind(Struct):
    traits: FollowerTraits
    resolver: ResolverState
    instruction: PackedAct  # under discussion
    tries: int  # that the giver has had at it
    pressed: bool  # told to guess
    told: Annotated[Array, np.int16, SLOTS]  # what it has already said that it sees, for each attribute
    reading: Reading
    response: int
    species: int  # that it is about to ask about


@helper
def remark(sheet: Sheet, mind: Mind, chosen: PackedCandidate, turn: PackedTurn, hidden_only: bool) -> None:
    """Say which of the attributes just mentioned a candidate hides or lacks, unless that is no news."""
    act = mind.instruction
    for slot in range(CATEGORY + 1, SLOTS):
        for head in range(2 if act.side == BETWEEN else 1):
            said = act.nodes[head].values[slot]
            seen = perceive(sheet, mind.resolver, chosen.other if head else chosen.landmark, slot)
            said *= not (slot == KIND and said >= FIRST_BIRD)  # a name is not something that it could see
            if said > 0 and seen and seen != said and seen != mind.told[slot] and (seen == HIDDEN or not hidden_only):
                mind.told[slot] = seen
                new = add_act(turn, UNSEEN if seen == HIDDEN else DIFFERS)
                new.attribute, new.value = slot, max(seen, 0)
                break


@helper
def ask(sheet: Sheet, mind: Mind, turn: PackedTurn) -> None:
    """Say what is wrong, as exactly as the reading allows."""
    reading, best = mind.reading, mind.reading.best[0]
    found = reading.count > 0 and best.score > reading.nothing
    if found and sheet.values[CATEGORY, best.landmark] == mind.instruction.nodes[0].values[CATEGORY]:
        torn = runner_up(reading) > reading.nothing
        for rank in range(1 + torn):
            if not turn.count:
                remark(sheet, mind, reading.best[rank], turn, rank > 0)
        if not turn.count and (torn or mind.tries > 1):
            add_act(turn, WHICH)
    if not turn.count:
        add_act(turn, NOT_FOUND)


@helper
def carry_out(sheet: Sheet, stream: Stream, mind: Mind, rank: int, stroke: Stroke) -> None:
    """Draw the instruction past the candidate of that rank, or along the heading if there is none."""
    resolver, passed, reading, first = mind.resolver, mind.resolver.passed, mind.reading, stroke.count
    passed.landmark, passed.other = candidate(reading, rank)
    resolver.astray = 0.0 if rank else min(0.0, max(SURE, -lead(reading)))
    draw_instruction(sheet, resolver.pen, mind.instruction, passed.landmark, passed.other, stroke)
    for i in range(first, stroke.count):
        stroke.points[i] += jitter(stream, mind.traits.wobble)
    resolver.pen = stroke.points[stroke.count - 1]


@helper
def hear_act(mind: Mind, act: PackedAct) -> None:
    if act.kind == DEFINE:
        taught, species = mind.resolver.taught, act.value - FIRST_BIRD
        taught[species] = max(taught[species], act.attribute + 1)
        return
    update_instruction(mind.instruction, act)
    mind.pressed, mind.tries = act.kind == GUESS, 1 if act.kind == INSTRUCT else mind.tries + 1
    for slot in range(SLOTS):
        mind.told[slot] *= not act.heading


@helper
def decide(stream: Stream, mind: Mind) -> int:
    """The rule that simulated followers go by: draw if the best candidate is clearly best, and otherwise ask."""
    traits = mind.traits
    if not mind.instruction.heading or (not mind.pressed and uniform(stream) < traits.mishears):
        return ASK_AGAIN
    unclear = lead(mind.reading) + logistic(stream, traits.doubt) < traits.margin
    return EXPLAIN if unclear and mind.instruction.count and not mind.pressed else best_guess(mind.reading)


@helper
def ask_about_name(sheet: Sheet, mind: Mind) -> None:
    """Switch the response to asking what a species is, if its name is new or may be the cause of doubt."""
    mind.species = 0 if mind.pressed else unknown_species(mind.instruction, mind.resolver.taught)
    if not mind.species and mind.response == EXPLAIN:
        mind.species = doubtful_species(
            sheet, mind.instruction, mind.resolver.taught, candidate(mind.reading, as_int(0))[0]
        )
    mind.response = ASK_NAME if mind.species else mind.response


@helper
def respond(sheet: Sheet, stream: Stream, mind: Mind, response: int, reply: PackedReply) -> None:
    turn = reply.turn
    if response <= ALONG and mind.instruction.heading:
        carry_out(sheet, stream, mind, response, reply.stroke)
        add_act(turn, OKAY)
        if mind.resolver.passed.landmark != NOBODY and uniform(stream) < mind.traits.remarks:
            remark(sheet, mind, mind.resolver.passed, turn, response < 0)
        mind.instruction.heading = mind.instruction.count = 0  # it is done, and must not be drawn twice
    elif response == PUZZLED:
        add_act(turn, UNCLEAR)
    elif response == ASK_NAME:
        question = add_act(turn, WHAT_IS)
        question.value, question.attribute = mind.species, min(1, mind.resolver.taught[mind.species - FIRST_BIRD])
    elif response == EXPLAIN:
        ask(sheet, mind, turn)
    else:
        add_act(turn, WHICH if response == ASK_WHICH else NOT_FOUND if response == DENY else AGAIN)


@helper
def next_heeded(turn: PackedTurn, first: int) -> int:
    """The position of the next act that is about where to go, or the turn's length if there is none."""
    while first < turn.count and turn.acts[first].kind > GUESS and turn.acts[first].kind != DEFINE:
        first += 1
    return first


@kernel
def listen(views: Array, minds: Array, replies: Array) -> None:
    """Read each turn up to its last instruction or its first unclear one, and draw those before it."""
    for i in range(len(views)):
        view, mind, reply, heard = views[i], minds[i], replies[i], views[i].heard
        prefetch(upcoming(views, i).sheet)
        prefetch(upcoming(minds, i))
        prefetch(upcoming(views, i).heard.acts[0])
        prefetch(upcoming(replies, i).turn.acts[0])
        if view.over:
            continue
        reply.turn.count = reply.stroke.count = 0
        mind.resolver.pen, mind.response, mind.reading.count = view.pen, PUZZLED, 0
        following = next_heeded(heard, as_int(0))
        while following < heard.count:
            hear_act(mind, heard.acts[following])
            following = next_heeded(heard, following + 1)
            last = following == heard.count
            if last or heard.acts[following].kind == INSTRUCT:
                resolve(view.sheet, mind.resolver, mind.instruction, mind.reading)
                mind.response = decide(view.stream, mind)
                ask_about_name(view.sheet, mind)
                if last or mind.response > ALONG:
                    break
                carry_out(view.sheet, view.stream, mind, mind.response, reply.stroke)


@kernel
def respond_all(views: Array, minds: Array, replies: Array) -> None:
    for i in range(len(views)):
        if not views[i].over:
            respond(views[i].sheet, views[i].stream, minds[i], minds[i].response, replies[i])


@helper
def start_map(mind: Mind) -> None:
    mind.resolver.passed.landmark = mind.resolver.passed.other = NOBODY
    mind.resolver.astray = SURE
    mind.instruction.heading = mind.instruction.count = 0


@kernel
def begin_maps(views: Array, minds: Array) -> None:
    for i in range(len(views)):
        if views[i].turn == 0:
            minds[i].resolver.key = mix(views[i].stream.state, -7)
            start_map(minds[i])
            resolver = minds[i].resolver
            resolver.likeness = measure_likeness(views[i].sheet) if resolver.infers else 0.0
            if resolver.swayed:
                rate_landmarks(views[i].sheet, EVERY_SOURCE)


@dataclass(frozen=True)
class SimulatedFollower(Follower):
    """A follower that ranks the landmarks for each instruction. With its defaults, it is `standard`.

    It draws when the best candidate leads by `margin`, give or take logistic noise of scale `doubt`. Asking costs about
    a fifth of a miss, so a lead of 1.5 (odds of 4.5 to 1) is near where the two break even.
    """

    margin: FiniteFloat = 1.5
    doubt: Amount = 0.25
    remarks: Share = 1.0  # the chance of pointing out ink or a mismatch when acknowledging
    mishears: Share = 0.01
    wobble: Amount = 0.3  # units
    colour_blind: Share = 0.0  # the share of landmarks whose colour it cannot make out
    miscounts: Share = 0.0  # the share of groups that it counts one too many or too few
    infers: bool = True  # what a thick blot hides, from the landmarks around it
    swayed: Amount = 0.0  # the weight that it gives to how much a candidate stands out

    def memory(self, count: int) -> Memory:
        minds = Mind.zeros(count)
        minds["traits"] = FollowerTraits.of(self)
        resolvers = minds["resolver"]
        minds["reading"]["keep"], resolvers["astray"], resolvers["passed"] = 2, SURE, NOBODY
        resolvers["blind"][:, COLOUR], resolvers["slip"][:, IMAP.slot("number")] = self.colour_blind, self.miscounts
        resolvers["infers"], resolvers["swayed"] = self.infers, self.swayed
        return {"minds": minds}

    def begin(self, views: Array, memory: Memory) -> None:
        begin_maps(views, memory["minds"])

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        listen(views, memory["minds"], replies)
        respond_all(views, memory["minds"], replies)

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]]:
        """The best candidates, and those passed. The chances leave room for the landmark being absent."""
        mind = memory["minds"][game]
        best = mind["reading"]["best"][: mind["reading"]["count"]]
        odds = np.exp(np.append(best["score"], mind["reading"]["nothing"]))
        chances = (odds / odds.sum()).round(3).tolist()
        found = [Candidate(landmarks=passed_by(each), chance=p) for each, p in zip(best, chances, strict=False)]
        return found, passed_by(mind["resolver"]["passed"])
