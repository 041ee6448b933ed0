"""Speakers by followers by worlds, all on the same maps."""

from collections.abc import Sequence
from itertools import product

from ..agents.names import make_follower, make_speaker
from ..agents.oracle import Oracle
from ..game.maps import MapPair
from ..game.settings import Settings, World
from .plots import encode, panels
from .progress import Progress, silent
from .simulate import Summary, in_batches, play_batch
from .tally import Tally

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
) -> Results:
    """Each summary also has `regret`: the cost less the oracle's, taken episode by episode for a tight interval."""
    givers = {name: make_speaker(name) for name in speakers}
    partners = {name: make_follower(name) for name in followers}
    results: Results = {}
    for world, (follower, partner) in product(dict.fromkeys(worlds), partners.items()):
        maps = Settings(**dict(settings or Settings()) | {"world": world})

        def work(batch: range, partner=partner, maps=maps) -> tuple[Tally, list[Tally]]:  # type: ignore[no-untyped-def]
            best = play_batch(Oracle(), partner, maps, seed, batch, pair)
            return best, [
                best if isinstance(giver, Oracle) else play_batch(giver, partner, maps, seed, batch, pair)
                for giver in givers.values()
            ]

        for best, tallies in in_batches(work, episodes, partner, *givers.values()):
            for speaker, tally in zip(givers, tallies, strict=True):
                regret = tally.by_episode()["cost_per_leg"] - best.by_episode()["cost_per_leg"]
                key = "the map" if pair else world, follower, speaker
                results.setdefault(key, Summary()).add(tally, regret=regret)
            progress(len(best.results))
    return results


def plot_comparison(results: Results, suffix: str = ".png") -> bytes:
    worlds, followers, speakers = (list(dict.fromkeys(names)) for names in zip(*results, strict=True))
    measures = ("cost_per_leg", "regret", "miss_rate", "words_per_leg", "turns_per_leg")
    width = max(2.8, 0.25 * len(followers) * (len(speakers) + 1))
    figure, axes = panels(len(worlds), len(measures), width, sharey="col")
    for each, (world, measure) in zip(axes, product(worlds, measures), strict=True):
        for k, speaker in enumerate(speakers):
            estimates = [results[world, follower, speaker].measures[measure] for follower in followers]
            places = [i + (k - (len(speakers) - 1) / 2) / (len(speakers) + 1) for i in range(len(followers))]
            means, margins = [one.mean for one in estimates], [one.margin or 0 for one in estimates]
            each.bar(places, means, 1 / (len(speakers) + 1), yerr=margins)
        each.set_xticks(range(len(followers)), followers, parse_math=False)
        each.set_title(f"{measure.replace('_', ' ')}, {world}")
    bars = [bar for bar in axes[0].containers if hasattr(bar, "patches")]
    legend = figure.legend(bars, speakers, loc="outside upper center", ncols=min(6, len(speakers)), frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return encode(figure, suffix)
