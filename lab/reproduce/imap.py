"""Our model of people, playing the iMAP experiment: eight maps, with the roles swapped after the fourth."""

import numpy as np

from ...agents.match import Match
from ...agents.speakers.human_model import HumanModel, HumanModelFollower
from ...game.arrays.structs import Array
from ...game.games import Games
from ...game.settings import Settings
from ..play.tally import MENTIONS, WITH_COLOUR, WITH_CRITICAL, Tally
from ..simulate import in_batches, play
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from .published import LANDMARKS, PEOPLE, PHASES, PUBLISHED, Report, Table, correlation, draw_people, rmse

RUNS, FEWEST, SWAP = 2000, 1, 4
ODD, EVEN = np.s_[:, 0::2], np.s_[:, 1::2]  # landmarks count from 1
FITTED_ON_ODD = HumanModel(0.897, 0.298, 0.139, 0.034, 0.044)  # by benchmarks/fit_imap.py
ENDS = 5  # landmarks that stand for a map's start, and for its end


class Pairs(Match):
    """A match in which what each player has learned goes with them when they swap roles."""

    def next_map(self) -> None:
        super().next_map()
        swapping = (self.games.givers["map"] == SWAP) & (self.games.givers["turn"] == 0)
        one, other = self.speaker_memory["trusts"], self.follower_memory["trusts"]
        one[swapping], other[swapping] = other[swapping], one[swapping]


def experiment(player: HumanModel, runs: int, seed: int, progress: Progress = silent) -> Array:
    """Counts of first mentions, by phase and landmark."""

    def work(batch: range) -> Array:
        match = Pairs(
            Games(len(batch), Settings(world="imap", size="full", maps=8)), player, HumanModelFollower(player)
        )
        match.start(seed, batch)
        mentions = play(match, Tally(match.games)).mentions
        progress(len(batch))
        return mentions

    mentions = np.asarray(sum(in_batches(work, runs)))
    return np.array([mentions[maps, :LANDMARKS].sum(axis=0) for maps in PHASES.values()])


def colour_rates(counts: Array) -> Array:
    return counts[..., WITH_COLOUR] / np.maximum(counts[..., MENTIONS], 1)


def reproduce(runs: int, seed: int, progress: Progress = silent) -> Report:
    counts = experiment(HumanModel(), runs, seed, progress)
    rates, held_out = colour_rates(counts), colour_rates(experiment(FITTED_ON_ODD, runs, seed))

    def effects(curves: Array) -> dict[str, float]:
        rebound = curves[1, :ENDS].mean() - curves[0, -ENDS:].mean()
        return {"rebound": rebound, "maps2-4": curves[1].mean(), "maps5-8": curves[2].mean()}

    return {
        "colour_rate": dict(zip(PHASES, rates.tolist(), strict=True)),
        "people": PUBLISHED["people"],
        "runs": runs,
        "fitted_parameters": HumanModel().parameters,
        "rmse": rmse(rates, PEOPLE),
        "r2": {phase: correlation(*pair) ** 2 for phase, *pair in zip(PHASES, rates, PEOPLE, strict=True)},
        "critical_rate": counts[..., WITH_CRITICAL].sum() / counts[..., MENTIONS].sum(),
        "effects": {"model": effects(rates), "people": effects(PEOPLE)},
        "fitted_on_odd": {
            "parameters": FITTED_ON_ODD.parameters,
            "rmse_odd": rmse(held_out[ODD], PEOPLE[ODD]),
            "rmse_even": rmse(held_out[EVEN], PEOPLE[EVEN]),
        },
    }


def tables(report: Report) -> list[Table]:
    theirs, odd = PUBLISHED["model-2008"], report["fitted_on_odd"]
    names = {
        "rebound": f"rebound: first {ENDS} landmarks of maps 2-4, less last {ENDS} of map 1",
        "maps2-4": "colour rate before the swap (maps 2-4)",
        "maps5-8": "colour rate after the swap (maps 5-8)",
    }
    effects: list[tuple[str, ...]] = [
        (name, *(f"{report['effects'][who][key]:.3f}" for who in ("people", "model"))) for key, name in names.items()
    ]
    effects.append(("critical feature in first mentions", "over 0.8", f"{report['critical_rate']:.3f}"))
    fits: list[tuple[str, ...]] = [("RMSE, 99 points", f"{theirs['rmse']}", f"{report['rmse']:.3f}")]
    fits += [(f"R², {phase}", f"{theirs[phase]['r2']}", f"{r2:.2f}") for phase, r2 in report["r2"].items()]
    fits.append(("RMSE on odd landmarks, fitted on odd", "", f"{odd['rmse_odd']:.3f}"))
    fits.append(("RMSE on even landmarks, fitted on odd", "", f"{odd['rmse_even']:.3f}"))
    fitted = ", ".join(f"{name} {value}" for name, value in report["fitted_parameters"].items())
    return [
        (f"Effects, over {report['runs']} pairs", ("", "people", "ours"), effects, "People's rates are digitised."),
        ("Fit to people", ("", "2008 model", "ours"), fits, f"Fitted: {fitted}."),
    ]


def plot(report: Report, suffix: str) -> bytes:
    figure, axes = panels(1, 3, 3.6, sharey=True)
    for each, phase in zip(axes, PHASES, strict=True):
        draw_people(each, phase)
        each.plot(range(1, LANDMARKS + 1), report["colour_rate"][phase], lw=2, label="our model")
        each.set(title=phase.replace("maps", "maps ").replace("map1", "map 1"), ylim=(0, 0.7))
    axes[0].set_ylabel("first mentions with colour")
    axes[-1].legend(frameon=False)
    return encode(figure, suffix)
