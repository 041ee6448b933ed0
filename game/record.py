"""The record of an episode: a JSON Lines file, an event a line, that holds all that replay and analysis need."""

import os
from codecs import BOM_UTF8
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, model_validator
from pydantic_core import from_json

from .acts import Act, check_turn
from .arrays.turns import MAX_STROKE
from .errors import MapTaskError, blaming
from .files import check_size, free_name, sync_folder
from .lexicon import Attributes
from .maps import MapPair, Point
from .moves import Move
from .scoring import Count, Score
from .settings import Role, Seed, Settings

PERSON, TRANSCRIPT = "person", "transcript"  # in a header: one who played, and one whose words were written down
HUMAN = PERSON, TRANSCRIPT
VERSION, MEGABYTES = 2, 200
LINE_ENDS = b"\n", b"\r"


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
    block: Count
    practice: bool
    first_map: Count
    simulated: bool = False


class Header(Entry):
    format: Literal["maptask-record/1", "maptask-record/2"] = "maptask-record/2"
    started: datetime = Field(default_factory=lambda: datetime.now(UTC))
    speaker: str
    follower: str
    settings: Settings
    generated: bool  # False: the maps came from a file, and of the settings only `maps` applies
    seed: Seed
    episode: int
    remembered: bool = False  # the speaker started from a saved profile
    study: Enrolment | None = None

    @property
    def version(self) -> int:
        return int(self.format.partition("/")[2])

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a record's first line, and none of the rest."""
        with blaming(path):
            check_size(path, MEGABYTES)
            with path.open("rb") as file:
                [first, *_] = file.read(10_000).removeprefix(BOM_UTF8).lstrip().splitlines() or [b""]
            if b'"maptask-record/' not in first:
                raise MapTaskError("not a maptask record: its first line should give the format, in UTF-8")
            return cls.model_validate_json(first)


class MapEvent(Entry):
    event: Literal["map"] = "map"
    time: float  # seconds since the start
    map: MapPair


type Indices = tuple[Annotated[int, Field(ge=0)], ...]  # of landmarks, on one player's map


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
    words: int | None = Field(default=None, ge=1, le=2**14)  # what a giver's turn cost, if it could not be read
    stroke: list[Point] = Field(default=[], max_length=MAX_STROKE)
    kept: int | None = Field(
        default=None, ge=1, lt=2**31
    )  # the points of the line that stayed, if some were rubbed out
    meant: Indices | None = None  # by each description in the turn's instructions, where an agent or a click says so
    candidates: list[Candidate] | None = None  # that an agent follower weighed
    took: Indices | None = None  # and those that it drew past
    beliefs: Beliefs | None = None  # the speaker's, once this turn is over

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        check_turn(self.acts, self.role)
        return self

    @property
    def move(self) -> Move:
        return Move(self.acts, self.text, self.stroke, self.kept, self.words)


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


type Milestone = Literal["shown", "resume", "stopped"]


class MarkEvent(Entry):
    """A study's map came on the screen, its participant came back after a break, or a map was stopped early."""

    event: Milestone
    time: float


type Event = MapEvent | TurnEvent | ScoreEvent | NamingEvent | MarkEvent
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


@dataclass
class Recorder:
    """Appends events to a record, each whole or not at all. If `durable`, it is on the disk before `write` returns."""

    path: Path
    durable: bool = False

    @classmethod
    def create(cls, folder: Path, header: Header, stem: str | None = None) -> Self:
        """Start a new record. A person's is `durable`, and is named for its time unless it is part of a study."""
        study = header.study
        durable = PERSON in (header.speaker, header.follower) and not (study and study.simulated)
        named = f"{header.started.astimezone():%Y-%m-%d-%H%M%S}" if durable else f"episode-{header.episode:05}"
        stem = stem or (f"block-{study.block}" if study else named)
        folders = [folder, *(each.parent for each in (folder, *folder.parents) if not each.exists())]
        folder.mkdir(parents=True, exist_ok=True)
        while True:
            recorder = cls(free_name(folder / f"{stem}.jsonl"), durable)
            with suppress(FileExistsError):  # another process was quicker
                recorder.path.touch(exist_ok=False)
                recorder.write(header)
                if durable:  # the file's name, and those of any new folders, are kept apart from its content
                    for each in folders:
                        sync_folder(each)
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


def whole_lines(path: Path) -> list[bytes]:
    """A file's lines with their ends, less a last one that a crash cut short, perhaps in mid-character."""
    with blaming(path):
        check_size(path, MEGABYTES)
    lines = path.read_bytes().splitlines(keepends=True)
    if lines and not lines[-1].endswith(LINE_ENDS):
        try:
            from_json(lines[-1].rstrip(b"\0"))  # a power cut can leave zeros
        except ValueError as error:
            return lines[:-1] if "EOF while parsing" in str(error) else lines
        lines[-1] = lines[-1].rstrip(b"\0")
    return lines


def mend_ending(path: Path) -> bytes:
    """Make a record end with a whole line, so that more can follow. Returns what it then holds."""
    content = b"".join(whole_lines(path))
    with path.open("ab") as file:
        file.truncate(len(content))
        file.write(b"\n" if content and not content.endswith(LINE_ENDS) else b"")
    return content


def score_lines(path: Path) -> list[bytes]:
    return [line for line in whole_lines(path) if line.startswith(b'{"event":"score"')]


def skim_scores(path: Path) -> list[Score]:
    """A record's scores. Nothing else is parsed, as there may be thousands of records."""
    return [ScoreEvent.model_validate_json(line).score for line in score_lines(path)]


@dataclass
class PlayedMap:
    pair: MapPair
    turns: list[TurnEvent] = field(default_factory=list)
    score: Score | None = None  # None: the record ends before this map does
    namings: list[NamingEvent] = field(default_factory=list)
    resumed: set[int] = field(default_factory=set)  # the turns that came first after a break
    began: float = 0.0
    stopped: bool = False  # before STOP was reached, and scored as it stood
    version: int = VERSION  # of its record


@dataclass
class Episode:
    """A record, read back or still growing."""

    header: Header
    maps: list[PlayedMap] = field(default_factory=list)
    time: float = 0.0  # of the last event

    def add(self, event: Event) -> None:
        current = self.maps[-1] if self.maps and self.maps[-1].score is None else None
        if isinstance(event, MapEvent) and not current:
            self.maps.append(PlayedMap(event.map, began=event.time, version=self.header.version))
        elif event.event == "shown" and current and not current.turns:
            current.began = event.time
        elif event.event == "resume" and self.maps:
            self.maps[-1].resumed.add(len(self.maps[-1].turns))
        elif event.event == "stopped" and current:
            current.stopped = True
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
        """Read a record. A last line that a crash cut short is left out, and damage elsewhere is an error."""
        episode = cls(Header.load(Path(path)))
        numbered = enumerate(whole_lines(Path(path)), 1)
        lines = [(number, line) for number, line in numbered if line.decode("utf-8-sig", "replace").strip()]
        for number, line in lines[1:]:
            with blaming(f"{path}, line {number}"):
                episode.add(EVENT.validate_json(line))
        if not episode.maps:
            raise MapTaskError(f"{path}: the record ends before its first map")
        return episode
