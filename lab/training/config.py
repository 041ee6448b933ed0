"""Everything that decides a training run."""

from typing import Annotated, Self

import tomli_w
from pydantic import BeforeValidator, Field, model_validator

from ...envs.options import DEFAULT_PARTNER
from ...game.errors import MapTaskError
from ...game.settings import Maps, Role, Seed, Settings

type Names = Annotated[tuple[str, ...], BeforeValidator(lambda names: [names] if isinstance(names, str) else names)]


class TrainingOptions(Settings):
    """Settings for PPO, and for the maps that it trains on.

    Attributes
    ----------
    role
        The role to learn.
    maps
        Maps in an episode. Short episodes bring many partners, so the learner has to keep finding out what works.
    follower
        Whom a giver trains with; several share the games equally. Left out: standard.
    speaker
        Whom a follower trains with. Left out: utility.
    steps
        Turns to train for, rounded up to whole updates.
    seed
        The same seed gives the same weights.
    envs
        Games played at once.
    horizon
        Turns of each game between updates.
    batch
        Turns in a minibatch.
    epochs
        Passes over each update's turns.
    learning_rate
        Adam's step size at the start; it falls to zero by the end.
    gamma
        Discount for each leg.
    gae_lambda
        How far advantages look ahead before they trust the value function.
    entropy
        Weight of the bonus for exploring.
    shaping
        What the learner is charged, and later refunded, for each unit by which the pen is astray.
    hidden
        Widths of the hidden layers.
    checkpoints
        How many times to evaluate and save along the way.
    device
        A torch device, such as cpu or cuda.
    """

    role: Role = "giver"
    maps: Maps = 3
    follower: Names = ()
    speaker: Names = ()
    steps: int = Field(default=8_000_000, ge=1, le=10**11)
    seed: Seed = 0
    envs: int = Field(default=1024, ge=1, le=100_000)
    horizon: int = Field(default=32, ge=2, le=4096)
    batch: int = Field(default=4096, ge=2)
    epochs: int = Field(default=2, ge=1, le=100)
    learning_rate: float = Field(default=3e-3, gt=0, allow_inf_nan=False)
    gamma: float = Field(default=0.9, ge=0, le=1)
    gae_lambda: float = Field(default=0.6, ge=0, le=1)
    entropy: float = Field(default=0.02, ge=0, allow_inf_nan=False)
    shaping: float = Field(default=0.15, ge=0, allow_inf_nan=False)
    hidden: tuple[Annotated[int, Field(ge=1, le=2048)], ...] = Field(default=(64, 64), max_length=8)
    checkpoints: int = Field(default=20, ge=1, le=10_000)
    device: str = "cpu"


class RunConfig(TrainingOptions):
    """Training options that have been checked to fit together."""

    @model_validator(mode="after")
    def fits(self) -> Self:
        if not self.batch <= self.envs * self.horizon <= 10**7:
            raise MapTaskError(f"envs × horizon must be from the batch size ({self.batch}) to 10 million")
        if self.speaker if self.role == "giver" else self.follower:
            own, other = ("speaker", "follower") if self.role == "giver" else ("follower", "speaker")
            raise MapTaskError(f"the {own} is the one being trained: name its partners with --{other}")
        return self

    @property
    def partners(self) -> tuple[str, ...]:
        return self.follower or self.speaker or (DEFAULT_PARTNER[self.role],)

    @property
    def settings(self) -> Settings:
        return Settings(**self.model_dump(include=set(Settings.model_fields)))

    @property
    def updates(self) -> int:
        return -(-self.steps // (self.envs * self.horizon))

    def to_toml(self) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True))
