"""A speaker's choices and changes of mind, in words. It reads only the record, so it serves any speaker."""

from collections.abc import Sequence

from ...game.acts import has_kind
from ...game.record import Episode, PlayedMap, TurnEvent
from ..annotation.mentions import Mention
from ..fitting.choices import ObservedChoice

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


def why_first(said: TurnEvent, mention: Mention, choice: ObservedChoice) -> str:
    left, ways, beliefs = choice["situation"]["left"], choice["ways"], said.beliefs
    features = sorted(mention.features)
    rivals = {0: "No rival is near", 1: "One rival is near"}.get(left[0], f"{left[0]} rivals are near")
    effect = "none" if left[ways] == left[0] else "some" if left[ways] else "it" if left[0] == 1 else "them all"
    words = f"{rivals}, and it says only the noun."
    if features:
        listed = f"the {' and '.join(features)}"
        words = f"{rivals}; saying {listed} rules {effect} out." if left[0] else f"{rivals}, but it adds {listed}."
    if beliefs and "colour" in beliefs.features and choice["situation"]["sayable"][1]:
        use = "risks" if "colour" in features else "leaves out"
        words += f" It {use} the colour, whose {beliefs.measure} it puts at {beliefs.features['colour']:.2f}."
    return words


def why(played: PlayedMap, index: int, step: Sequence[Mention], choice: ObservedChoice | None) -> str:
    """What an agent's turn does about the scene, or about the last reply."""
    said = played.turns[index]
    act, faults = said.acts[-1], {each.attribute for each in played.turns[index - 1].acts if each.attribute}
    cause = f"The {' and '.join(sorted(map(str, faults)))} did not work" if faults else "That was not enough"
    if act.kind == "instruct" and step:
        repeat = index and has_kind(played.turns[index - 1].acts, "again")
        return (
            "It was asked to repeat itself." if repeat else "" if choice is None else why_first(said, step[0], choice)
        )
    if act.kind == "add" and step and step[0].turn == index:
        return f"{cause}, so it adds the {' and '.join(sorted(set().union(*(each.features for each in step))))}."
    if act.kind == "retry":
        moved = said.meant and played.turns[index - 2].meant != said.meant
        move = "tries a nearby landmark" if moved else "describes it anew" if step else "gives a distance instead"
        return f"{cause}, so it {move}."
    return "Three tries have failed, so it moves on." if act.kind == "guess" else "It answers the question."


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
