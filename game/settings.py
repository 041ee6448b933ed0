"""What a user chooses about the maps of an episode."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from .errors import MapTaskError, unknown
from .lexicon import CATEGORIES, respell

type Role = Literal["giver", "follower"]
ROLES: tuple[Role, Role] = "giver", "follower"
World = Literal["imap", "clean", "varied", "patchy", "wildlife"]
type Size = Literal["short", "full"]
type Maps = Annotated[int, Field(ge=1, le=1000)]
type Seed = Annotated[int, Field(ge=0, lt=2**63)]


def read_word(typed: object) -> object:
    """A setting's value, in any letter case."""
    return respell(typed) if isinstance(typed, str) else typed


class Settings(BaseModel):
    """How maps are generated.

    Attributes
    ----------
    world
        How the follower's map differs: as in iMAP, not at all, or at rates drawn for each episode. In patchy,
        neighbours tend to be alike, and thick blots hide the critical feature. In wildlife, all are birds whose
        names only the giver knows.
    size
        About 12 legs, or at least 33.
    maps
        Maps in an episode.
    category
        The main category of every map: bugs, trees, fish, cars, birds, buildings, aliens or signs.
        Left out, it changes from map to map.
    animate
        Only animate categories, or only inanimate ones.
    mixed
        Patches of other categories, or one category alone. Left out, it is drawn for each map.
    orderly
        Ink over one stretch of the route, or over several. Left out, it is drawn for each map.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    world: World = "imap"
    size: Size = "full"
    maps: Maps = 8
    category: str | None = None
    animate: bool | None = None
    mixed: bool | None = None
    orderly: bool | None = None

    read_words = field_validator("world", "size", "category", "role", mode="before", check_fields=False)(read_word)

    @model_validator(mode="after")
    def makes_sense(self) -> Self:
        if self.category is not None and self.category not in CATEGORIES:
            raise unknown("category", self.category, CATEGORIES)
        if self.category is not None and self.animate is not None:
            raise MapTaskError("category already decides animacy: give category or animate, not both")
        if self.world == "clean" and self.orderly is not None:
            raise MapTaskError("the clean world has no ink: leave out orderly")
        for factor in ("category", "animate", "mixed", "orderly") if self.world == "wildlife" else ():
            if getattr(self, factor) is not None:
                raise MapTaskError(f"wildlife has only birds, and no ink: leave out {factor}")
        return self

    @property
    def categories(self) -> list[str]:
        """The categories that can be a map's main one."""
        if self.category is not None or self.world == "wildlife":
            return [self.category or "birds"]
        return [name for name, entry in CATEGORIES.items() if self.animate in (None, entry["animate"])]
