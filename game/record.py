"""The record of an episode: a JSON Lines file, an event a line, that holds all that replay and analysis need."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from .acts import Act, Role, check_turn
from .errors import MapTaskError, blaming
from .files import read_text, vacant
from .maps import MapPair, Point
from .scoring import Score
from .settings import Seed, Settings
from .turns import MAX_STROKE

MEGABYTES = 200


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Beliefs(Entry):
    """What a speaker thinks of each feature: a number from about 0 (useless) to 1, and what that number measures."""

    measure: str
    features: dict[str, float]
    ink: list[list[float]] | None = None  # the chance of ink, on an even grid over the page, from the top row down

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if self.ink is not None and not (len({len(row) for row in self.ink}) == 1 and self.ink[0]):
            raise MapTaskError("the rows of ink must all be as long")
        return self


class Header(Entry):
    format: Literal["maptask-record/1"] = "maptask-record/1"
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    speaker: str
    follower: str
    settings: Settings
    generated: bool  # False: the maps came from a file, and of the settings only `maps` applies
    seed: Seed
    episode: int
    remembered: bool = False  # the speaker started from a saved profile


class MapEvent(Entry):
    event: Literal["map"] = "map"
    time: float  # seconds since the start
    map: MapPair


class TurnEvent(Entry):
    event: Literal["turn"] = "turn"
    time: float
    role: Role
    acts: list[Act]
    text: str
    stroke: list[Point] = Field(default=[], max_length=MAX_STROKE)
    # The giver's landmarks that the turn's first instruction is about, where an agent or a click has said so.
    meant: list[Annotated[int, Field(ge=0)]] | None = Field(default=None, max_length=2)
    beliefs: Beliefs | None = None  # the speaker's, once this turn is over

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        check_turn(self.acts, self.role)
        return self


class ScoreEvent(Entry):
    event: Literal["score"] = "score"
    time: float
    score: Score


Event: TypeAlias = MapEvent | TurnEvent | ScoreEvent
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


class Recorder:
    """Writes a new file in `folder`. Each event reaches the system whole before `write` returns."""

    def __init__(self, folder: Path, header: Header, stem: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            self.path = vacant(folder / f"{stem}.jsonl")
            with suppress(FileExistsError):  # another process was quicker
                self.path.touch(exist_ok=False)
                break
        self.write(header)

    def write(self, event: Header | Event) -> None:
        # Acts are mostly empty fields, and a turn's defaults say nothing; the tags must stay.
        text = event.model_dump_json(exclude_none=isinstance(event, TurnEvent))
        with self.path.open("a", encoding="utf-8", newline="\n") as file:
            file.write(text + "\n")
            if isinstance(event, ScoreEvent):
                file.flush()
                os.fsync(file.fileno())


@dataclass
class PlayedMap:
    pair: MapPair
    turns: list[TurnEvent] = field(default_factory=list)
    score: Score | None = None  # None: the game stopped before this map's end


@dataclass
class Episode:
    """A record, read back or still growing."""

    header: Header
    maps: list[PlayedMap] = field(default_factory=list)

    def add(self, event: Event) -> None:
        current = self.maps[-1] if self.maps and self.maps[-1].score is None else None
        if isinstance(event, MapEvent) and not current:
            self.maps.append(PlayedMap(event.map))
        elif isinstance(event, ScoreEvent) and current:
            current.score = event.score
        elif isinstance(event, TurnEvent) and current and (event.role == "giver") == (len(current.turns) % 2 == 0):
            if max(event.meant or [0]) >= len(current.pair.giver):
                raise MapTaskError("`meant` is not one of the giver's landmarks")
            current.turns.append(event)
        else:
            raise MapTaskError(f"this {event.event} is out of order: a line is missing or repeated")

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """A last line that a crash cut short is left out. Damage anywhere else is an error."""
        text = read_text(Path(path), MEGABYTES)
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        if not lines or '"maptask-record/' not in lines[0][1]:
            raise MapTaskError(f"{path}: not a maptask record: its first line should give the format")
        with blaming(f"{path}, line {lines[0][0]}"):
            episode = cls(Header.model_validate_json(lines[0][1]))
        for number, line in lines[1:]:
            try:
                with blaming(f"{path}, line {number}"):
                    episode.add(EVENT.validate_json(line))
            except MapTaskError as error:
                if not (number == text.count("\n") + 1 and "EOF while parsing" in str(error)):
                    raise
        if not episode.maps:
            raise MapTaskError(f"{path}: the record ends before its first map")
        return episode
