"""A study's folder: its design, and a folder of records for each participant. Several stations may share it.

The records are the only state. Where a participant has got to is read from them, so nothing can fall out of step.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from ...agents.policies.policy import FILE
from ...agents.registry import LEARN
from ...game.errors import MapTaskError, unknown
from ...game.files import replace_file, sync_folder
from ...game.record import PERSON, Enrolment, Episode, Header, mend_ending, score_lines
from ..play.players import seat
from ..play.session import Session
from .design import TEMPLATE, Block, Design

DESIGN, DRY = "design.toml", ".simulated"


def readable(paths: list[Path]) -> Iterator[Header]:
    """The headers that can be read. A record cut off at its start is dealt with when its participant resumes."""
    for path in paths:
        with suppress(MapTaskError):
            yield Header.load(path)


class Study:
    """A study's folder. A new one keeps a copy of the `design`, so that every participant gets the same."""

    def __init__(self, folder: Path | str, design: Path | str | None = None, simulated: bool = False) -> None:
        folder, design = Path(folder), Path(design) if design else None
        self.folder, self.simulated, kept = folder, simulated, folder / DESIGN
        if (folder / DRY).exists() and not simulated:
            raise MapTaskError(f"{folder} holds a dry run: give people a folder of their own")
        self.design = Design.load(design or (kept if kept.exists() else TEMPLATE))
        seat(self.design.speaker, self.design.follower)  # a wrong name should leave no folder behind
        if simulated:
            seat(self.design.simulated_speaker, self.design.simulated_follower)
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            if not (kept.exists() or design) and self.pseudonyms():
                raise MapTaskError(f"{folder} has participants but has lost {DESIGN}: give their design with --design")
            settled = kept.exists() and (self.pseudonyms() or kept.read_bytes() != TEMPLATE.read_bytes())
            if settled and Design.load(kept) != self.design:
                raise MapTaskError(f"{folder} already has another design: leave out --design, or name a new folder")
            self.check_records()
            self.check_partners()
            if not settled:
                replace_file(kept, (design or TEMPLATE).read_bytes())
            if simulated:
                (folder / DRY).touch()

    def check_records(self) -> None:
        """Refuse an edited design that would not give the first two participants what they were given."""
        for name in self.pseudonyms()[:2]:
            blocks = self.design.blocks(int(name[1:]) - 1)
            planned = [(self.design.seed, each.settings, each.role, each.practice, each.first_map) for each in blocks]
            for header in readable(sorted((self.folder / name).glob("block-*.jsonl"))):
                place = header.study
                if place and (header.seed, header.settings, place.role, place.practice, place.first_map) not in planned:
                    raise MapTaskError(f"{name} had other maps or roles: the design has changed, so put it back")

    def check_partners(self) -> None:
        """Refuse a partner's style file or weights that have changed since the first participant."""
        paths = (Path(name.removesuffix(LEARN)) for name in (self.design.speaker, self.design.follower))
        files = [each for path in paths for each in (path, path / FILE) if each.is_file()]
        digest, kept = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest(), self.folder / ".partners"
        if not (self.pseudonyms() and kept.exists()):
            replace_file(kept, digest.encode())
        elif kept.read_bytes() != digest.encode():
            changed = " or ".join(map(str, files)) or "a partner"
            raise MapTaskError(f"{changed} has changed since this study began: put it back")

    def pseudonyms(self) -> list[str]:
        return sorted(path.name for path in self.folder.iterdir() if re.fullmatch("P[0-9]{3,}", path.name))

    def enrol(self) -> Participant:
        """Add a participant, with the lowest number that is free."""
        with FileLock(self.folder / ".lock"):
            taken = set(self.pseudonyms())
            name = next(name for i in range(len(taken) + 1) if (name := f"P{i + 1:03}") not in taken)
            (self.folder / name).mkdir()
            sync_folder(self.folder)
            return Participant(self, name)

    def find(self, name: str) -> Participant:
        if (name := name.strip().upper()) not in self.pseudonyms():
            names = self.pseudonyms()
            raise unknown("participant", name, names) if names else MapTaskError(f"{self.folder} has no participants")
        return Participant(self, name)

    def maps_done(self, name: str) -> int:
        """How many maps a participant has finished, practice included. It only skims the records."""
        return sum(len(score_lines(path)) for path in (self.folder / name).glob("*.jsonl"))

    def unfinished(self) -> dict[str, int]:
        """The maps done by each participant who has more to do, and is not at a station now."""
        found = {}
        for name in self.pseudonyms():
            if (done := self.maps_done(name)) < self.design.all_maps:
                with suppress(Timeout), FileLock(self.folder / name / ".lock", blocking=False):
                    found[name] = done
        return found


class Participant:
    """One person's records, locked so that no other station can take them up until they `leave`."""

    def __init__(self, study: Study, name: str) -> None:
        self.study, self.name, self.folder, self.number = study, name, study.folder / name, int(name[1:]) - 1
        self.blocks, self.lock = study.design.blocks(self.number), FileLock(self.folder / ".lock", blocking=False)
        try:
            self.lock.acquire()
        except Timeout:
            raise MapTaskError(f"{name} is at another station now: close the study there first") from None

    def leave(self) -> None:
        self.lock.release()

    def path(self, index: int) -> Path:
        return self.folder / f"block-{index + 1}.jsonl"

    def sessions(self) -> Iterator[tuple[Block, Session]]:
        """Each block that they have yet to finish, with its session at the very turn where it stopped."""
        for index, block in enumerate(self.blocks):
            path = self.path(index)
            if path.exists() and b'"event"' not in mend_ending(path):
                path.unlink()  # it stopped before its first map was written
            episode = Episode.load(path) if path.exists() else None
            if not episode or sum(played.score is not None for played in episode.maps) < len(block.maps):
                session = self.open(index, episode)
                if not session.finished:  # as it is if only its last score was missing
                    yield block, session

    def open(self, index: int, episode: Episode | None = None) -> Session:
        design, block = self.study.design, self.blocks[index]
        players = (PERSON, design.follower) if block.role == "giver" else (design.speaker, PERSON)
        enrolment = Enrolment(
            participant=self.name,
            role=block.role,
            block=index + 1,
            practice=block.practice,
            first_map=block.first_map,
            simulated=self.study.simulated,
        )
        number = 100 * self.number + index
        played = [each.pair for each in episode.maps] if episode else []
        pairs, folder = played + block.pairs()[len(played) :], None if episode else self.folder
        session = Session(*players, block.settings, design.seed, number, pairs, folder, study=enrolment)
        if episode:
            session.resume(self.path(index), episode)
        return session
