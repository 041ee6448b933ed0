"""Between a `MapPair` and the two players' arrays."""

import numpy as np

from .arrays.geometry import to_pairs, to_points
from .arrays.jit import kernel
from .arrays.structs import Array
from .arrays.views import (
    NOBODY,
    FollowerView,
    GiverView,
    PackedLeg,
    RoleView,
    Sheet,
    lay_leg,
    measure_route,
    measure_sheet,
)
from .generation.generator import PackedFactors
from .generation.ink import blots
from .lexicon import CATEGORIES, COLOUR, HIDDEN, IMAP, Lexicon
from .maps import Factors, Landmark, Leg, MapPair


def columns_of(sheet: Sheet) -> tuple[Array, Array]:
    """Each landmark's position, and its row of codes."""
    return sheet["at"][: sheet["count"]], sheet["values"].T[: sheet["count"]]


def landmarks_of(view: RoleView, lexicon: Lexicon) -> list[Landmark]:
    spots, rows = columns_of(view["sheet"])
    return [
        Landmark.model_construct(at=at, attributes=lexicon.decode(values), look=look)
        for at, values, look in zip(to_pairs(spots), rows, view["sheet"]["looks"].tolist(), strict=False)
    ]


def route_of(giver: GiverView) -> Array:
    return giver["route"]["points"][: giver["route"]["count"]]


def legs_of(giver: GiverView) -> Array:
    return giver["legs"][: giver["leg_count"]]


def passed_by(leg: PackedLeg) -> tuple[int, ...]:
    """A leg's one or two landmarks."""
    return tuple(int(i) for i in (leg["landmark"], leg["other"]) if i != NOBODY)


def from_arrays(giver: GiverView, follower: FollowerView, factors: PackedFactors, step: float) -> MapPair:
    """A generated pair. Colours under the ink are not kept. Blots are traced at that `step`, or with 0 left out."""
    sheet = follower["sheet"]
    spots, rows = columns_of(sheet)
    inked = rows[:, COLOUR] == HIDDEN
    clear = np.append(spots[~inked], follower["start"])
    ink = blots(sheet["size"], sheet["radius"], spots[inked], clear, step) if step else []
    category = str(IMAP.value(0, factors["category"]))
    size, start = to_pairs([sheet["size"], giver["start"]])
    return MapPair.model_construct(
        format="maptask-map/1",
        size=size,
        start=start,
        route=to_pairs(route_of(giver)),
        giver=landmarks_of(giver, IMAP),
        follower=landmarks_of(follower, IMAP),
        ink=[to_pairs(blot) for blot in ink],
        legs=[Leg(landmarks=passed_by(leg), along=leg["along"]) for leg in legs_of(giver)],
        radius=float(sheet["radius"]),
        factors=Factors(
            category=category,
            animate=CATEGORIES[category]["animate"],
            mixed=bool(factors["mixed"]),
            orderly=bool(factors["orderly"]),
        ),
    )


@kernel
def measure(givers: Array, followers: Array) -> None:
    measure_sheet(givers[0].sheet)
    measure_sheet(followers[0].sheet)
    measure_route(givers[0].route)
    for leg in range(givers[0].leg_count):
        lay_leg(givers[0], leg)


def to_arrays(pair: MapPair) -> tuple[Array, Array]:
    """The giver's view and the follower's, each as a batch of one."""
    givers, followers = GiverView.zeros(1, pair.capacity), FollowerView.zeros(1, pair.capacity)
    for view, landmarks in ((givers[0], pair.giver), (followers[0], pair.seen_by_follower)):
        sheet = view["sheet"]
        view["start"], sheet["size"] = complex(*pair.start), complex(*pair.size)
        sheet["radius"], sheet["count"] = pair.radius, len(landmarks)
        spots, rows = columns_of(sheet)
        spots[:] = to_points([landmark.at for landmark in landmarks])
        rows[:] = [pair.lexicon.encode(landmark.attributes) for landmark in landmarks]
        sheet["looks"][: len(landmarks)] = [landmark.look for landmark in landmarks]
    giver = givers[0]
    giver["route"]["count"], giver["leg_count"] = len(pair.route), len(pair.legs)
    route_of(giver)[:] = to_points(pair.route)
    for row, leg in zip(giver["legs"], pair.legs, strict=False):
        row["landmark"], row["other"], row["along"] = leg.landmarks[0], (*leg.landmarks, NOBODY)[1], leg.along
    measure(givers, followers)
    return givers, followers
