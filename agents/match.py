"""A speaker and a follower at a batch of games: the one place where agents and rules meet."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from ..game.acts import unpack
from ..game.arrays.structs import Array
from ..game.arrays.turns import PackedReply, PackedTurn
from ..game.games import Games
from ..game.moves import Move, pack_reply, pack_turn, unpack_reply, unread_words
from ..game.settings import Role
from .dialogue.answering_follower import AnsweringFollower
from .protocol import Agent, Follower, Memory, Speaker
from .speakers.planner import Planner


def blank_memory(agent: Agent, memory: Memory) -> Memory | None:
    """One player's memory before an episode, to copy for all, unless it holds objects that must not be shared."""
    return None if any(array.dtype.hasobject for array in memory.values()) else agent.memory(1)


class Match:
    def __init__(self, games: Games, speaker: Speaker, follower: Follower) -> None:
        self.games, self.started = games, False
        if not isinstance(speaker, Planner) and "minds" in follower.memory(0):
            follower = AnsweringFollower(follower)
        self.speaker = cast(Speaker, speaker.reading(games.lexicon))
        self.follower = cast(Follower, follower.reading(games.lexicon))
        self.speaker_memory, self.follower_memory = self.speaker.memory(len(games)), self.follower.memory(len(games))
        self.turns, self.replies = PackedTurn.zeros(len(games)), PackedReply.zeros(len(games))
        self.speaker = self.speaker.watching(games.followers, self.follower_memory)
        self.players = [
            (agent, memory, blank_memory(agent, memory))
            for agent, memory in ((self.speaker, self.speaker_memory), (self.follower, self.follower_memory))
        ]

    def start(self, seed: int | Array, episodes: Sequence[int] | Array, which: Array | slice = np.s_[:]) -> None:
        """Begin new episodes, between players who know nothing of each other, in the games that `which` picks out."""
        self.games.start(seed, episodes, which)
        for agent, memory, blank in self.players if self.started else ():
            for name, fresh in (blank or agent.memory(len(episodes))).items():
                memory[name][which] = fresh
        self.started = True
        self.begin()

    def restart(self, which: Array) -> None:
        """Begin the next episode of the same seed in those games."""
        referees = self.games.referees
        self.start(referees["seed"][which], referees["episode"][which] + 1, which)

    def next_map(self) -> None:
        self.games.next_map()
        self.begin()

    def begin(self) -> None:
        self.speaker.begin(self.games.givers, self.speaker_memory)
        self.follower.begin(self.games.followers, self.follower_memory)

    def give(self, instead: Move | None = None) -> None:
        """The giver's turn in every game. In a batch of one, a person's or a record's move can be made `instead`."""
        games = self.games
        self.speaker.act(games.givers, self.speaker_memory, self.turns)
        if instead:
            differs = unpack(self.turns[0], games.lexicon) != instead.acts
            pack_turn(instead, games.lexicon, self.turns[0])
            if differs:
                self.speaker.overrule(games.givers, self.speaker_memory, self.turns)
        games.give(self.turns)
        for game in range(len(games) * (not self.follower.compiled)):
            text = instead.text if instead else self.speaker.own_words(self.speaker_memory, game)
            self.follower.hear_words(self.follower_memory, game, text)

    def answer(self, instead: Move | None = None) -> int:
        """The follower's turn. Returns the number of maps that it ended, which stay as they are until `next_map`."""
        self.follower.act(self.games.followers, self.follower_memory, self.replies)
        if instead:
            pack_reply(instead, self.games.lexicon, self.replies[0])
        ended = self.games.answer(self.replies)
        self.speaker.observe(self.games.givers, self.speaker_memory)
        return ended

    def play(self, role: Role, instead: Move | None = None) -> None:
        self.give(instead) if role == "giver" else self.answer(instead)

    def last_move(self, role: Role) -> Move:
        """What that role last did in the first game, with the agent's own words if it has any."""
        if role == "follower":
            text = self.follower.own_words(self.follower_memory, 0)
            return replace(unpack_reply(self.replies[0], self.games.lexicon), text=text)
        acts, text = unpack(self.turns[0], self.games.lexicon), self.speaker.own_words(self.speaker_memory, 0)
        return Move(acts, text, words=unread_words(acts, text))
