"""What is counted while agents play: each map's result, and the features in each first mention."""

import numpy as np

from ...game.arrays.jit import kernel
from ...game.arrays.structs import Array, Struct
from ...game.arrays.turns import AGAIN, INSTRUCT, has_act
from ...game.games import Games
from ...game.lexicon import COLOUR, SLOTS
from ...game.scoring import enclosed_area


class MapResult(Struct):
    legs: float
    cost: float
    missed: float
    words: float
    turns: float
    route_deviation: float


MENTIONS, WITH_COLOUR, WITH_CRITICAL = range(3)


@kernel
def count_mentions(referees: Array, givers: Array, turns: Array, counts: Array) -> None:
    """Count the features of each first mention: the first landmark of a new instruction that is no repeat."""
    for i in range(len(referees)):
        referee = referees[i]
        if not (referee.over or has_act(givers[i].heard, AGAIN)):
            for j in range(turns[i].count):
                act, critical = turns[i].acts[j], False
                if act.kind == INSTRUCT and act.count:
                    for slot in range(COLOUR + 1, SLOTS):
                        critical |= act.nodes[0].values[slot] > 0
                    leg = min(givers[i].agreed, counts.shape[1] - 1)
                    counts[referee.map, leg, MENTIONS] += 1
                    counts[referee.map, leg, WITH_COLOUR] += act.nodes[0].values[COLOUR] > 0
                    counts[referee.map, leg, WITH_CRITICAL] += critical


@kernel
def note_results(referees: Array, givers: Array, lines: Array, results: Array, loop: Array, crossings: Array) -> None:
    for i in range(len(referees)):
        referee, route, result = referees[i], givers[i].route, results[i, referees[i].map]
        if referee.over and not result.legs:
            result.legs, result.cost = givers[i].leg_count, referee.cost
            result.words, result.turns = referee.words, referee.turns
            for leg in range(givers[i].leg_count):
                result.missed += not referee.crossed[leg]
            size = route.count + referee.marks
            for j in range(size):
                loop[j] = route.points[j] if j < route.count else lines[i, size - 1 - j].at
            result.route_deviation = enclosed_area(loop[:size], crossings) / route.length


class Tally:
    """Counts for a batch. `results` has a row a game and a column a map; `mentions` is summed by map and leg."""

    def __init__(self, games: Games) -> None:
        self.games = games
        self.results = MapResult.zeros((len(games), games.settings.maps))
        self.mentions = np.zeros((games.settings.maps, games.givers["legs"].shape[1], 3), np.int64)

    def __len__(self) -> int:
        return len(self.results)

    def count_turn(self, turns: Array) -> None:
        count_mentions(self.games.referees, self.games.givers, turns, self.mentions)

    def count_maps(self) -> None:
        games = self.games
        loop, crossings = np.empty((2, games.lines.shape[1] + games.givers["route"]["points"].shape[1]), complex)
        note_results(games.referees, games.givers, games.lines, self.results, loop, crossings)

    def by_episode(self) -> dict[str, Array]:
        legs = self.results["legs"].sum(axis=1)
        names = {"cost_per_leg": "cost", "miss_rate": "missed", "words_per_leg": "words", "turns_per_leg": "turns"}
        per_leg = {name: self.results[field].sum(axis=1) / legs for name, field in names.items()}
        return per_leg | {"route_deviation": self.results["route_deviation"].mean(axis=1)}
