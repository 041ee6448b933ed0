"""What the game asks of an agent. Agents are batch-first: each call covers many games, one array element each."""

from abc import ABC, abstractmethod
from typing import Annotated, ClassVar

from pydantic import Field

from ..game.arrays.structs import Array
from ..game.lexicon import Lexicon
from ..game.record import Beliefs, Candidate

# Everything an agent carries from turn to turn. The first axis of each array is the game. The caller owns it, so it
# can be saved, copied to branch a game, or replaced when an episode ends; the agent object itself never changes.
type Memory = dict[str, Array]

# The kinds of number that agents' settings take.
type Share = Annotated[float, Field(ge=0, le=1)]
type Amount = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Agent(ABC):
    """A player of a batch of games. Every method leaves alone the games whose view is `over`."""

    compiled: ClassVar[bool] = True  # False if it runs in plain Python, and so gains nothing from batches or threads

    @abstractmethod
    def memory(self, count: int) -> Memory:
        """New memory for `count` players, who know nothing of their partners yet."""

    @abstractmethod
    def begin(self, views: Array, memory: Memory) -> None:
        """Prepare for the new map in each game whose `turn` is 0."""

    def own_words(self, memory: Memory, game: int) -> str | None:
        """The text of its last turn, if it words its own."""
        return None

    def reading(self, lexicon: Lexicon) -> Agent:
        """Return this agent, set up for maps whose codes mean what `lexicon` says."""
        return self


class Speaker(Agent):
    lasting: ClassVar[tuple[str, ...]] = ()  # the parts of its memory that are about the partner, and so worth saving

    @abstractmethod
    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        """Write each game's next turn into `turns`."""

    @abstractmethod
    def observe(self, views: Array, memory: Memory) -> None:
        """Take in the follower's reply, in `heard`. It is called after a map's last reply too."""

    def overrule(self, views: Array, memory: Memory, turns: Array) -> None:
        """In a batch of one, note that `turns` was said in place of what `act` had just written."""

    def watching(self, followers: Array, memory: Memory) -> Speaker:
        """Return this speaker, with access to the followers' views and memory. Only the oracle uses them."""
        return self

    def meant(self, views: Array, memory: Memory, game: int) -> tuple[int, ...] | None:
        """The landmarks that its last turn was about, if it can say."""
        return None

    def beliefs(self, memory: Memory, game: int) -> Beliefs | None:
        """What the speaker thinks of its partner, if it can say."""
        return None


class Follower(Agent):
    @abstractmethod
    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        """Write the answer to each game's `heard` turn, and any stroke, into `replies`."""

    def hear_words(self, memory: Memory, game: int, text: str | None) -> None:
        """Take note of the giver's own words for the turn that it is about to answer. Most go by the acts alone."""

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]] | None:
        """What it weighed for its last answer and what it last drew past, if it can say."""
        return None


class FollowerWrapper(Follower):
    """A follower that leaves to another all that it does not override."""

    follower: Follower

    def memory(self, count: int) -> Memory:
        return self.follower.memory(count)

    def begin(self, views: Array, memory: Memory) -> None:
        self.follower.begin(views, memory)

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        self.follower.act(views, memory, replies)

    def considered(self, memory: Memory, game: int) -> tuple[list[Candidate], tuple[int, ...]] | None:
        return self.follower.considered(memory, game)


class PersonSeat(Speaker, Follower):
    """The placeholder agent for a person in either role. It does nothing."""

    def memory(self, count: int) -> Memory:
        return {}

    def begin(self, views: Array, memory: Memory) -> None:
        pass

    def act(self, views: Array, memory: Memory, turns: Array) -> None:
        pass

    def observe(self, views: Array, memory: Memory) -> None:
        pass


class PolicyAgent(Agent):
    """An agent whose every decision is a number from outside: a trainer's, or a policy's."""

    names: tuple[str, ...]  # of the numbers that it observes, each from 0 to 1
    actions: int

    @abstractmethod
    def encode(self, views: Array, memory: Memory, moves: Array, observations: Array) -> None:
        """Fill in a row of observations for each game, zeros if it is over. `moves` is what `act` will be handed."""

    def set_actions(self, memory: Memory, actions: Array | int) -> None:
        """Choose what the next `act` will do in each game."""
        memory["actions"][:] = actions
