"""What a study does, and which maps each participant gets in which role. `design.toml` explains the settings."""

import tomllib
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ...game.errors import MapTaskError, blaming
from ...game.games import generate_pair
from ...game.lexicon import CATEGORIES
from ...game.maps import MapPair
from ...game.record import PERSON
from ...game.settings import ROLES, Role, Seed, Settings, Size, read_word
from ..support.toml import read_toml

TEMPLATE = Path(__file__).with_name("design.toml")
CONDITIONS = list(product((True, False), repeat=3))  # animate, mixed and orderly
WILLIAMS = 0, 1, 7, 2, 6, 3, 5, 4  # shifted by each of 0 to 7, every condition follows every other once

Word = BeforeValidator(read_word)
Text = Annotated[str, Field(min_length=1, max_length=1200)]


@dataclass(frozen=True)
class Block:
    """Maps in a row in one role, which make one record. Each is given by its settings and its seed."""

    role: Role
    practice: bool
    first_map: int
    maps: tuple[tuple[Settings, int], ...]

    @property
    def settings(self) -> Settings:
        """The settings that all its maps share."""
        return Settings(world=self.maps[0][0].world, size=self.maps[0][0].size, maps=len(self.maps))

    def pairs(self) -> list[MapPair]:
        return [item(*each) for each in self.maps]


@lru_cache(maxsize=64)
def item(settings: Settings, seed: int) -> MapPair:
    """A map pair of the study. Each category has a route of its own, which is the same in every condition."""
    return generate_pair(settings, seed, list(CATEGORIES).index(str(settings.category)))


class Design(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    speaker: str
    follower: str
    maps: int = Field(ge=1, le=64)
    world: Annotated[Literal["imap", "clean", "varied", "patchy"], Word]  # wildlife has no conditions to balance
    size: Annotated[Size, Word]
    seed: Seed = Field(lt=2**62)
    first_role: Annotated[Literal["giver", "follower", "alternate"], Word]
    swap_after: int = Field(ge=0)
    practice: int = Field(ge=0, le=8)
    naming: int = Field(ge=0, le=8)
    panels: bool
    reveal: bool
    ask_meant: bool
    simulated_speaker: str
    simulated_follower: str
    consent: Text
    instructions: Text
    giver_text: Text
    follower_text: Text
    thanks: Text

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        for seat in ("speaker", "follower", "simulated_speaker", "simulated_follower"):
            if getattr(self, seat) == PERSON:
                raise MapTaskError(f"{seat} has to be an agent, and {PERSON!r} is none")
        if self.swap_after >= self.maps:
            raise MapTaskError(f"swap_after is {self.swap_after}, with only {self.maps} maps: lower it, or set it to 0")
        if self.ask_meant and self.first_role == "follower" and not self.swap_after:
            raise MapTaskError("ask_meant would do nothing, as participants never give")
        return self

    @classmethod
    def load(cls, path: Path = TEMPLATE) -> Self:
        given = read_toml(path, cls.model_fields)
        with blaming(path):
            return cls.model_validate(tomllib.loads(TEMPLATE.read_text("utf-8")) | given)

    @property
    def all_maps(self) -> int:
        return self.practice + self.maps

    def map_for(self, number: int, position: int) -> tuple[Settings, int]:
        """The settings and seed of a participant's map. Participants go in twos, so each order is met in both roles."""
        row, round_ = number // 2 if self.first_role == "alternate" else number, position // len(CONDITIONS)
        cell = (WILLIAMS[position % len(CONDITIONS)] + row) % len(CONDITIONS)
        animate, mixed, orderly = CONDITIONS[cell]
        kin = Settings(animate=animate).categories
        category = kin[(cell + row // 2 + row // len(CONDITIONS)) % len(kin)]
        inked = None if self.world == "clean" else orderly
        settings = Settings(world=self.world, size=self.size, maps=1, category=category, mixed=mixed, orderly=inked)
        return settings, self.seed + round_

    def blocks(self, number: int) -> list[Block]:
        """The blocks of the participant with that number, from 0."""
        first = number % 2 if self.first_role == "alternate" else ROLES.index(self.first_role)
        roles = (ROLES[first], ROLES[1 - first])[: 1 + bool(self.swap_after)]
        easy = [Settings(world="clean", size="short", maps=1, category=name, mixed=True) for name in CATEGORIES]
        blocks = [  # the last is in the role that comes next
            Block(roles[(self.practice - 1 - i) % len(roles)], True, i + 1, ((easy[5 * i % 8], self.seed + 1000),))
            for i in range(self.practice)
        ]
        ends = [self.swap_after, self.maps] if self.swap_after else [self.maps]
        for role, start, end in zip(roles, [0, *ends], ends, strict=False):
            blocks.append(Block(role, False, start + 1, tuple(self.map_for(number, i) for i in range(start, end))))
        return blocks
