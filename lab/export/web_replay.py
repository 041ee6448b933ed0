"""A game as one web page with a scrubber."""

from typing import Any

import numpy as np

from ...game.arrays.geometry import to_pairs
from ...game.arrays.structs import Array
from ...game.record import Episode, Header, PlayedMap
from ...game.settings import ROLES
from ..review.story import Story
from .pages import TEMPLATES, page_picture


def common_start(one: Array, other: Array) -> int:
    size = min(len(one), len(other))
    return int(np.append(one[:size] == other[:size], False).argmin())


def map_data(header: Header, played: PlayedMap) -> dict[str, Any]:
    """One map's data for the page. A moment has only what it adds to the line, so the page grows as the record does."""
    story, pair, moments, last = Story(header, played), played.pair, [], np.zeros(0, complex)
    for turns in range(len(played.turns) + 1):
        moment, beliefs = story.at(turns), played.turns[max(0, turns - 1)].beliefs if played.turns else None
        kept, last = common_start(last, moment.line), moment.line
        shown = {name: getattr(moment, name) for name in ("meant", "candidates", "took", "trouble", "notes")}
        moments.append(shown | {"kept": kept, "added": to_pairs(last[kept:]), "beliefs": beliefs and beliefs.features})
    return {
        "size": pair.size,
        "radius": pair.radius,
        "pictures": [page_picture(pair, role, 1000) for role in ROLES],
        "spots": [[each.at for each in side] for side in (pair.giver, pair.follower)],
        "turns": [turn.text for turn in played.turns],
        "measure": next((turn.beliefs.measure for turn in played.turns if turn.beliefs), ""),
        "result": f"{played.score.hit} of {played.score.legs} legs hit" if played.score else "unfinished",
        "moments": moments,
    }


def render_replay(episode: Episode) -> str:
    maps = [map_data(episode.header, played) for played in episode.maps]
    return TEMPLATES.get_template("web_replay.html").render(header=episode.header, maps=maps)
