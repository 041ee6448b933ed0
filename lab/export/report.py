"""A first look at a study's data: colour use beside iMAP's people, route deviation by condition, and the routes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...game.maps import MapPair
from ...game.record import HUMAN
from ..reproduce.published import LANDMARKS, PEOPLE, PHASES, draw_people
from ..support.estimate import Estimate
from ..support.plots import PALETTE, encode, panels
from .pages import TEMPLATES, embedded, page_picture, svg_points
from .rows import Drawn

PICTURED = 40  # maps. The default design has 34, with practice
FACTORS = {
    "animate": ("inanimate", "animate"),
    "mixed": ("one category", "mixed"),
    "orderly": ("disorderly", "orderly"),
}


def over_participants(table: pa.Table, measure: str, *keys: str) -> dict[tuple[Any, ...], Estimate]:
    """A measure's estimate for each combination of keys. Each participant's mean counts once."""
    means, found = table.group_by(["participant", *keys]).aggregate([(measure, "mean")]), dict[Any, Estimate]()
    for row in means.drop_null().to_pylist():
        found.setdefault(tuple(row[key] for key in keys), Estimate()).add(np.array([row[f"{measure}_mean"]]))
    return dict(sorted(found.items()))


def draw_estimates(axes: Any, estimates: dict[tuple[Any, ...], Estimate], label: str) -> None:
    places, means = [key[0] for key in estimates], np.array([each.mean for each in estimates.values()])
    margins = np.array([each.margin or 0 for each in estimates.values()])
    axes.plot(places, means, "o-", ms=3, lw=1.5, color=PALETTE[0], label=label)
    axes.fill_between(places, means - margins, means + margins, color=PALETTE[0], alpha=0.15, lw=0)


def colour_plots(firsts: pa.Table) -> tuple[str, str]:
    figure, axes = panels(1, 3, 3.4, sharey=True)
    for each, (phase, maps) in zip(axes, PHASES.items(), strict=True):
        draw_people(each, phase, label="iMAP’s people")
        within = (pc.field("map") > maps.start) & (pc.field("map") <= maps.stop) & (pc.field("order") <= LANDMARKS)
        draw_estimates(each, over_participants(firsts.filter(within), "colour", "order"), "these data")
        each.set(title=phase.replace("maps", "maps ").replace("map1", "map 1"), ylim=(0, 1))
    axes[0].set_ylabel("first mentions with colour")
    axes[-1].legend(frameon=False)
    by_map, [each] = panels(1, 1, 10.2)
    theirs = [
        (number + 1, rates.mean())
        for rates, maps in zip(PEOPLE, PHASES.values(), strict=True)
        for number in range(8)[maps]
    ]
    each.plot(*np.transpose(theirs), "o", color="0.35", label="iMAP’s people (maps 2-4 and 5-8 pooled)")
    draw_estimates(each, over_participants(firsts, "colour", "map"), "these data")
    each.set(xlabel="map", ylabel="first mentions with colour", ylim=(0, 1))
    each.locator_params(axis="x", integer=True)
    each.legend(frameon=False)
    return embedded(encode(figure), "png"), embedded(encode(by_map), "png")


def first_mentions(expressions: pa.Table) -> pa.Table:
    """The first mentions, numbered within each map: people's alone, if any person gives."""
    firsts = expressions.select(["participant", "map", "giver", "practice", "first_mention", "says_colour"])
    firsts = firsts.filter(pc.field("first_mention") & ~pc.field("practice"))
    firsts = people if len(people := firsts.filter(pc.field("giver").isin(HUMAN))) else firsts
    order, last = [0], None
    for key in zip(firsts["participant"].to_pylist(), firsts["map"].to_pylist(), strict=True):
        order.append(order[-1] * (key == last) + 1)
        last = key
    numbered = firsts.append_column("order", pa.array(order[1:], pa.int64()))
    return numbered.append_column("colour", firsts["says_colour"].cast(pa.float64()))


def deviations(maps: pa.Table) -> list[tuple[str, ...]]:
    rows, roles = [], ("giver", "follower")
    for factor, names in FACTORS.items():
        found = (
            over_participants(maps, "route_deviation", factor, "role")
            if len(maps) and maps[factor].null_count < len(maps)
            else {}
        )
        for value, name in enumerate(names):
            cells = [f"{found[key]:.2f}" if (key := (bool(value), role)) in found else "" for role in roles]
            rows += [(name, *cells)] if any(cells) else []
    return rows


def render_report(expressions: pa.Table, maps: pa.Table, pairs: dict[str, str], lines: Sequence[Drawn]) -> str:
    everyone = maps["participant"].unique()
    if not all(maps["simulated"].to_pylist()):  # simulated participants must not pass for people
        expressions, maps = (each.filter(~pc.field("simulated")) for each in (expressions, maps))
    shown = set(maps["participant"].to_pylist())
    firsts, trials = first_mentions(expressions), maps.filter(~pc.field("practice"))
    inferred, items = (
        expressions.filter(pc.field("source") == "inferred")["sure"].cast("float").fill_null(0).to_numpy(),
        [],
    )
    for item, text in sorted(pairs.items()):
        pair = MapPair.model_validate_json(text)
        drawn = [(each.player, svg_points(each.line)) for each in lines if each.item == item and each.player in shown]
        picture = page_picture(pair, "giver", 640)
        items.append({"name": item, "pair": pair, "picture": picture, "lines": drawn})
    return TEMPLATES.get_template("report.html").render(
        participants=len(shown),
        left_out=len(everyone) - len(shown),
        simulated=maps["simulated"][0].as_py(),
        unread=len(expressions.filter(pc.field("act") == "unclear")),
        maps=len(trials),
        unfinished=len(trials.filter(~pc.field("finished"))),
        firsts=len(firsts),
        givers="agents" if {*firsts["giver"].to_pylist()} - {*HUMAN} else "participants",
        inferred=len(inferred),
        doubtful=int((inferred < 0.8).sum()),
        plots=colour_plots(firsts),
        deviations=deviations(trials.filter(pc.field("finished"))),
        items=items,
        all_items=len(maps["item"].unique()),
    )
