"""Drawing routes from written dialogues, measuring them, and making records of them to replay."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import ConfigDict, Field, model_validator

from ...agents.dialogue.habits import Habits
from ...agents.dialogue.manager import DialogueManager
from ...agents.dialogue.overhearer.priors import Priors
from ...agents.dialogue.overhearer.sightings import Sighting
from ...agents.dialogue.overhearer.trace import check_length, gather_clues, trace
from ...agents.reference.meaning import Scene
from ...game.acts import Act
from ...game.arrays.geometry import to_pairs, to_points
from ...game.arrays.structs import LARGE, Array
from ...game.arrays.turns import MAX_ACTS
from ...game.maps import Extent, Landmark, MapPair, Part, Point, Polygon, check_on_page, fit_radius
from ...game.moves import read_stroke, unread_words
from ...game.parser import parse, read_clues
from ...game.record import TRANSCRIPT, Event, Header, MapEvent, PlayedMap, Recorder, ScoreEvent, TurnEvent
from ...game.rules import TURNS_PER_LEG
from ...game.settings import Settings
from ...game.transcript import Transcript
from ..play.replay import replay
from ..support.progress import silent

type Points = list[tuple[int, complex]]  # each with the turn that led to it


class FollowersMap(Part):
    """Only the parts of a map file that the follower has."""

    model_config = ConfigDict(extra="ignore")

    size: tuple[Extent, Extent]
    start: Point
    follower: list[Landmark] = Field(min_length=1, max_length=LARGE.landmarks)
    ink: list[Polygon] = Field(default=[], max_length=1000)
    radius: float = Field(default=0, ge=0, le=50)

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        check_on_page([self.start, *(each.at for each in self.follower)], self.size)
        return self

    def trace(self, clues: list[Sighting], priors: Priors) -> Points:
        return trace(clues, complex(*self.size), complex(*self.start), self.follower, priors)

    def follow(self, dialogue: Transcript, warn: Callable[[str], object] = silent) -> Points:
        """Among named landmarks, a talk between two is overheard as a whole. Otherwise the game's follower takes it."""
        if not (all(each.named for each in self.follower) and any(role == "follower" for role, _ in dialogue)):
            return self.take_directions(dialogue)
        clues = gather_clues(dialogue, self.follower)
        if not {clue.name for clue in clues} & {each.attributes["category"] for each in self.follower}:
            warn("it names none of the map's landmarks, so its line has only headings to go by")
        return self.trace(clues, Priors())

    def take_directions(self, dialogue: Transcript) -> Points:
        """The line that `interpreter` is left with after the giver's turns, with none of its own questions answered."""
        pair, turns = self.as_pair(), list[int]()
        scene = Scene.of(pair.seen_by_follower, complex(*self.size), pair.lexicon)
        manager = DialogueManager(scene, complex(*self.start), pair.radius, Habits())
        for turn, (role, text) in enumerate(dialogue):
            if role == "giver":
                manager.reply(read_clues(text, pair.lexicon))
                check_length(len(manager.tracker.steps))
                turns = (turns + [turn] * len(manager.tracker.belief))[: len(manager.tracker.belief)]
        causes = [turns[place.stage] for place, cells in manager.tracker.route() for _ in cells]
        points = manager.tracker.best_line()[1:].tolist() if causes else []
        return [(causes[i * len(causes) // len(points)], at) for i, at in enumerate(points)]

    def line(self, points: Points) -> Array:
        return np.array([complex(*self.start), *(at for _, at in points)]).round(2)

    def as_pair(self) -> MapPair:
        """A map pair with just enough in it to draw the follower's page."""
        radius = self.radius or fit_radius(to_points([each.at for each in self.follower]))
        parts: dict[str, Any] = dict(self) | {"giver": [], "radius": radius}
        return MapPair.model_construct(**parts)


def write_record(pair: MapPair, dialogue: Transcript, points: Points, folder: Path, stem: str) -> Path:
    """Record people's words with our line. Lines are joined into alternating turns, as many as the rules allow."""
    starts = [i for i, (role, _) in enumerate(dialogue) if i == 0 or (role == "giver" != dialogue[i - 1][0])]
    starts = starts[:: -(-len(starts) // (TURNS_PER_LEG * len(pair.legs) - 1))]
    played, waiting = PlayedMap(pair), list(points)
    for first, end in zip(starts, [*starts[1:], len(dialogue)], strict=True):
        last, stroke = end == len(dialogue), []
        while waiting and (last or waiting[0][0] < end):
            stroke += to_pairs(np.round([waiting.pop(0)[1]], 2))
        said = {role: [text for who, text in dialogue[first:end] if who == role] for role in ("giver", "follower")}
        acts = [act for text in said["giver"] for act in parse(text, pair.lexicon, "giver", typed=False)]
        acts = [act.model_copy(update={"stop": False}) for act in acts if act.kind != "finish"][: MAX_ACTS - 1]
        acts += [Act(kind="finish", stop=True)] if last else [] if acts else [Act(kind="unclear")]
        turns: list[dict[str, Any]] = [
            {"role": "giver", "acts": acts},
            {
                "role": "follower",
                "acts": [Act(kind="okay" if stroke or last else "yes")],
                "stroke": read_stroke(stroke, pair.size),
            },
        ]
        turns[0]["words"] = unread_words(acts, " ".join(said["giver"]))
        played.turns += [TurnEvent(time=0, text=" / ".join(said[each["role"]]), **each) for each in turns]
    header = Header(
        speaker=TRANSCRIPT, follower="overhearer", settings=Settings(maps=1), generated=False, seed=0, episode=0
    )
    score, recorder = replay(played).score, Recorder.create(folder, header, stem)
    events: list[Event] = [MapEvent(time=0, map=pair), *played.turns]
    for event in events + ([ScoreEvent(time=0, score=score)] if score else []):
        recorder.write(event)
    return recorder.path
