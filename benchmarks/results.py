"""The figures in docs/results.md, on seeds that nothing was tuned or trained on. About 6 minutes.

Name parts to run only those. `seeds` needs the two sweeps of docs/training.md, in runs/.
"""

import sys
from pathlib import Path

import numpy as np

from maptask.agents.registry import make_follower, make_speaker
from maptask.app.commands.terminal import print_table
from maptask.game.settings import Settings
from maptask.lab import probes
from maptask.lab.evaluation.census import census
from maptask.lab.evaluation.compare import compare
from maptask.lab.simulate import play_batch, simulate

SEED, EPISODES = 2027, 500
# As found by tune.py.
TUNED = {
    "imap": "utility,rate=0.173,remark_rate=0.000,noise=0.027,floor=0.284,colour=0.118,critical=0.707,place=1.200,relation=0.317",  # noqa: E501
    "varied": "utility,rate=0.041,remark_rate=0.076,noise=0.008,floor=0.808,colour=0.453,critical=0.238,place=0.877,relation=0.449",  # noqa: E501
}
BEST_FIXED = {
    "imap": ["incremental,order=critical+place+relation+colour,eager=true", "incremental,opening=critical+place"],
    "varied": ["incremental,order=place+colour+critical+relation,eager=true", "incremental,opening=place"],
}


def cost(speaker, follower, episodes=200, **settings):
    return f"{simulate(speaker, follower, episodes, Settings(**settings), SEED).measures['cost_per_leg']:.3f}"


def regrets(world, follower, speakers, episodes=EPISODES, **settings):
    found = compare([TUNED[world], *speakers], [follower], [world], episodes, Settings(**settings), SEED)
    tuned, rows = found[world, follower, TUNED[world]]["regret"], []
    for (*_, speaker), each in found.items():
        colour = each.to_dict()["colour_rate_at_start"], each.rates()[-1]
        figures = [f"{each.measures[name]:.3f}" for name in ("cost_per_leg", "regret")]
        rows.append((speaker[:60], *figures, f"{each['regret'] / tuned:.2f}", "{:.2f} to {:.2f}".format(*colour)))
    print_table(f"{world}, {follower} {settings}", ("speaker", "cost", "regret", "of tuned utility's", "colour"), rows)


def game():
    print_table("1,000 imap maps", ("", ""), [(name, f"{x:.3f}") for name, x in census(Settings(), 1000, SEED).items()])
    rows = [(type(each).__name__, cost("utility", each)) for each in (probes.Circling(), probes.Inattentive())]
    print_table("Cheating, with utility", ("follower", "cost"), [("standard", cost("utility", "standard")), *rows])
    for follower in (make_follower("standard"), probes.Blundering()):
        results = play_batch(make_speaker("utility"), follower, Settings(), SEED, range(EPISODES)).results
        print(
            f"Maps with over half their legs missed, {type(follower).__name__}:",
            np.mean(results["missed"] > results["legs"] / 2),
        )
    print("Colour use by utility in clean:", np.round(simulate(settings=Settings(world="clean"), seed=SEED).rates(), 2))


def speakers():
    shared = ["random", "fixed", "fixed,features=critical+place", "incremental", "guhe", "participant", "utility"]
    styles = ["heuristic", "terse", "colourful", "relational"]
    for world, follower in (("imap", "standard"), ("varied", "mixed")):
        regrets(world, follower, [*shared, *styles, *BEST_FIXED[world], "ppo", "bayes", "oracle"])


def change():
    rows, settings = [], Settings(world="clean")
    for before, after in (("standard", "colour-blind"), ("colour-blind", "standard"), ("standard", "miscounting")):
        for first in (before, after):
            found = probes.change_partner("bayes", first, after, 4, settings, 64)
            rows.append((f"{first}, then {after}", *(f"{found.measures[f'map {n}']:.3f}" for n in (4, 5, 6))))
    print_table("bayes in clean, with a new partner from map 5", ("", "map 4", "map 5", "map 6"), rows)


def learning():
    partners = {
        "Placeless": probes.Placeless(),
        "Colourist": probes.Colourist(),
        "standard": "standard",
        "mixed": "mixed",
    }
    rows = [(name, cost("ppo", each), cost("ppo,learn", each)) for name, each in partners.items()]
    print_table("Learning from replies, in imap", ("follower", "ppo", "with --learn"), rows)


def seeds():
    givers, followers = (
        [str(Path("runs", role, f"seed-{seed}")) for seed in range(3)] for role in ("giver", "follower")
    )
    regrets("varied", "mixed", givers)
    regrets("varied", "mixed", givers, size="short")
    for stranger in ("standard,margin=0.3,remarks=0.5,mishears=0.1,wobble=1,colour_blind=0.5", "ppo"):
        regrets("varied", stranger, givers, 200)
    rows = [
        (
            follower,
            *(f"{simulate(each, follower, 100, Settings(world='clean'), SEED).rates()[-1]:.2f}" for each in givers),
        )
        for follower in ("standard", "colour-blind")
    ]
    print_table("Colour use on map 8, in clean", ("follower", *givers), rows)
    rows = [
        (speaker, *(cost(speaker, each, 64 if speaker == "bayes" else 200) for each in ("standard", *followers)))
        for speaker in ("utility", "guhe", "participant", "random", "ppo", "bayes")
    ]
    print_table("Followers in imap", ("speaker", "standard", *followers), rows)


if __name__ == "__main__":
    for part in (game, speakers, change, learning, seeds):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
