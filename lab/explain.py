"""A speaker's changes of mind, in words. It reads only the record, so it serves any speaker that shows beliefs."""

from collections.abc import Sequence

from ..game.record import Episode, TurnEvent

NOTICEABLE = 0.004


def mentioned(turn: TurnEvent) -> set[str]:
    """The features with which a giver's turn describes its landmarks."""
    found: set[str] = set()
    for head in (head for act in turn.acts for head in act.landmarks):
        found |= {*head.attributes, *(name for name in ("place", "relation") if getattr(head, name))}
    return found - {"category"}


def last_change(turns: Sequence[TurnEvent]) -> tuple[dict[str, float], str]:
    """How the last reply moved the beliefs about the features that were talked of, and why."""
    if len(turns) < 2:
        return {}, "Its beliefs move with each reply." if turns and turns[0].beliefs else ""
    said, reply = turns[len(turns) // 2 * 2 - 2 :][:2]
    if not (said.beliefs and reply.beliefs):
        return {}, ""
    faults = {act.attribute: act.kind for act in reply.acts if act.attribute}
    moves = {name: value - said.beliefs.features.get(name, value) for name, value in reply.beliefs.features.items()}
    changes = {
        name: move for name, move in moves.items() if abs(move) > NOTICEABLE and name in {*faults, *mentioned(said)}
    }
    reasons = [
        f"The {name} {'could not be seen' if faults[name] == 'hidden' else 'did not match'}, so it counts for less."
        for name in changes
        if name in faults
    ]
    if worked := [name for name, move in changes.items() if name not in faults and move > 0]:
        reasons.append(f"Nothing was wrong with the {' or the '.join(worked)}: a point in favour.")
    if failed := [name for name, move in changes.items() if name not in faults and move < 0]:
        reasons.append(f"Saying the {' and the '.join(failed)} did less good than expected.")
    return changes, " ".join(reasons) or "That reply changed nothing."


def lessons(episode: Episode) -> list[str]:
    """What a speaker made of its partner over a game, addressed to that partner."""
    turns = [turn for played in episode.maps for turn in played.turns]
    first, last = turns[0].beliefs, turns[-1].beliefs
    openings = [mentioned(turn) for turn in turns if turn.acts[0].kind == "instruct" and turn.acts[0].landmarks]
    lines = []
    if first and last:
        moves = {name: value - first.features.get(name, value) for name, value in last.features.items()}
        worst, best = min(moves, key=moves.__getitem__), max(moves, key=moves.__getitem__)
        lines += [f"With you, {worst} works less well than it expected."] if moves[worst] < -0.05 else []
        lines += [f"With you, {best} works better than it expected."] if moves[best] > 0.05 else []
        lines = lines or ["You were much as it expected."]
    if third := len(openings) // 3:
        early, late = (sum("colour" in each for each in part) for part in (openings[:third], openings[-third:]))
        lines.append(f"The colour came up in {early} of the first {third} steps, and in {late} of the last {third}.")
    return lines
