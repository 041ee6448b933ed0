"""The screens after a map and after a game."""

from collections.abc import Callable

import numpy as np
import pygame

from ...game.arrays.geometry import to_pairs
from ...game.drawing.lines import draw_line
from ...game.drawing.picture import draw_mark, draw_result
from ...game.drawing.style import BACKDROP, COLOURS, HIT, MUTED, PEN, RGB, ROUTE, WHITE, blend
from ...game.record import PERSON, Episode
from ...game.settings import ROLES
from ...lab.play.rating import STARS, Rating
from ...lab.play.session import Session
from ...lab.review.explain import lessons
from .beliefs import BeliefPanel
from .canvas import Canvas
from .loop import Screen, Window

STAR = np.exp(2j * np.pi * np.arange(10) / 10) * -1j * np.tile([1, 0.48], 5)


def draw_stars(canvas: Canvas, x: float, y: float, size: float, earned: int) -> None:
    for i in range(3):
        colour = blend(COLOURS["orange"], COLOURS["yellow"], 0.45) if i < earned else blend(BACKDROP, WHITE, 0.2)
        corners = to_pairs(complex(*canvas.at(x + (i - 1) * 2.2 * size, y)) + STAR * size * canvas.unit)
        pygame.draw.polygon(canvas.surface, colour, corners)
        pygame.draw.aalines(canvas.surface, colour, True, corners)


class Reveal(Screen):
    """Both maps, with both routes."""

    def __init__(self, window: Window, session: Session, onward: str, then: Callable[[], None]) -> None:
        super().__init__(window)
        assert session.score
        self.pair, self.score, self.line = session.current.pair, session.score, session.line.copy()
        self.onward, self.then = onward, then

    def build(self, canvas: Canvas) -> None:
        places = [canvas.fit(self.pair.size, (20 + 484 * i, 52, 468, 648)) for i in range(2)]
        self.pages = [
            (draw_result(self.pair, role, scale, self.line, self.score.missed), area)
            for role, (area, scale) in zip(ROLES, places, strict=True)
        ]
        words = f"{self.onward} (Enter)"
        self.window.button(words, (1010, 632, 230, 48), self.then, pygame.K_RETURN, pygame.K_SPACE, main=True)

    def draw(self, canvas: Canvas) -> None:
        for i, title in enumerate(("The giver’s map", "The follower’s map")):
            canvas.write(title, 254 + 484 * i, 30, 20, bold=True, anchor="center")
            canvas.page(*self.pages[i])
        canvas.card((990, 52, 270, 648))
        score, rating = self.score, Rating.of([self.score])
        draw_stars(canvas, 1125, 108, 30, rating.stars)
        for i, needed in enumerate(STARS):
            canvas.write(f"{needed:.0%}", 1059 + 66 * i, 150, 13, MUTED, anchor="center")
        canvas.write(f"{score.hit} of {score.legs}", 1125, 200, 46, bold=True, anchor="center")
        canvas.write("legs hit", 1125, 240, 18, MUTED, anchor="center")
        rows: dict[str, object] = {"Giver’s words": score.words, "Extra turns": max(0, score.turns - score.legs)}
        rows |= {"Lost to extra line": f"{score.surplus:.1f} legs", "Cost a leg": f"{score.cost / score.legs:.2f}"}
        for i, (name, value) in enumerate(rows.items()):
            canvas.write(name, 1012, 290 + 30 * i, 16, MUTED)
            canvas.write(str(value), 1238, 290 + 30 * i, 16, bold=True, anchor="topright")
        canvas.write("Words, extra turns and misses all cost.", 1012, 408, 13, MUTED)
        scale = 10 * canvas.unit
        for i, name in enumerate(("The route", "The line drawn", "A leg hit", "A leg missed")):
            at = complex(*canvas.at(1030, 464 + 34 * i)) / scale
            if i < 2:
                draw_line(canvas.surface, at + np.array([-1.5, 1.5]), scale, (ROUTE, PEN)[i])
            else:
                draw_mark(canvas.surface, at, scale, missed=i == 3)
            canvas.write(name, 1062, 464 + 34 * i, 16, anchor="midleft")


class Ending(Screen):
    def __init__(self, window: Window, episode: Episode, best: Rating | None, again: Callable[[], None]) -> None:
        super().__init__(window)
        self.episode, self.best, self.again, self.panel = episode, best, again, BeliefPanel()
        self.rating = Rating.of([played.score for played in episode.maps if played.score])
        self.panel.follow(episode.maps[-1].turns)
        self.panel.changes, self.lessons = {}, lessons(episode)

    def build(self, canvas: Canvas) -> None:
        self.window.button("Play again (Enter)", (420, 620, 210, 48), self.again, pygame.K_RETURN, main=True)
        self.window.button("Quit (Q)", (650, 620, 210, 48), self.window.quit, pygame.K_q)

    def record_line(self) -> tuple[str, RGB]:
        if self.best is None:
            return "Your first game of this kind, and so your best so far.", MUTED
        best = f"{self.best.hit} of {self.best.legs}"
        return (f"A new best! It was {best}.", HIT) if self.rating > self.best else (f"Your best so far: {best}", MUTED)

    def draw(self, canvas: Canvas) -> None:
        rating, (words, colour) = self.rating, self.record_line()
        canvas.card((180, 90, 450, 500))
        draw_stars(canvas, 405, 200, 50, rating.stars)
        canvas.write(f"{rating.hit} of {rating.legs}", 405, 320, 72, bold=True, anchor="center")
        lost = f", less {rating.surplus:.0f} for extra line" if rating.surplus > 0.5 else ""
        canvas.write(f"legs hit{lost}", 405, 380, 22, MUTED, anchor="center")
        canvas.write(words, 405, 470, 17, colour, bold=colour == HIT, anchor="center")
        canvas.write("The game is saved: watch it with maptask replay.", 405, 556, 14, MUTED, anchor="center")
        canvas.card((650, 90, 450, 500))
        title = "How you described" if self.episode.header.speaker == PERSON else "What the speaker learned about you"
        canvas.write(title, 680, 118, 22, bold=True)
        top = self.panel.draw_bars(canvas, 680, 166, 390) + 20 if self.panel.beliefs else 170
        for lesson in self.lessons:
            top += 10 + canvas.write(lesson, 680, top, 17, width=390)
