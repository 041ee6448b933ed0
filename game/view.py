"""What one player knows of the current map, as Python objects. Users' agents and every front end work from this."""

from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from .acts import NAMES, Act, Description, Heading, Side
from .arrays.geometry import to_pairs
from .arrays.views import FollowerView, GiverView
from .convert import landmarks_of, legs_of, passed_by, route_of
from .grounding import pending_landmarks
from .lexicon import Lexicon
from .maps import Landmark, Point
from .settings import Role
from .wildlife.species import resident


@dataclass(frozen=True)
class LegView:
    """One leg of the route, as the giver sees it. `at` is where the route passes its landmarks."""

    heading: Heading
    side: Side
    landmarks: list[Landmark]
    at: Point


@dataclass(kw_only=True)
class View:
    """One role's map and the dialogue on it. The other role's fields stay empty."""

    role: Role
    map: int  # its number in the episode, from 0
    size: Point
    radius: float  # of a landmark
    start: Point
    landmarks: list[Landmark]
    agreed: int  # instructions acknowledged and not taken back
    route: list[Point] = field(default_factory=list)  # the giver's
    legs: list[LegView] = field(default_factory=list)
    pen: Point | None = None  # the follower's
    dialogue: list[tuple[Role, list[Act]]] = field(default_factory=list)
    # A session fills in these: the words of each turn, and the follower's line and blots.
    texts: list[str] = field(default_factory=list)
    line: list[Point] = field(default_factory=list)
    ink: list[list[Point]] = field(default_factory=list)
    rng: np.random.Generator | None = None  # an agent's, seeded by the episode, the map and the role

    @classmethod
    def of(cls, role: Role, arrays: GiverView | FollowerView, lexicon: Lexicon) -> Self:
        """Build a view from that role's own arrays, which cannot hold the other's secrets."""
        own: Any = arrays
        landmarks, (size, start) = landmarks_of(own, lexicon), to_pairs([own["sheet"]["size"], own["start"]])
        counts: dict[str, Any] = {name: own[name].item() for name in ("map", "agreed")}
        view = cls(
            role=role, size=size, radius=own["sheet"]["radius"].item(), start=start, landmarks=landmarks, **counts
        )
        if role == "follower":
            [view.pen] = to_pairs([own["pen"]])
            return view
        view.route = to_pairs(route_of(own))
        for leg, at in zip(legs_of(own), to_pairs(legs_of(own)["at"]), strict=True):
            passed = [landmarks[i] for i in passed_by(leg)]
            view.legs.append(LegView(NAMES["heading"][leg["heading"]], NAMES["side"][leg["side"]], passed, at))
        return view

    @property
    def heard(self) -> list[Act]:
        """The acts of the last turn."""
        return self.dialogue[-1][1] if self.dialogue else []

    @property
    def pending(self) -> list[Description]:
        """The landmarks of the instruction that has yet to be acknowledged."""
        return pending_landmarks(act for _, acts in self.dialogue for act in acts)

    def to_dict(self) -> dict[str, Any]:
        """This view as JSON's types, with only this role's fields. Landmarks are written as in a map file."""
        turns = zip(self.dialogue, self.texts, strict=True)
        legs = [vars(leg) | {"landmarks": [*map(self.landmarks.index, leg.landmarks)]} for leg in self.legs]
        own = ("route",) if self.role == "giver" else ("pen", "line", "ink")
        return {
            **{name: getattr(self, name) for name in ("role", "map", "size", "radius", "start", "agreed", *own)},
            **({"legs": legs} if legs else {}),
            "landmarks": [*map(landmark_dict, self.landmarks)],
            "dialogue": [turn_dict(role, acts, text) for (role, acts), text in turns],
        }


def landmark_dict(landmark: Landmark) -> dict[str, Any]:
    """A landmark for JSON. A bird of `wildlife` gets its plumage, as its `look` would give its species away."""
    shown = landmark.model_dump(mode="json")
    return shown | {"plumage": resident(look)[0]} if (look := shown.pop("look", 0)) else shown


def turn_dict(role: Role, acts: list[Act], text: str) -> dict[str, Any]:
    return {"role": role, "text": text, "acts": [act.model_dump(mode="json", exclude_defaults=True) for act in acts]}
