"""The record of an episode: a JSON Lines file, an event a line, that holds all that replay and analysis need."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator

from .acts import Act, check_turn
from .errors import MapTaskError, blaming
from .files import check_size, read_text, vacant
from .lexicon import Attributes
from .maps import MapPair, Point
from .scoring import Score
from .settings import Role, Seed, Settings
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


class Enrolment(Entry):
    """A record's place in a study. `role` is the participant's, and `first_map` counts from 1."""

    participant: str
    role: Role
    block: int
    practice: bool
    first_map: int
    simulated: bool = False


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
    study: Enrolment | None = None

    @classmethod
    def load(cls, path: Path) -> Self:
        """Without reading the rest of the record."""
        with blaming(path):
            check_size(path, MEGABYTES)
            with path.open(encoding="utf-8-sig") as file:
                start = file.read(10_000).lstrip()
            if '"maptask-record/' not in start.partition("\n")[0]:
                raise MapTaskError("not a maptask record: its first line should give the format")
            return cls.model_validate_json(start.partition("\n")[0])


class MapEvent(Entry):
    event: Literal["map"] = "map"
    time: float  # seconds since the start
    map: MapPair


Indices: TypeAlias = tuple[Annotated[int, Field(ge=0)], ...]  # of landmarks, on one player's map


class Candidate(Entry):
    """A landmark that an instruction could mean, or a pair."""

    landmarks: Indices = Field(min_length=1, max_length=2)
    chance: float


class TurnEvent(Entry):
    event: Literal["turn"] = "turn"
    time: float
    role: Role
    acts: list[Act]
    text: str
    stroke: list[Point] = Field(default=[], max_length=MAX_STROKE)
    meant: Indices | None = None  # by each description in the turn's instructions, where an agent or a click says so
    candidates: list[Candidate] | None = None  # that an agent follower weighed
    took: Indices | None = None  # and those that it drew past
    beliefs: Beliefs | None = None  # the speaker's, once this turn is over

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        check_turn(self.acts, self.role)
        return self


class ScoreEvent(Entry):
    event: Literal["score"] = "score"
    time: float
    score: Score


class NamingEvent(Entry):
    """One try at naming a picture, before a map of a study."""

    event: Literal["naming"] = "naming"
    time: float
    shown: Attributes
    text: str
    right: bool


class MarkEvent(Entry):
    """In a study: the map came on the screen, or the participant came back after a break."""

    event: Literal["shown", "resume"]
    time: float


Event: TypeAlias = MapEvent | TurnEvent | ScoreEvent | NamingEvent | MarkEvent
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


@dataclass
class Recorder:
    """Each event is in the file, whole or not at all, before `write` returns. If `durable`, it is on the disk too."""

    path: Path
    durable: bool = False

    @classmethod
    def create(cls, folder: Path, header: Header, stem: str, durable: bool = False) -> Self:
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            recorder = cls(vacant(folder / f"{stem}.jsonl"), durable)
            with suppress(FileExistsError):  # another process was quicker
                recorder.path.touch(exist_ok=False)
                recorder.write(header)
                return recorder

    def write(self, event: Header | Event) -> None:
        # Acts are mostly empty fields, and a turn's defaults say nothing; the tags must stay.
        line = event.model_dump_json(exclude_none=isinstance(event, TurnEvent)) + "\n"
        size = self.path.stat().st_size
        try:
            with self.path.open("ab") as file:
                file.write(line.encode())
                file.flush()
                if self.durable or isinstance(event, ScoreEvent):
                    os.fsync(file.fileno())
        except OSError as error:
            os.truncate(self.path, size)
            cure = "All before this turn is safe: make room, then go on"
            raise MapTaskError(f"cannot write to {self.path}: {error.strerror}. {cure}") from None


def drop_torn_line(path: Path) -> int:
    """Cut off what a crash left of a last line, so that more can follow. Returns the number of whole lines."""
    content = path.read_bytes()
    os.truncate(path, content.rfind(b"\n") + 1)
    return content.count(b"\n")


@dataclass
class PlayedMap:
    pair: MapPair
    turns: list[TurnEvent] = field(default_factory=list)
    score: Score | None = None  # None: the game stopped before this map's end
    namings: list[NamingEvent] = field(default_factory=list)
    resumed: set[int] = field(default_factory=set)  # the turns that came first after a break
    began: float = 0.0


@dataclass
class Episode:
    """A record, read back or still growing."""

    header: Header
    maps: list[PlayedMap] = field(default_factory=list)
    time: float = 0.0  # of the last event

    def add(self, event: Event) -> None:
        current = self.maps[-1] if self.maps and self.maps[-1].score is None else None
        if isinstance(event, MapEvent) and not current:
            self.maps.append(PlayedMap(event.map, began=event.time))
        elif event.event == "shown" and current and not current.turns:
            current.began = event.time
        elif event.event == "resume" and self.maps:
            self.maps[-1].resumed.add(len(self.maps[-1].turns))
        elif isinstance(event, NamingEvent) and current and not current.turns:
            current.namings.append(event)
        elif isinstance(event, ScoreEvent) and current:
            current.score = event.score
        elif isinstance(event, TurnEvent) and current and (event.role == "giver") == (len(current.turns) % 2 == 0):
            heard = [*(event.took or ()), *(i for each in event.candidates or () for i in each.landmarks)]
            if max(event.meant or [0]) >= len(current.pair.giver) or max(heard or [0]) >= len(current.pair.follower):
                raise MapTaskError("this turn is about a landmark that is not on the map")
            current.turns.append(event)
        else:
            raise MapTaskError(f"this {event.event} is out of order: a line is missing or repeated")
        self.time = event.time

    @classmethod
    def load(cls, path: Path | str) -> Self:
        """A last line that a crash cut short is left out. Damage anywhere else is an error."""
        text = read_text(Path(path), MEGABYTES)
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        episode = cls(Header.load(Path(path)))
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
