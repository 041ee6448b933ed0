"""Each instruction and its answer: what the giver meant, what the follower took it for, and why it was put so."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from scipy.special import softmax

from ...agents.reference.meaning import Scene
from ...agents.reference.resolver import BERTH, FALLOFF
from ...game.acts import POINTS, has_kind
from ...game.arrays.geometry import resampled, to_points
from ...game.arrays.structs import Array
from ...game.english import name
from ...game.maps import Landmark, MapPair
from ...game.record import Candidate, PlayedMap, TurnEvent
from ..annotation.mentions import Mention, mentions_of
from ..fitting.choices import SURE_ENOUGH, choices_on
from .explain import why

SHOWN = 3  # candidates


@dataclass(frozen=True)
class Exchange:
    """An instruction and its reply. `meant` is on the giver's map, and the rest on the follower's."""

    meant: tuple[int, ...] = ()
    sure: float | None = None  # of what was meant, if that is inferred
    candidates: Sequence[Candidate] = ()
    took: tuple[int, ...] = ()
    recorded: bool = True  # the follower's side
    asked: bool = False
    mistaken: bool = False  # it drew past another landmark, and nobody knew
    why: str = ""


def counterparts(pair: MapPair) -> list[int | None]:
    """For each of the giver's landmarks, the follower's in the same place."""
    spots = [to_points([each.at for each in side]) for side in (pair.giver, pair.follower)]
    gaps = np.abs(spots[0][:, None] - spots[1])
    return [int(row.argmin()) if row.min() < pair.radius else None for row in gaps]


def called(landmarks: Sequence[Landmark], which: Sequence[int]) -> str:
    def one(landmark: Landmark) -> str:
        hidden = [key for key, value in landmark.attributes.items() if value is None and not landmark.look]
        return f"the {name(landmark.attributes)}" + (f" ({' and '.join(hidden)} hidden)" if hidden else "")

    return " and ".join(one(landmarks[i]) for i in which)


def infer_reading(
    scene: Scene, radius: float, step: list[Mention], pen: complex, reply: TurnEvent
) -> tuple[list[Candidate], tuple[int, ...]]:
    """Guess a person's candidates from the words and their pen, and what they took from their stroke."""
    fits = [scene.weigh(each.description) - np.abs(scene.spots - pen) / (FALLOFF * scene.spacing) for each in step]
    chances, took = softmax(fits[0]), list[int]()
    if reply.stroke:
        points = scene.spots + BERTH * radius * POINTS.get(step[0].act.side, 0)
        line = resampled(np.append(pen, to_points(reply.stroke)), 24)[8:]  # a step ends by its landmark
        for fit in fits:
            fit[took] = -np.inf
            took.append(int((fit / 4 - np.abs(points[:, None] - line).min(axis=1) / radius).argmax()))
    best = [i for i in np.argsort(-chances, stable=True)[:SHOWN].tolist() if chances[i] > 0.02]
    return [Candidate(landmarks=(i,), chance=float(chances[i])) for i in best], tuple(took)


def exchanges_of(played: PlayedMap, lines: Sequence[Array], explained: bool) -> list[Exchange]:
    """An exchange for each turn of the giver's. `lines` are the follower's after each turn."""
    pair, turns, twins = played.pair, played.turns, counterparts(played.pair)
    scene, found, step = Scene.of(pair.seen_by_follower, complex(*pair.size), pair.lexicon), [], list[Mention]()
    steps = [each for each in mentions_of(played) if not each.act.is_about_map]
    by_turn = {turn: list(group) for turn, group in groupby(steps, lambda each: each.turn)}
    rivals = {int(each["turn"]): each for each in choices_on(played, steps) if each["opens"]} if explained else {}
    for index in range(0, len(turns), 2):
        said, reply = turns[index], turns[index + 1] if index + 1 < len(turns) else None
        if index in by_turn:  # of several steps in a turn, the last
            step = [each for each in by_turn[index] if each.act is by_turn[index][-1].act]
        elif any(act.is_step for act in said.acts):
            step = []
        alone = len(by_turn.get(index, step)) == len(step)
        meant = said.meant if said.meant and alone else tuple(each.landmark for each in step if not each.unmatched)
        candidates, took = (reply.candidates or [], reply.took or ()) if reply else ([], ())
        if reply and reply.candidates is None and step:
            candidates, took = infer_reading(scene, pair.radius, step, lines[index][-1], reply)
        okay = bool(reply and has_kind(reply.acts, "okay"))
        known = all(each.sure >= SURE_ENOUGH for each in step)
        found.append(
            Exchange(
                meant,
                step[0].sure if step and step[0].source == "inferred" else None,
                candidates[:SHOWN],
                took,
                recorded=not reply or reply.candidates is not None,
                asked=bool(reply and not okay),
                mistaken=bool(okay and known and meant and took and not {twins[i] for i in meant} <= set(took)),
                why=why(played, index, step, rivals.get(index)) if explained else "",
            )
        )
        step = [] if okay else step
    return found
