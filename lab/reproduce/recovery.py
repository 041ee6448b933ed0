"""How well `maptask fit` recovers what is known: simulated givers with iMAP's amount of data, four full maps each."""

from collections import Counter

import numpy as np
from joblib import Parallel, delayed

from ...agents.reference.describe import WAYS
from ...agents.registry import make_speaker
from ...agents.speakers.human_model import HumanModel, HumanModelFollower
from ...game.settings import Settings
from ..fitting.fit import gather, rank
from ..fitting.models import ADAPTIVE, MODELS
from ..play.session import Session
from ..simulate import play_recorded
from ..support.plots import encode, panels
from ..support.progress import Progress, silent
from .published import Report, Table, correlation

RUNS, FEWEST = 32, 6  # givers of each model
MAPS, RECOVERED = Settings(maps=4), 0.7  # the correlation that counts as recovery
# The givers' parameters are drawn evenly from these.
RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "participant": {
        "threshold": (0.5, 1.2),
        "noise": (0.1, 0.5),
        "fast": (0, 0.4),
        "slow": (0, 0.1),
        "heard": (0, 0.15),
    },
    "utility": {"rate": (0, 0.4), "remark_rate": (0, 0.4), "noise": (0.03, 0.25), "floor": (0.3, 0.7)}
    | {"colour": (0.5, 1.2), "critical": (0.5, 1.2), "place": (0.3, 1.0), "relation": (0.1, 0.8)},
    "guhe": {"rate": (0.02, 0.5), "noise": (0.4, 2.5), "colour": (-2, 3)},
    "incremental": {},
    "heuristic": {},
}


def trial(model: str, seed: int, number: int) -> tuple[dict[str, float], str, Report]:
    """The true parameters, the model that ranks first, and the true model's fitted parameters."""
    rng = np.random.default_rng([seed, number, list(RANGES).index(model)])
    truth = {name: round(rng.uniform(*limits), 3) for name, limits in RANGES[model].items()}
    settings = [f"{name}={value}" for name, value in truth.items()]
    settings += [f"order={'+'.join(rng.permutation(list(WAYS)))}"] * (model == "incremental")
    name = "styles" if model == "heuristic" else ",".join([model, *settings])
    giving, player, heard = Session(name, "standard", MAPS, seed, 2 * number), make_speaker(name), []
    if isinstance(player, HumanModel) and number % 2:  # half of iMAP's givers had been followers
        agents = HumanModel(), HumanModelFollower(player)
        play_recorded(following := Session("participant", name, MAPS, seed, 2 * number + 1, agents=agents))
        giving.match.speaker_memory["trusts"][:] = following.match.follower_memory["trusts"]["lasting"][0]
        heard = following.episode.maps
    play_recorded(giving)
    fits = rank(gather([*((each, False, {}) for each in heard), *((each, True, {}) for each in giving.episode.maps)]))
    return truth, fits[0].model, next(each.parameters for each in fits if each.model == model)


def reproduce(runs: int, seed: int, progress: Progress = silent) -> Report:
    jobs = (delayed(trial)(model, seed, number) for number in range(runs) for model in RANGES)
    results: dict[str, list] = {model: [] for model in RANGES}
    for i, result in enumerate(Parallel(-1, return_as="generator")(jobs)):
        results[list(RANGES)[i % len(RANGES)]].append(result)
        progress((i + 1) % len(RANGES) == 0)
    parameters: Report = {model: {} for model in ADAPTIVE}
    for model, name in [(each, name) for each in ADAPTIVE for name in RANGES[each]]:
        pairs = [(truth[name], fit[name]) for truth, _, fit in results[model] if fit[name] is not None]
        true, fitted = np.reshape(pairs, (-1, 2)).T
        error = float(np.median(np.abs(true - fitted))) if pairs else None
        parameters[model][name] = {"r": correlation(true, fitted), "median_error": error, "pairs": pairs}
    picked = {model: dict(Counter(best for _, best, _ in each)) for model, each in results.items()}
    return {"runs": runs, "picked": picked, "parameters": parameters}


def tables(report: Report) -> list[Table]:
    picked = [(model, *(str(row.get(name, "")) for name in MODELS)) for model, row in report["picked"].items()]
    rows: list[tuple[str, ...]] = [
        (
            model,
            name,
            "{} to {}".format(*RANGES[model][name]),
            f"{each['r']:.2f}",
            f"{each['median_error'] or 0:.3f}",
            "yes" if each["r"] >= RECOVERED else "roughly" if each["r"] >= 0.5 else "no",
        )
        for model, found in report["parameters"].items()
        for name, each in found.items()
    ]
    header = ("model", "parameter", "drawn from", "r", "median error", "recovered")
    return [
        (f"The model that ranks first, for {report['runs']} givers of each", ("true model", *MODELS), picked, ""),
        ("True against fitted parameters", header, rows, "These givers never lapse, so people will be harder."),
    ]


def plot(report: Report, suffix: str) -> bytes:
    found = [(f"{model}: {name}", each) for model, row in report["parameters"].items() for name, each in row.items()]
    figure, axes = panels(4, 4, 2.6)
    figure.set_figheight(10)
    for each, (title, result) in zip(axes, found, strict=True):
        true, fitted = np.reshape(result["pairs"], (-1, 2)).T
        each.plot(true, fitted, "o", ms=3.5)
        each.plot(sorted(true), sorted(true), color="0.5", lw=1)
        each.set_title(f"{title}, r = {result['r']:.2f}", fontsize=10)
    figure.supxlabel("true")
    figure.supylabel("fitted")
    return encode(figure, suffix)
