"""Followers that put the game and its speakers to the test. Name one as `--follower maptask.lab.probes:Circling`."""

import numpy as np

from ..agents.followers.simulated import ALONG, ASK_WHICH, SimulatedFollower, listen, respond_all
from ..agents.match import Match
from ..agents.protocol import Memory
from ..agents.registry import make_follower, make_speaker
from ..game.arrays.structs import Array
from ..game.arrays.turns import INSTRUCT
from ..game.games import Games
from ..game.lexicon import CATEGORY, COLOUR
from ..game.settings import Settings
from .play.tally import Tally
from .simulate import Summary, in_batches, play

LOOP = np.exp(2j * np.pi * np.arange(7) / 6)


class Probe(SimulatedFollower):
    """The standard follower, with a chance to change its mind."""

    def reconsider(self, views: Array, minds: Array) -> None:
        pass

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        listen(views, memory["minds"], replies)
        self.reconsider(views, memory["minds"])
        respond_all(views, memory["minds"], replies)


def first_tries(views: Array) -> tuple[Array, Array]:
    """Which games have just heard a new instruction, and the first landmark in each."""
    acts = views["heard"]["acts"][:, 0]
    return acts["kind"] == INSTRUCT, acts["nodes"][:, 0]


class Inattentive(Probe):
    """Heeds the heading, the side and the category, ignores the rest, and never asks."""

    def reconsider(self, views: Array, minds: Array) -> None:
        minds["response"] = 0

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        acts = views["heard"]["acts"]
        acts["nodes"]["values"][..., CATEGORY + 1 :] = acts["nodes"]["place"] = acts["nodes"]["relation"] = 0
        super().act(views, memory, replies)


class Circling(Probe):
    """Never asks, but loops round each of its two best candidates before it passes the best."""

    def reconsider(self, views: Array, minds: Array) -> None:
        minds["response"] = 0

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        super().act(views, memory, replies)
        for view, mind, stroke in zip(views, memory["minds"], replies["stroke"], strict=True):
            if not view["over"]:
                spots = view["sheet"]["at"][mind["reading"]["best"]["landmark"][: mind["reading"]["count"]]]
                loops = spots[::-1, None] + 1.4 * view["sheet"]["radius"] * LOOP
                points = np.append(loops, stroke["points"][: stroke["count"]])
                stroke["count"], stroke["points"][: len(points)] = len(points), points


class Blundering(Probe):
    """Silently passes the wrong landmark once on each map, at its fifth turn."""

    def reconsider(self, views: Array, minds: Array) -> None:
        now = views["turn"] == 4
        minds["response"][now] = np.where(minds["reading"]["count"] > 1, 1, ALONG)[now]


class Placeless(Probe):
    """Is thrown by "the upper one", and asks which."""

    def reconsider(self, views: Array, minds: Array) -> None:
        new, node = first_tries(views)
        minds["response"][new & (node["place"] > 0)] = ASK_WHICH


class Colourist(Probe):
    """Wants a colour every time, and asks which if there is none."""

    def reconsider(self, views: Array, minds: Array) -> None:
        new, node = first_tries(views)
        minds["response"][new & (node["values"][:, COLOUR] == 0)] = ASK_WHICH


def change_partner(speaker: str, before: str, after: str, maps: int, settings: Settings, episodes: int) -> Summary:
    """Episodes in which one simulated follower takes another's place after that many `maps`, unannounced."""
    newcomer = make_follower(after).memory(1)["minds"]

    class Changing(Match):
        def next_map(self) -> None:
            np.copyto(
                self.follower_memory["minds"], newcomer, where=self.games.over & (self.games.givers["map"] == maps - 1)
            )
            super().next_map()

    def work(batch: range) -> Tally:
        match = Changing(Games(len(batch), settings), make_speaker(speaker), make_follower(before))
        match.start(0, batch)
        return play(match, Tally(match.games))

    summary = Summary()
    for tally in in_batches(work, episodes):
        costs = tally.results["cost"] / tally.results["legs"]
        summary.add(tally, **{f"map {number}": each for number, each in enumerate(costs.T, 1)})
    return summary
