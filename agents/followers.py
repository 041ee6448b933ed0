"""The simulated follower: it resolves each instruction from where its pen is, then draws or asks."""

from dataclasses import field

import numpy as np
from pydantic.dataclasses import dataclass

from ..game.chance import jitter, logistic, mix, uniform
from ..game.compiled import Array, Record, assign, helper, kernel, struct
from ..game.geometry import BETWEEN
from ..game.lexicon import CATEGORY, HIDDEN, IMAP, SLOTS
from ..game.turns import ACT, AGAIN, DIFFERS, GUESS, NOT_FOUND, OKAY, UNSEEN, WHICH, add_act, take_in
from ..game.views import NOBODY
from .pen import draw_instruction
from .protocol import Follower, Memory
from .resolver import LISTENER, READING, lead, perceive, resolve, runner_up

SURE = -4.0  # the lowest log odds that a follower gives to being astray
TRAITS = struct(margin=float, doubt=float, remarks=float, mishears=float, wobble=float)
MIND = struct(traits=TRAITS, listener=LISTENER, instruction=ACT, reading=READING)


@helper
def remark(sheet: Record, mind: Record, candidate: Record, turn: Record, hidden_only: bool) -> None:
    """Say which of the attributes just mentioned the candidate hides or lacks."""
    act = mind.instruction
    for slot in range(CATEGORY + 1, SLOTS):
        for head in range(2 if act.side == BETWEEN else 1):
            said = act.nodes[head].values[slot]
            seen = perceive(sheet, mind.listener, candidate.other if head else candidate.landmark, slot)
            if said and seen and seen != said and (seen == HIDDEN or not hidden_only):
                new = add_act(turn, np.int64(UNSEEN if seen == HIDDEN else DIFFERS))
                new.attribute, new.value = slot, max(seen, 0)
                break


@helper
def ask(sheet: Record, mind: Record, turn: Record) -> None:
    """Say what is wrong, as exactly as the reading allows."""
    reading, best = mind.reading, mind.reading.best[0]
    found = reading.count > 0 and best.score > reading.nothing
    if found and sheet.landmarks[best.landmark].values[CATEGORY] == mind.instruction.nodes[0].values[CATEGORY]:
        torn = runner_up(reading) > reading.nothing
        for rank in range(1 + torn):
            if not turn.count:
                remark(sheet, mind, reading.best[rank], turn, rank > 0)
        if torn and not turn.count:
            add_act(turn, np.int64(WHICH))
    if not turn.count:
        add_act(turn, np.int64(NOT_FOUND))


@helper
def carry_out(view: Record, mind: Record, rank: int, stroke: Record) -> None:
    """Draw the instruction past the candidate of that rank, or along the heading if that is a poor one."""
    listener, first = mind.listener, stroke.count
    listener.passed.landmark = listener.passed.other = NOBODY
    listener.astray = 0.0
    if rank < mind.reading.count and mind.reading.best[rank].score > mind.reading.nothing:
        assign(listener.passed, mind.reading.best[rank])
        listener.astray = min(0.0, max(SURE, -lead(mind.reading)))
    passed = listener.passed
    draw_instruction(view.sheet, listener.pen, mind.instruction, passed.landmark, passed.other, stroke)
    for i in range(first, stroke.count):
        stroke.points[i] += jitter(view.stream, mind.traits.wobble)
    listener.pen = stroke.points[stroke.count - 1]


@helper
def follow(view: Record, mind: Record, reply: Record) -> None:
    """Carry out the turn's instructions in order, and stop to ask at the first that is unclear."""
    traits, heard, turn = mind.traits, view.heard, reply.turn
    turn.count = reply.stroke.count = 0
    mind.listener.pen = view.pen
    for i in range(heard.count):
        take_in(mind.instruction, heard.acts[i])
        must = heard.acts[i].kind == GUESS
        if i + 1 < heard.count and heard.acts[i + 1].count and not heard.acts[i + 1].heading:
            continue  # the next act adds to this one
        if not mind.instruction.heading or (not must and uniform(view.stream) < traits.mishears):
            add_act(turn, np.int64(AGAIN))
            return
        resolve(view.sheet, mind.listener, mind.instruction, mind.reading)
        unclear = lead(mind.reading) + logistic(view.stream, traits.doubt) < traits.margin
        if unclear and mind.instruction.count and not must:
            ask(view.sheet, mind, turn)
            return
        carry_out(view, mind, np.int64(0), reply.stroke)
    add_act(turn, np.int64(OKAY))
    if mind.listener.passed.landmark != NOBODY and uniform(view.stream) < traits.remarks:
        remark(view.sheet, mind, mind.reading.best[0], turn, mind.reading.count < 0)


@kernel
def follow_all(views: Array, minds: Array, replies: Array) -> None:
    for i in range(len(views)):
        if not views[i].over:
            follow(views[i], minds[i], replies[i])


@kernel
def begin_maps(views: Array, minds: Array) -> None:
    for i in range(len(views)):
        if views[i].turn == 0:
            mind = minds[i]
            mind.listener.key = mix(views[i].stream.state, -7)
            mind.listener.passed.landmark = mind.listener.passed.other = NOBODY
            mind.listener.astray = SURE
            mind.instruction.heading = mind.instruction.count = 0


@dataclass(frozen=True)
class Listener(Follower):
    """With its defaults, the `standard` follower.

    It draws when the best candidate leads by `margin`, give or take logistic noise of scale `doubt`. Asking costs about
    a fifth of a miss, so a lead of 1.5 (odds of 4.5 to 1) is near where the two break even.
    """

    margin: float = 1.5
    doubt: float = 0.25
    remarks: float = 1.0  # the chance of pointing out ink or a mismatch when acknowledging
    mishears: float = 0.01
    wobble: float = 0.3  # units
    blind: dict[str, float] = field(default_factory=dict)  # by attribute, the share of landmarks where it is not seen
    slip: dict[str, float] = field(default_factory=dict)  # and where it is taken for the next value up or down

    def memory(self, count: int) -> Memory:
        minds = np.zeros(count, MIND)
        minds["traits"] = tuple(getattr(self, name) for name in TRAITS.names or ())
        minds["reading"]["keep"] = 2
        for flaw in ("blind", "slip"):
            for attribute, share in getattr(self, flaw).items():
                minds["listener"][flaw][:, IMAP.slot(attribute)] = share
        return {"minds": minds}

    def begin(self, views: Array, memory: Memory) -> None:
        begin_maps(views, memory["minds"])

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        follow_all(views, memory["minds"], replies)
