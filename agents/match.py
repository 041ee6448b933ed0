"""A speaker and a follower at a batch of games: the one place where agents and rules meet."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from ..game.acts import Act, unpack
from ..game.arrays.jit import Array
from ..game.arrays.turns import REPLY, TURN
from ..game.games import Games
from ..game.maps import Point
from ..game.moves import pack_reply, pack_turn
from .dialogue.answering_follower import AnsweringFollower
from .protocol import Agent, Follower, Memory, Speaker
from .speakers.planner import Planner


def blank_memory(agent: Agent, memory: Memory) -> Memory | None:
    """One player's memory before an episode, to copy for all, unless it holds objects that must not be shared."""
    return None if any(array.dtype.hasobject for array in memory.values()) else agent.memory(1)


class Match:
    def __init__(self, games: Games, speaker: Speaker, follower: Follower) -> None:
        self.games = games
        if not isinstance(speaker, Planner) and "minds" in follower.memory(0):
            follower = AnsweringFollower(follower)
        self.speaker = cast(Speaker, speaker.reading(games.lexicon))
        self.follower = cast(Follower, follower.reading(games.lexicon))
        self.speaker_memory, self.follower_memory = self.speaker.memory(len(games)), self.follower.memory(len(games))
        self.turns, self.replies = np.zeros(len(games), TURN), np.zeros(len(games), REPLY)
        self.speaker = self.speaker.watching(games.followers, self.follower_memory)
        self.players = [
            (agent, memory, blank_memory(agent, memory))
            for agent, memory in ((self.speaker, self.speaker_memory), (self.follower, self.follower_memory))
        ]

    def start(self, seed: int | Array, episodes: Sequence[int] | Array, which: Array | slice = np.s_[:]) -> None:
        """Begin new episodes, between players who know nothing of each other, in the games that `which` picks out."""
        self.games.start(seed, episodes, which)
        for agent, memory, blank in self.players:
            for name, fresh in (blank or agent.memory(len(episodes))).items():
                memory[name][which] = fresh
        self.begin()

    def restart(self, which: Array) -> None:
        """Begin the next episode of the same seed in those games."""
        referees = self.games.referees
        self.start(referees["seed"][which], referees["episode"][which] + 1, which)

    def turn_page(self) -> None:
        self.games.turn_page()
        self.begin()

    def begin(self) -> None:
        self.speaker.begin(self.games.givers, self.speaker_memory)
        self.follower.begin(self.games.followers, self.follower_memory)

    def give(self, instead: Sequence[Act] | None = None, words: int | None = None) -> None:
        """In a batch of one, other acts can be said `instead`: a person's, or those of a record."""
        games = self.games
        self.speaker.act(games.givers, self.speaker_memory, self.turns)
        if instead is not None:
            differs = unpack(self.turns[0], games.lexicon) != instead
            pack_turn(instead, words, games.lexicon, self.turns[0])
            if differs:
                self.speaker.overrule(games.givers, self.speaker_memory, self.turns)
        games.give(self.turns)

    def answer(self, instead: Sequence[Act] | None = None, stroke: Sequence[Point] = ()) -> int:
        """Returns the number of maps that have just ended. They stay as they are until `turn_page`."""
        self.follower.act(self.games.followers, self.follower_memory, self.replies)
        if instead is not None:
            pack_reply(instead, stroke, self.games.page, self.games.lexicon, self.replies[0])
            self.follower.overrule(self.games.followers, self.follower_memory, self.replies)
        ended = self.games.answer(self.replies)
        self.speaker.observe(self.games.givers, self.speaker_memory)
        return ended
