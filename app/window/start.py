"""The first screen. It tells how to play while the game gets ready behind it."""

from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
import pygame

from ...game.drawing.lines import draw_dot, draw_line
from ...game.drawing.plumage import resident_sprite
from ...game.drawing.sprites import sprite
from ...game.drawing.style import INK, MUTED, PEN, WHITE
from ...game.lexicon import Attributes
from .canvas import Canvas
from .loop import Screen, Window
from .notices import COMPILING

PARADE: tuple[Attributes, ...] = (
    {"category": "bugs", "number": 3, "colour": "red"},
    {"category": "fish", "pattern": "striped", "colour": "blue"},
    {"category": "buildings", "kind": "castle", "colour": "purple"},
    {"category": "birds", "kind": "owl", "colour": None},
    {"category": "trees", "number": 2, "colour": "green"},
    {"category": "aliens", "shape": "star", "colour": "orange"},
    {"category": "cars", "pattern": "spotted", "colour": "yellow"},
)
GIVING = (
    ("Look", "You have the route. The follower has only START, on a map that differs a little, and ink hides some "
     "of its colours."),
    ("Type", "Describe the way in your own words: “go left, under the two red bugs”. At the end, say “stop there”."),
    ("Check", "You can’t see its pen. Answer its questions, and ask your own: “where are you?”, “do you have an owl?”"),
)  # fmt: skip
FOLLOWING = (
    ("Listen", "The speaker has a map with a route on it, and leads you from one nearby landmark to the next. "
     "Your map differs a little, and ink hides some colours."),
    ("Draw", "Drag the mouse to draw each step, and let go to say “okay”. Or use the arrow keys and Enter. "
     "Z takes a step back."),
    ("Answer", "Not sure? Type, use the buttons, or click a landmark to say how yours looks. The speaker learns "
     "what works for you."),
)  # fmt: skip
BIRDWATCHING = (
    ("Listen", "The speaker has a map with a route on it, and talks you along it, past birds that it calls by name."),
    FOLLOWING[1],
    ("Ask", "You don’t know the names yet. Press F4 to have one described, and again for more. Your notes keep it."),
)
STEPS = {"giver": GIVING, "follower": FOLLOWING, "wildlife": BIRDWATCHING}
PATIENCE = 2.0  # seconds, after which the wait must be the first start's compiling


class Start(Screen):
    def __init__(self, window: Window, game: str, ready: Future, then: Callable[[], None]) -> None:
        super().__init__(window)
        self.steps, self.birds = STEPS[game], game == "wildlife"
        self.ready, self.then, self.waited, self.eager = ready, then, 0.0, False

    def build(self, canvas: Canvas) -> None:
        self.window.button("Start (Enter)", (530, 592, 220, 52), self.start, pygame.K_RETURN, pygame.K_SPACE, main=True)
        self.banner = pygame.Surface(canvas.rect((0, 0, 1000, 190)).size, pygame.SRCALPHA)
        across = np.linspace(3, 97, 200)
        route, scale = across + 1j * (9.5 - 6.3 * np.cos(np.pi * (across - 11) / 13)), 10 * canvas.unit
        draw_line(self.banner, route, scale, PEN, dashed=True)
        for end in route[[0, -1]]:
            draw_dot(self.banner, end, scale, PEN, 1.6)
        for i, attributes in enumerate(PARADE):
            at, picture = complex(11 + 13 * i, 9.5 + 1.2 * (-1) ** i), sprite(attributes, 4 * scale)
            if self.birds:
                picture = resident_sprite(1 + 31 * i, round(4.4 * scale))
            elif attributes["colour"] is None:
                draw_dot(self.banner, at, scale, INK, 10)
            self.banner.blit(picture, picture.get_rect(center=(at.real * scale, at.imag * scale)))

    def start(self) -> None:
        self.eager = True

    def update(self, seconds: float) -> bool:
        self.waited += seconds
        if self.ready.done():
            self.ready.result()
            if self.eager:
                self.then()
        # Drawing holds the interpreter, which compiling needs, so the wait is shown only twice a second.
        return self.waited % 0.5 < seconds

    def draw(self, canvas: Canvas) -> None:
        canvas.write("The Map Task", 640, 92, 60, bold=True, anchor="center")
        canvas.put(self.banner, 640, 250, "center")
        for i, (title, words) in enumerate(self.steps):
            left = 160 + 330 * i
            canvas.card((left, 380, 300, 176))
            canvas.plate((left + 20, 398, 30, 30), INK, 15)
            canvas.write(str(i + 1), left + 35, 413, 17, WHITE, bold=True, anchor="center")
            canvas.write(title, left + 62, 413, 22, bold=True, anchor="midleft")
            canvas.write(words, left + 20, 442, 17, width=262)
        if not self.ready.done() and (self.eager or self.waited > PATIENCE):
            canvas.write(f"Getting ready. {COMPILING} {self.waited:.0f} s", 640, 674, 16, MUTED, anchor="center")
