"""Speakers by followers by worlds, all on the same maps."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

import numpy as np

from ...agents.protocol import Follower, Speaker
from ...agents.registry import check_learning, is_users, make_follower, make_speaker
from ...agents.speakers.oracle import Oracle
from ...game.arrays.structs import Array
from ...game.errors import MapTaskError
from ...game.maps import MapPair
from ...game.settings import Settings, World
from ..play.tally import Tally
from ..simulate import Summary, in_batches, play_episodes
from ..support.estimate import Estimate
from ..support.failures import Failures
from ..support.plots import encode, panels
from ..support.progress import Progress, silent

Results = dict[tuple[str, str, str], Summary]  # by world, follower and speaker


def compare(
    speakers: Sequence[str],
    followers: Sequence[str] = ("standard",),
    worlds: Sequence[World] = ("imap",),
    episodes: int = 100,
    settings: Settings | None = None,
    seed: int = 0,
    progress: Progress = silent,
    pair: MapPair | None = None,
    warn: Callable[[str], object] = warnings.warn,
) -> Results:
    """Play every combination. `regret` is the cost less the oracle's, episode by episode for a tight interval.

    A user's follower may cost money to call, so it meets the oracle only if that is among the `speakers`.
    """
    givers = {name: make_speaker(name) for name in speakers}
    partners = {name: make_follower(name) for name in followers}
    for giver in givers.values():
        check_learning(giver, (settings or Settings()).maps)
    results: Results = {}
    for world, (follower, partner) in product(dict.fromkeys(worlds), partners.items()):
        maps = Settings(**dict(settings or Settings()) | {"world": world})
        playing = givers if is_users(partner) else {"oracle": Oracle()} | givers
        work = partial(play_each, playing, partner, maps, seed, pair)
        for size, outcomes in in_batches(work, episodes, partner, *givers.values()):
            best = costs_in(outcomes.get("oracle", []), size)
            for speaker in givers:
                summary = results.setdefault(("the map" if pair else world, follower, speaker), Summary())
                for outcome in outcomes[speaker]:
                    summary.add(outcome)
                regret = costs_in(outcomes[speaker], size) - best
                if len(known := regret[~np.isnan(regret)]):
                    summary.measures.setdefault("regret", Estimate()).add(known)
            progress(size)
    failed = {key: summary.failures.report(episodes) for key, summary in results.items() if summary.failures}
    if not any(summary.measures for summary in results.values()):
        raise MapTaskError(next(iter(failed.values())))
    for (place, follower, speaker), report in failed.items():
        warn(f"{speaker} with {follower}, in {place}: {report}")
    return results


def play_each(
    speakers: dict[str, Speaker], follower: Follower, settings: Settings, seed: int, pair: MapPair | None, batch: range
) -> tuple[int, dict[str, list[Tally | Failures]]]:
    played = {name: play_episodes(each, follower, settings, seed, batch, pair) for name, each in speakers.items()}
    return len(batch), played


def costs_in(outcomes: list[Tally | Failures], episodes: int) -> Array:
    """The cost a leg of each episode of a batch: NaN if it failed, or was not played."""
    costs = [each.by_episode()["cost_per_leg"] if isinstance(each, Tally) else [np.nan] for each in outcomes]
    return np.concatenate(costs) if costs else np.full(episodes, np.nan)


def plot_comparison(results: Results, suffix: str = ".png") -> bytes:
    worlds, followers, speakers = (list(dict.fromkeys(names)) for names in zip(*results, strict=True))
    measures = ("cost_per_leg", "regret", "miss_rate", "words_per_leg", "turns_per_leg")
    width = max(2.8, 0.25 * len(followers) * (len(speakers) + 1))
    figure, axes = panels(len(worlds), len(measures), width, sharey="col")
    for each, (world, measure) in zip(axes, product(worlds, measures), strict=True):
        for k, speaker in enumerate(speakers):
            estimates = [results[world, follower, speaker].measures.get(measure) for follower in followers]
            places = [i + (k - (len(speakers) - 1) / 2) / (len(speakers) + 1) for i in range(len(followers))]
            means = [one.mean if one else np.nan for one in estimates]
            margins = [(one and one.margin) or 0 for one in estimates]
            each.bar(places, means, 1 / (len(speakers) + 1), yerr=margins)
        each.set_xticks(range(len(followers)), followers, parse_math=False)
        each.set_title(f"{measure.replace('_', ' ')}, {world}")
    bars = [bar for bar in axes[0].containers if hasattr(bar, "patches")]
    legend = figure.legend(bars, speakers, loc="outside upper center", ncols=min(6, len(speakers)), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return encode(figure, suffix)
