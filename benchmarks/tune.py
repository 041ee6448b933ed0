"""Tune the baselines for each setting in which our speakers are compared with them. About 5 minutes."""

from itertools import combinations, permutations

import numpy as np

from maptask.agents.reference.describe import WAYS
from maptask.agents.speakers.utility import Utility
from maptask.game.settings import Settings
from maptask.lab.simulate import simulate

SEED, EPISODES = 1001, 256  # never those that results are reported on
SEARCHES = "incremental", "brevity"
RANGES = {
    "rate": (0.0, 0.5),
    "remark_rate": (0.0, 0.5),
    "noise": (0.0, 0.2),
    "floor": (0.0, 1.0),
    **dict.fromkeys(WAYS, (0.0, 1.2)),
}


def cost(speaker, world, follower):
    return simulate(speaker, follower, EPISODES, Settings(world=world), SEED)["cost_per_leg"]


def spell(values):
    return "utility," + ",".join(f"{name}={value:.3f}" for name, value in zip(RANGES, values, strict=True))


def tune_utility(world, follower, rounds=12, population=32):
    """The cross-entropy method: sample settings, and move towards the best quarter."""
    rng, (low, high) = np.random.default_rng(0), np.transpose(list(RANGES.values()))
    mean, spread, costs = np.array([getattr(Utility(), name) for name in RANGES]), (high - low) / 3, {}
    for _ in range(rounds):
        samples = rng.normal(mean, spread, (population, len(mean))).clip(low, high)
        costs |= {spell(each): cost(spell(each), world, follower) for each in samples}
        elite = np.array(sorted(samples, key=lambda each: costs[spell(each)])[: population // 4])
        mean, spread = elite.mean(axis=0), 0.4 * spread + 0.7 * elite.std(axis=0)
    return [min(costs, key=costs.get), "utility"]


def fixed_speakers():
    orders = [f"incremental,order={'+'.join(each)}" for each in permutations(WAYS)]
    sets = ["+".join(each) for size in range(len(WAYS) + 1) for each in combinations(WAYS, size)]
    return {
        "fixed order": [
            f"{order},eager={eager},search={search}"
            for order in orders
            for eager in ("false", "true")
            for search in SEARCHES
        ],
        "fixed set": [f"fixed,features={each}" for each in sets],
        "fixed set, then repairs": [
            f"incremental,opening={each},search={search}" for each in sets[1:] for search in SEARCHES
        ],
    }


if __name__ == "__main__":
    for world, follower in (("imap", "standard"), ("varied", "mixed")):
        for family, speakers in ({"utility": tune_utility(world, follower)} | fixed_speakers()).items():
            least, best = min((cost(speaker, world, follower), speaker) for speaker in speakers)
            print(f"{world} with {follower}, best {family}: {least:.3f} by {best}", flush=True)
