"""One game as its learner could be shown it, in words or in pixels. Both use that role's own view alone."""

from typing import TYPE_CHECKING, Any

from ..agents.speakers.planner import FIRST, STAND_IN
from ..game.acts import NAMES, unpack
from ..game.arrays.structs import Array
from ..game.arrays.views import NOBODY, FollowerView, GiverView
from ..game.convert import passed_by
from ..game.english import name, say
from .spaces import SIDE
from .table import Seat

if TYPE_CHECKING:
    from ..game.drawing.camera import Camera

COARSE = 1.15  # units between samples of the ink, which at that size is fine enough


class Display:
    def __init__(self, seat: Seat, game: int) -> None:
        self.seat, self.game, self.games = seat, game, seat.match.games
        self.camera: Camera | None = None

    @property
    def view(self) -> GiverView | FollowerView:
        return self.seat.views[self.game]

    def heard(self) -> str:
        acts = unpack(self.view["heard"], self.games.lexicon)
        return say(acts, int(self.view["turn"]))

    def in_question(self) -> list[tuple[int, ...]]:
        """The giver's landmarks for this leg, then any stand-in; or the follower's candidates, in order."""
        if self.view["over"]:
            return []
        if self.seat.role == "follower":
            reading = self.seat.memory["minds"][self.game]["reading"]
            pairs = reading["best"][: reading["count"]].tolist()
            return [(first,) if second == NOBODY else (first, second) for first, second, _ in pairs]
        plan = self.seat.memory["plans"][self.game]
        stand_in = [(int(plan["circles"][STAND_IN]["target"]),)] if plan["detour_side"] else []
        return [passed_by(self.view["legs"][plan["leg"]]), *stand_in]

    def spell(self, landmarks: Any, origin: complex) -> str:
        sheet, parts = self.view["sheet"], []
        for i in landmarks:
            attributes, offset = self.games.lexicon.decode(sheet["values"][:, i]), sheet["at"][i] - origin
            ink = " under ink" if None in attributes.values() else ""
            parts.append(f"{name(attributes)}{ink} at ({offset.real:+.0f}, {offset.imag:+.0f})")
        return " and ".join(parts)

    def text(self) -> str:
        """The text observation. Positions are relative to the pen, or to the leg's start; y grows downward."""
        view, options = self.view, self.in_question()
        if view["over"]:
            return "The episode is over."
        if self.seat.role == "follower":
            lines = [f"Candidate {rank}: {self.spell(each, view['pen'])}." for rank, each in enumerate(options)]
            return "\n".join([f"Giver: {self.heard()}", *lines])
        plan = self.seat.memory["plans"][self.game]
        leg, circle = view["legs"][plan["leg"]], plan["circles"][FIRST]
        origin = view["legs"][plan["leg"] - 1]["at"] if plan["leg"] else view["start"]
        way = f"heading {NAMES['heading'][leg['heading']]}, side {NAMES['side'][leg['side']]}"
        lines = [f"Follower: {self.heard()}"] if view["heard"]["count"] else []
        lines.append(f"Leg {plan['leg'] + 1} of {view['leg_count']}, try {plan['tries'] + 1}, {way}.")
        lines += [
            f"{label}: {self.spell(each, origin)}."
            for label, each in zip(("Target", "Stand-in"), options, strict=False)
        ]
        lines += [f"Nearby: {self.spell([i], origin)}." for i in circle["members"][: circle["count"]]]
        return "\n".join(lines)

    def pixels(self) -> Array:
        if self.camera is None:
            from ..game.drawing.camera import Camera  # pygame is loaded only for those who want pictures

            self.camera = Camera(self.seat.role, SIDE)
        referee = self.games.referees[self.game]
        subject, step = (referee["seed"], referee["episode"], referee["map"]), COARSE * (self.seat.role == "follower")
        self.camera.point_at(subject, lambda: self.games.pair(self.game, step))
        at = self.view["sheet"]["at"].tolist()
        spots = [[at[i] for i in each] for each in self.in_question()]
        line = self.games.line(self.game) if self.seat.role == "follower" else None
        return self.camera.shoot(spots, line, self.heard())

    def show(self, kind: str) -> Any:
        return self.text() if kind in ("text", "ansi") else self.pixels()
