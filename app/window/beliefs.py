"""What the speaker thinks of its partner, as bars that move and a heat map of where it thinks the ink is."""

from collections.abc import Sequence

import numpy as np
import pygame

from ...game.acts import has_kind
from ...game.drawing.paper import shaded
from ...game.drawing.style import BACKDROP, HIT, INK, MISS, MUTED, PAPER, WHITE, blend
from ...game.maps import MapPair
from ...game.record import Beliefs, TurnEvent
from ...lab.review.explain import last_change
from .canvas import Box, Canvas

ROW, LABEL = 25, 68  # points
EASING = 8  # the rate at which a bar closes on its value, each second


class BeliefPanel:
    def __init__(self) -> None:
        self.beliefs: Beliefs | None = None
        self.shown: dict[str, float] = {}
        self.changes: dict[str, float] = {}
        self.ink: list[list[float]] | None = None
        self.heat: pygame.Surface | None = None
        self.reason = ""

    def follow(self, turns: Sequence[TurnEvent], discreet: bool = False) -> None:
        """Show the beliefs after those turns. If `discreet`, the ink waits for a leg's end, to give no hint."""
        self.beliefs = turns[-1].beliefs if turns else None
        self.changes, self.reason = last_change(turns)
        closed = [turn for turn in turns if not discreet or has_kind(turn.acts, "okay")]
        beliefs = (closed or turns[:1])[-1].beliefs if turns else None
        self.ink, self.heat = beliefs.ink if beliefs else None, None

    def update(self, seconds: float) -> None:
        for name, value in (self.beliefs.features if self.beliefs else {}).items():
            shown = self.shown.get(name, value)
            self.shown[name] = shown + min(1, EASING * seconds) * (value - shown)

    def draw_bars(self, canvas: Canvas, left: float, top: float, width: float, row: float = ROW) -> float:
        """Draw a bar for each feature, and return where they end."""
        if not self.beliefs:
            return top + canvas.write("This speaker keeps no beliefs.", left, top, 15, MUTED, width=width)
        top += 6 + canvas.write(f"{self.beliefs.measure.capitalize()} of each feature", left, top, 13, MUTED)
        length = width - LABEL - 36
        for name, value in list(self.beliefs.features.items())[:7]:
            change, middle = self.changes.get(name, 0), top + row / 2
            colour = HIT if change > 0 else MISS if change else blend(INK, WHITE, 0.35)
            canvas.write(name[:10], left, middle, min(15, row - 3), bold=bool(change), anchor="midleft")
            canvas.plate((left + LABEL, middle - 5, length, 10), blend(BACKDROP, WHITE, 0.3), 5)
            filled = 10 + (length - 10) * min(1, max(0, self.shown.get(name, value)))
            canvas.plate((left + LABEL, middle - 5, filled, 10), colour, 5)
            canvas.write(f"{value:.2f}", left + width, middle, 13, MUTED, anchor="midright")
            top += row
        return top

    def draw_ink(self, canvas: Canvas, pair: MapPair, box: Box) -> None:
        if self.ink and not pair.wildlife:
            left, top, width, height = box
            words = "Its guess at the ink" + ": darker is likelier" * (width > 200)
            canvas.write(words, left + width / 2, top, 13, MUTED, anchor="midtop")
            area, _ = canvas.fit(pair.size, (left, top + 22, width, height - 22))
            if self.heat is None or self.heat.size != area.size:
                self.heat = shaded(PAPER, INK, np.array(self.ink).clip(0).T ** 1.5, area.size)
            canvas.page(self.heat, area)
