"""A giver's first tries as a table: what they faced, what they said, and what the reply found fault with."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..agents.describe import WAYS
from ..agents.incremental import Fixed
from ..agents.planner import face_map, start_leg
from ..agents.situation import SITUATION, after_colour, size_up
from ..game.acts import Act
from ..game.compiled import Array, kernel, struct
from ..game.convert import to_arrays
from ..game.record import PlayedMap
from ..game.views import NOBODY
from .mentions import Mention

# `said` and `faulted` are sets of ways, as in `agents/situation.py`.
CHOICE = struct(
    situation=SITUATION,
    map=np.int64,
    leg=np.int64,
    landmark=np.int64,
    other=np.int64,
    said=np.int64,
    faulted=np.int64,
)
BITS = {way: 1 << bit for bit, way in enumerate(WAYS)}
SURE_ENOUGH = 0.5  # of the landmark, for a person's expression to count


def faulted_by(reply: Sequence[Act], said: int) -> int:
    ways = {BITS["colour" if act.attribute == "colour" else "critical"] for act in reply if act.attribute}
    return said if any(act.kind == "not_found" for act in reply) else sum(ways)


@kernel
def size_up_all(views: Array, plans: Array, choices: Array) -> None:
    view, plan = views[0], plans[0]
    face_map(view, plan)
    for choice in choices:
        leg = view.legs[choice.leg]
        leg.landmark, leg.other = choice.landmark, choice.other
        start_leg(view, plan, choice.leg)
        size_up(view, plan, choice.situation)


def choices_on(played: PlayedMap, mentions: Sequence[Mention]) -> Array:
    """New instructions that got an answer, leaving out repeats and those whose landmark is in doubt."""
    rows, turns = [], played.turns
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        reply = turns[mention.turn + 1].acts if mention.turn + 1 < len(turns) else []
        repeat = mention.turn > 0 and any(act.kind == "again" for act in turns[mention.turn - 1].acts)
        opens = mention.act.kind == "instruct" and mention.said is mention.act.landmarks[0]
        if opens and reply and not repeat and mention.sure >= SURE_ENOUGH:
            second = following if following and following.act is mention.act else None
            other = second.landmark if second and second.landmark != mention.landmark else NOBODY
            said = sum(BITS[way] for way in mention.ways)
            rows.append((mention.leg, mention.landmark, other, said, faulted_by(reply, said)))
    choices = np.zeros(len(rows), CHOICE)
    choices[["leg", "landmark", "other", "said", "faulted"]] = rows
    size_up_all(to_arrays(played.pair)[0], Fixed().memory(1)["plans"], choices)
    return choices


def in_sequence(maps: Iterable[Array]) -> Array:
    """The choices of one giver with one partner, over several maps."""
    maps, failures = list(maps), 0
    choices = np.concatenate(maps)
    choices["map"] = np.repeat(np.arange(len(maps)), [len(each) for each in maps])
    for choice in choices:
        choice["situation"]["failures"] = failures
        failures = after_colour(failures, choice["faulted"] & 1) if choice["said"] & 1 else failures
    return choices
