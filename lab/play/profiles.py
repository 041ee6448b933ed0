"""What speakers have learned about a named player, kept from game to game."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import numpy as np
from filelock import FileLock
from pydantic import FiniteFloat

from ...agents.protocol import Memory, Speaker
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError, blaming, unknown
from ...game.files import data_folder, read_text, replace_file
from ...game.record import Beliefs, Entry

type Numbers = FiniteFloat | list[FiniteFloat]


class Knowledge(Entry):
    turns: int
    beliefs: Beliefs | None  # for people to read; the speaker goes by `memory`
    memory: dict[str, Numbers]


class Contents(Entry):
    format: Literal["maptask-profile/1"] = "maptask-profile/1"
    speakers: dict[str, Knowledge] = {}  # noqa: RUF012


def profile_names() -> list[str]:
    return sorted(path.stem for path in (data_folder() / "profiles").glob("*.json"))


def lasting_parts(speaker: Speaker, memory: Memory) -> dict[str, Array]:
    """Views of the numbers that are about the partner, by name. The memory is one game's."""
    parts: dict[str, Array] = {}
    for name in speaker.lasting:
        fields = memory[name].dtype.names
        parts |= {f"{name}.{field}": memory[name][field] for field in fields} if fields else {name: memory[name]}
    return parts


class Profile:
    def __init__(self, name: str) -> None:
        self.name = unicodedata.normalize("NFC", " ".join(name.lower().split()))
        if not re.fullmatch(r"\w[\w .'-]{0,59}", self.name):
            raise MapTaskError(f"a profile's name has up to 60 letters, digits, spaces and hyphens, not {name!r:.70}")
        self.path = data_folder() / "profiles" / f"{self.name}.json"

    def read(self) -> Contents:
        if not self.path.exists():
            return Contents()
        text = read_text(self.path, megabytes=20)
        with blaming(f"{self.path} is damaged (maptask profile --reset starts it afresh)"):
            return Contents.model_validate_json(text)

    def existing(self) -> Contents:
        if not self.path.exists():
            names = profile_names()
            raise unknown("profile", self.name, names) if names else MapTaskError("there are no profiles yet")
        return self.read()

    def reset(self) -> None:
        """Delete the profile, even if it is damaged."""
        if not self.path.exists():
            self.existing()
        self.path.unlink()


class Acquaintance:
    """What the speaker of one game knows of a player, kept in step with their profile. It fills in `memory`."""

    def __init__(self, profile: Profile, name: str, speaker: Speaker, memory: Memory) -> None:
        if not speaker.lasting:
            raise MapTaskError(f"{name} keeps nothing about a player, so a profile would do nothing")
        self.profile, self.name, self.speaker, self.memory, self.turns = profile, name, speaker, memory, -1
        self.catch_up(profile.read())

    def catch_up(self, contents: Contents) -> None:
        """Take over what is stored, unless this game was the last to store it."""
        known = contents.speakers.get(self.name)
        for key, part in lasting_parts(self.speaker, self.memory).items():
            if known and known.turns != self.turns and key in known.memory:
                if np.shape(known.memory[key]) != part.shape[1:]:
                    raise MapTaskError(f"{self.profile.path}: {key} is damaged; reset the profile to start again")
                part[0] = known.memory[key]
        self.turns = known.turns if known else 0

    @contextmanager
    def learning(self) -> Iterator[None]:
        """Within this, the speaker hears one reply. Games that share a profile take turns, so none undoes another's."""
        path = self.profile.path
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(".lock")):
            self.catch_up(contents := self.profile.read())
            yield
            self.turns += 1
            numbers = known.memory if (known := contents.speakers.get(self.name)) else {}
            numbers |= {key: part[0].tolist() for key, part in lasting_parts(self.speaker, self.memory).items()}
            beliefs = self.speaker.beliefs(self.memory, 0)
            summary = beliefs and beliefs.model_copy(update={"ink": None})
            contents.speakers[self.name] = Knowledge(turns=self.turns, beliefs=summary, memory=numbers)
            replace_file(path, contents.model_dump_json(indent=1).encode())
