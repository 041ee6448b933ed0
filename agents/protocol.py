"""What the game asks of an agent. Agents are batch-first: each call covers many games, one record each."""

from abc import ABC, abstractmethod
from typing import TypeAlias

from ..game.compiled import Array
from ..game.lexicon import Lexicon
from ..game.record import Beliefs

# Everything an agent carries from turn to turn. The first axis of each array is the game. The caller owns it, so it
# can be saved, copied to branch a game, or replaced when an episode ends; the agent object itself never changes.
Memory: TypeAlias = dict[str, Array]


class Agent(ABC):
    """Every method leaves alone the games whose view is `over`."""

    @abstractmethod
    def memory(self, count: int) -> Memory:
        """What `count` players know before an episode."""

    @abstractmethod
    def begin(self, views: Array, memory: Memory) -> None:
        """A map has been dealt in each game whose `turn` is 0."""

    def reading(self, lexicon: Lexicon) -> "Agent":
        """This agent, for maps whose codes mean what `lexicon` says. Compiled agents only compare codes."""
        return self


class Speaker(Agent):
    @abstractmethod
    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        """Write each game's next turn into `turns`."""

    @abstractmethod
    def observe(self, views: Array, memory: Memory) -> None:
        """The follower has answered, in `heard`. This includes the answer that ends a map."""

    def beliefs(self, memory: Memory, game: int) -> Beliefs | None:
        """What the speaker thinks of its partner, if it can say."""
        return None


class Follower(Agent):
    @abstractmethod
    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        """Write the answer to each game's `heard` turn, and any stroke, into `replies`."""


class Outside(Follower):
    """A seat whose replies someone else writes: a person, or a trainer."""

    def memory(self, count: int) -> Memory:
        return {}

    def begin(self, views: Array, memory: Memory) -> None:
        pass

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        pass
