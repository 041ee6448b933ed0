"""The rules: dealing a map, the giver's turn, the follower's reply. Every way of playing runs these."""

from .arrays.geometry import crosses, length, snap
from .arrays.jit import helper, kernel, prefetch, upcoming
from .arrays.rng import FOLLOWER, GIVER, stream_key
from .arrays.structs import Array, Int32, Struct
from .arrays.turns import INSTRUCT, OKAY, RETRY, UNDO, PackedReply, copy_turn, count_words, has_act
from .arrays.views import FollowerView, GiverView, Referee
from .generation.generator import generate
from .scoring import cost_so_far

TURNS_PER_LEG = 20  # a map ends here even if nobody has said STOP


class Mark(Struct):
    """A point of the drawn line. `blanks` counts the acknowledgements that drew nothing while the pen rested there."""

    at: complex
    stroke: Int32
    blanks: Int32


@helper
def reset_view(view: GiverView | FollowerView, referee: Referee, purpose: int) -> None:
    view.stream.state = stream_key(referee.seed, referee.episode, referee.map, purpose)
    view.map, view.turn, view.agreed, view.over, view.heard.count = referee.map, 0, 0, False, 0


@kernel
def queue_next_maps(referees: Array, maps: int) -> None:
    for referee in referees:
        referee.due = referee.over and referee.map < maps - 1
        referee.map += referee.due


@kernel
def deal(referees: Array, givers: Array, followers: Array, drafts: Array, recipes: Array) -> None:
    """Generate a map pair for each game that is due one."""
    for i in range(len(referees)):
        if referees[i].due:
            generate(drafts[0], recipes[0], referees[i], givers[i], followers[i])


@kernel
def open_maps(referees: Array, givers: Array, followers: Array, lines: Array) -> None:
    """Start play on each map that has just been dealt."""
    for i in range(len(referees)):
        referee, follower = referees[i], followers[i]
        if referee.due:
            reset_view(givers[i], referee, GIVER)
            reset_view(follower, referee, FOLLOWER)
            referee.due = referee.over = referee.stopping = False
            referee.words = referee.turns = 0
            referee.cost = 0.0
            lines[i, 0].at, lines[i, 0].stroke, lines[i, 0].blanks = follower.start, 0, 0
            wipe(referee, follower)


@helper
def wipe(referee: Referee, follower: FollowerView) -> None:
    referee.marks, follower.marks, referee.drawn, follower.pen = 1, 1, 0.0, follower.start
    for leg in range(len(referee.crossed)):
        referee.crossed[leg] = 0


@helper
def trace(referee: Referee, giver: GiverView, follower: FollowerView, line: Array, marks: int) -> None:
    """Move the pen along the line until it has `marks` points, and note the gates that it crosses."""
    first, pen = referee.marks, follower.pen
    left, right, top, bottom = pen.real, pen.real, pen.imag, pen.imag
    for j in range(first, marks):
        at = line[j].at
        referee.drawn += length(at - line[j - 1].at)
        left, right, top, bottom = min(left, at.real), max(right, at.real), min(top, at.imag), max(bottom, at.imag)
    gates = giver.gates
    for leg in range(giver.leg_count):
        apart = (gates.right[leg] < left) | (gates.left[leg] > right)
        if not apart | (gates.bottom[leg] < top) | (gates.top[leg] > bottom) | referee.crossed[leg]:
            for j in range(first, marks):
                referee.crossed[leg] |= crosses(line[j - 1].at, line[j].at, giver.legs[leg].hinge, giver.legs[leg].tip)
    referee.marks, follower.marks, follower.pen = marks, marks, line[marks - 1].at


@kernel
def give(referees: Array, followers: Array, turns: Array) -> None:
    """The giver's turn, in every game that is not over."""
    for i in range(len(referees)):
        referee, turn = referees[i], turns[i]
        if not referee.over:
            referee.turns += 1
            for j in range(turn.count):
                act = turn.acts[j]
                referee.words += count_words(act)
                referee.stopping = act.stop > 0 or (referee.stopping and act.kind not in (INSTRUCT, RETRY))
            copy_turn(followers[i].heard, turn)


@helper
def marks_after_undo(line: Array, marks: int) -> int:
    """The points that an undo would leave. It takes back a stroke, or an acknowledgement without one."""
    last = line[marks - 1]
    while marks > 1 and line[marks - 1].stroke == last.stroke and not last.blanks:
        marks -= 1
    return marks


@helper
def on_page(value: float, extent: float) -> float:
    return min(value, extent) if value > 0 else 0.0  # which holds for NaN too


@helper
def draw(referee: Referee, giver: GiverView, follower: FollowerView, line: Array, reply: PackedReply) -> None:
    """Undo a step or rub out the line's end if the reply says so, then add its stroke. The line has no gaps."""
    whole, marks, last = referee.marks, referee.marks, line[referee.marks - 1]
    if has_act(reply.turn, UNDO):
        marks, follower.agreed = marks_after_undo(line, marks), max(0, follower.agreed - 1)
        last.blanks = max(0, last.blanks - 1)
        wipe(referee, follower)
    if reply.kept:  # like a stroke, this is no act: the giver cannot tell, and it costs nothing
        marks = min(reply.kept, whole)
        wipe(referee, follower)
    for j in range(reply.stroke.count):
        at, size = reply.stroke.points[j], follower.sheet.size
        line[marks].at = snap(complex(on_page(at.real, size.real), on_page(at.imag, size.imag)))
        line[marks].stroke, line[marks].blanks = referee.turns, 0
        marks += 1
    line[marks - 1].blanks += has_act(reply.turn, OKAY) and not reply.stroke.count
    if marks > referee.marks:
        trace(referee, giver, follower, line, marks)


@kernel
def answer(referees: Array, givers: Array, followers: Array, lines: Array, replies: Array) -> tuple[int, int]:
    """The follower's turn. Returns how many maps it ended, and the length of the longest line.

    A reward is the change in the cost so far, with each acknowledgement taken to close a leg. So a miss is charged
    at once, and refunded if the line crosses that gate later; at the end the rewards sum to minus the cost.
    """
    ended = longest = 0
    for i in range(len(referees)):
        referee, giver, follower, reply = referees[i], givers[i], followers[i], replies[i]
        prefetch(upcoming(givers, i).gates)
        referee.reward = 0.0
        if not referee.over:
            draw(referee, giver, follower, lines[i], reply)
            copy_turn(giver.heard, reply.turn)
            okay = has_act(reply.turn, OKAY)
            giver.agreed = follower.agreed = follower.agreed + okay
            referee.over = (okay and referee.stopping) or referee.turns >= TURNS_PER_LEG * giver.leg_count
            giver.over = follower.over = referee.over
            giver.turn = follower.turn = referee.turns
            legs = giver.leg_count if referee.over else min(giver.agreed, giver.leg_count)
            cost = cost_so_far(referee, giver, legs)
            referee.reward, referee.cost = referee.cost - cost, cost
            ended, longest = ended + referee.over, max(longest, referee.marks)
    return ended, longest


@kernel
def stop(referees: Array, givers: Array, followers: Array, which: Array) -> None:
    """End the maps of the games in a mask as they stand."""
    for i in range(len(referees)):
        if which[i]:
            referees[i].over = givers[i].over = followers[i].over = True
            referees[i].cost = cost_so_far(referees[i], givers[i], givers[i].leg_count)
