"""The person's map, and the stroke that they are drawing on it with the mouse or the arrow keys."""

import numpy as np
import pygame

from ...game.arrays.geometry import to_points
from ...game.arrays.structs import Array
from ...game.drawing.lines import draw_dot, draw_line, draw_ring
from ...game.drawing.page import draw_page
from ...game.drawing.style import PEN, WHITE
from ...game.maps import MapPair
from .canvas import Box, Canvas

ARROWS = {pygame.K_UP: -1j, pygame.K_DOWN: 1j, pygame.K_LEFT: -1 + 0j, pygame.K_RIGHT: 1 + 0j}
# In units: what a held arrow draws each second and what a tap draws, the least step kept, and the most in a click.
SPEED, TAP, GRAIN, CLICK = 20.0, 1.0, 0.35, 1.2
REPEAT_DELAY = 0.15  # seconds


def tab_from(origin: complex, spots: Array, current: int | None, event: pygame.Event) -> int:
    """The landmark that Tab goes to next: from the origin outward, or with Shift back."""
    order, step = np.abs(spots - origin).argsort(stable=True).tolist(), -1 if event.mod & pygame.KMOD_SHIFT else 1
    return order[0 if current is None else (order.index(current) + step) % len(order)]


class Pad:
    """The follower's page, with the rules' `line` and the `stroke` that has been drawn since the last reply."""

    def __init__(self, pair: MapPair) -> None:
        self.pair, self.line = pair, to_points([pair.start])
        self.spots = to_points([each.at for each in pair.follower])
        self.stroke: list[complex] = []
        self.pressed: complex | None = None  # where the mouse button went down
        self.dragging, self.held, self.held_for = False, set[int](), 0.0

    def build(self, canvas: Canvas, box: Box) -> None:
        self.area, self.scale = canvas.fit(self.pair.size, box)
        self.clean = draw_page(self.pair, "follower", self.scale)
        self.settle(self.line)

    def settle(self, line: Array) -> None:
        """Show the line that the rules now have."""
        self.line, self.page = line.copy(), self.clean.copy()
        draw_line(self.page, line, self.scale, PEN)

    @property
    def pen(self) -> complex:
        return self.stroke[-1] if self.stroke else complex(self.line[-1])

    def locate(self, pixel: tuple[int, int]) -> complex:
        return complex(pixel[0] - self.area.left, pixel[1] - self.area.top) / self.scale

    def landmark_at(self, at: complex) -> int | None:
        nearest = int(np.abs(self.spots - at).argmin())
        return nearest if abs(self.spots[nearest] - at) < 1.1 * self.pair.radius else None

    def extend(self, to: complex) -> None:
        width, height = self.pair.size
        to = complex(min(max(to.real, 0), width), min(max(to.imag, 0), height))
        if abs(to - self.pen) > 1e-6:
            self.stroke.append(to)

    def drag(self, pixel: tuple[int, int]) -> None:
        at = self.locate(pixel)
        if self.pressed is not None and not self.dragging and abs(at - self.pressed) > CLICK:
            self.dragging = True
            self.extend(self.pressed)
        if self.dragging and abs(at - self.pen) > GRAIN:
            self.extend(at)

    def press_arrow(self, key: int) -> None:
        self.held_for *= bool(self.held)
        self.held.add(key)
        self.extend(self.pen + TAP * ARROWS[key])

    def update(self, seconds: float) -> bool:
        way = sum(ARROWS[key] for key in self.held)
        self.held_for += seconds
        if way and self.held_for > REPEAT_DELAY:
            self.extend(self.pen + SPEED * seconds * way / abs(way))
        return bool(way)

    def lift(self) -> list[complex]:
        """Take the stroke off the pad."""
        stroke, self.stroke, self.pressed, self.dragging = self.stroke, [], None, False
        return stroke

    def draw(self, canvas: Canvas, ringed: int | None) -> None:
        canvas.page(self.page, self.area)
        visible = self.area.clip(canvas.surface.get_rect())
        if visible == self.area:
            page = canvas.surface.subsurface(self.area)
            draw_line(page, np.append(self.line[-1], self.stroke), self.scale, PEN)
            if ringed is not None:
                draw_ring(page, self.spots[ringed], 1.2 * self.pair.radius, self.scale, PEN)
            for colour, width in ((WHITE, 2.1), (PEN, 1.6)):
                draw_dot(page, self.pen, self.scale, colour, width)
