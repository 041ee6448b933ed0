"""The published models of colour use: Guhe and Bard's of 2008, and Guhe's of 2009 with its extensions."""

import numpy as np
from scipy.special import softmax

from ...agents.match import Match
from ...agents.protocol import Memory, PersonSeat
from ...agents.speakers.actr import reinforced
from ...agents.speakers.guhe import Guhe
from ...game.arrays.structs import Array
from ...game.arrays.turns import OKAY, UNSEEN
from ...game.errors import MapTaskError
from ...game.games import Games, generate_pair
from ...game.lexicon import COLOUR
from ...game.maps import MapPair
from ...game.settings import Settings
from ..play.tally import Tally
from ..simulate import play
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from .imap import colour_rates
from .published import LANDMARKS, PEOPLE, PHASES, PUBLISHED, Report, Table, correlation, draw_people, rmse

RUNS, FEWEST, MOST_RUNS, MAPS, COMPARED = 500, 10, 20_000, 10, 29
COLOUR_WORKS, REWARD = 0.4, 14
RATE, NO_COLOUR_WORKS = 0.2, 0.6  # inferred: the 2008 paper gives neither, and these lead to its final utilities
MODELS = {
    "base": Guhe(),
    "extended": Guhe(overspecify=True),
    "extended + underspecified": Guhe(overspecify=True, underspecify=True),
    "extended + grouping": Guhe(overspecify=True, grouping=True),
    "extended + both": Guhe(overspecify=True, underspecify=True, grouping=True),
}


def two_productions(start: list[float], runs: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """The 2008 model through one map: the mean chance of colour at each landmark, and the mean utilities at the end."""
    utilities, rates, everyone = np.tile(start, (runs, 1)), np.zeros(LANDMARKS), np.arange(runs)
    for landmark in range(LANDMARKS):
        chances = softmax(utilities, axis=1)[:, 0]
        colour = rng.random(runs) < chances
        worked = rng.random(runs) < np.where(colour, COLOUR_WORKS, NO_COLOUR_WORKS)
        fired = everyone, 1 - colour
        utilities[fired], rates[landmark] = reinforced(utilities[fired], REWARD * worked, RATE), chances.mean()
    return rates, utilities.mean(axis=0)


class Coin(PersonSeat):
    """The 2009 paper's stand-in for a follower: it always understands, and colour works 40% of the time."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def act(self, views: Array, memory: Memory, replies: Array) -> None:
        said = views["heard"]["acts"]["nodes"]["values"][:, 0, 0, COLOUR] > 0
        turns = replies["turn"]
        turns["acts"]["kind"][:, :2], turns["acts"]["attribute"][:, 1] = (OKAY, UNSEEN), COLOUR
        turns["count"] = 1 + (said & (self.rng.random(len(views)) > COLOUR_WORKS))


def on_one_map(model: Guhe, pair: MapPair, runs: int, seed: int) -> Array:
    match = Match(Games(runs, Settings(maps=1), pair), model, Coin(np.random.default_rng(seed)))
    match.start(seed, range(runs))
    return colour_rates(play(match, Tally(match.games)).mentions[0, :COMPARED])


def judge(curves: list[Array], outliers: bool = True) -> Report:
    """The fit on the first map, and its spread over all. An outlier always gets colour, or never."""
    kept = [(curve > 0) & (curve < 1) | outliers for curve in curves]
    betas = [correlation(curve[keep], PEOPLE[0, :COMPARED][keep]) for curve, keep in zip(curves, kept, strict=True)]
    return {
        "colour_rate": [rate if keep else None for rate, keep in zip(curves[0].tolist(), kept[0], strict=True)],
        "landmarks": int(kept[0].sum()),
        "beta": betas[0],
        "r2": betas[0] ** 2,
        "beta_by_map": betas,
    }


def reproduce(runs: int, seed: int, progress: Progress = silent) -> Report:
    """Run both models. The paper's one map is not available and the fit depends on it, so we generate several."""
    if runs > MOST_RUNS:
        raise MapTaskError(f"--runs is at most {MOST_RUNS:,}, not {runs}")
    rng, old = np.random.default_rng(seed), {}
    for phase, people in zip(PHASES, PEOPLE, strict=True):
        rates, end = two_productions(PUBLISHED["model-2008"][phase]["start"], runs, rng)
        old[phase] = {"colour_rate": rates.tolist(), "end": end.tolist(), "r2": correlation(rates, people) ** 2}
    pairs = [generate_pair(Settings(category="bugs", mixed=False), seed, i) for i in range(MAPS)]
    new: Report = {}
    for name, model in MODELS.items():
        curves = [on_one_map(model, pair, runs, seed) for pair in pairs]
        new |= {name: judge(curves)} | ({"base, without outliers": judge(curves, False)} if name == "base" else {})
        progress(runs // len(MODELS))
    error = rmse(np.array([each["colour_rate"] for each in old.values()]), PEOPLE)
    return {"runs": runs, "model-2008": old | {"rmse": error}, "model-2009": new, "published": PUBLISHED}


def tables(report: Report) -> list[Table]:
    old: list[tuple[str, ...]] = []
    for phase in PHASES:
        both = [source["model-2008"][phase] for source in (PUBLISHED, report)]
        old.append(
            (phase, *(f"{each['r2']:.2f}" for each in both), *("{:.1f}, {:.1f}".format(*e["end"]) for e in both))
        )
    new: list[tuple[str, ...]] = []
    for name, ours in report["model-2009"].items():
        fits = [
            "β {beta:.2f}, R² {r2:.2f} ({landmarks})".format(**each) if each else "not run"
            for each in (PUBLISHED["model-2009"].get(name), ours)
        ]
        new.append((name, *fits, "{:.2f} ({:.2f} to {:.2f})".format(*np.quantile(ours["beta_by_map"], [0.5, 0, 1]))))
    errors = f"RMSE: published {PUBLISHED['model-2008']['rmse']}, ours {report['model-2008']['rmse']:.3f}."
    return [
        (
            f"The 2008 model, {report['runs']} runs",
            ("", "R² published", "R² ours", "final utilities, published", "ours"),
            old,
            f"{errors} The learning rate and the success of no colour are inferred.",
        ),
        (
            f"The 2009 model against people's first map, {report['runs']} runs",
            ("", "published (landmarks)", "ours, on the map plotted", f"our median β on {MAPS} maps"),
            new,
            "Our maps of bugs are generated, so the outliers fall elsewhere. People's rates are digitised.",
        ),
    ]


def plot(report: Report, suffix: str) -> bytes:
    figure, axes = panels(3, 3, 3.6, sharey=True)
    curves = [(f"2008: {phase}", phase, report["model-2008"][phase]) for phase in PHASES]
    curves += [(f"2009: {name}", "map1", ours) for name, ours in report["model-2009"].items()]
    for each, (title, phase, ours) in zip(axes, curves, strict=True):
        rates, (year, name) = np.array(ours["colour_rate"], float), title.split(": ")
        draw_people(each, phase, len(rates))
        each.plot(np.flatnonzero(rates >= 0) + 1, rates[rates >= 0], lw=1.6, label="model, as we ran it")
        theirs = PUBLISHED[f"model-{year}"].get(name)
        each.set_title(f"{title}\nR² {ours['r2']:.2f}" + (f", published {theirs['r2']:.2f}" if theirs else ""))
    axes[0].legend(frameon=False)
    figure.supylabel("first mentions with colour")
    return encode(figure, suffix)
