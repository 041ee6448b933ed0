"""Screens that are not the game: things to read, a wait, and a study's pictures to name."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

import pygame
import pygame_gui

from ...game.drawing.sprites import sprite
from ...game.drawing.style import MISS, MUTED, PAPER, TEXT
from ...game.english import name
from ...game.lexicon import Attributes
from .canvas import Canvas
from .loop import Action, Screen, Window, in_background

COMPILING = "Each part of the game compiles when it is first used, for up to a minute."
# How to name a landmark, by its critical feature.
FRAMES = {
    "number": "how many, the colour, and what they are",
    "pattern": "the colour, the pattern, and what it is",
    "kind": "the colour, and what kind it is",
    "shape": "the shape, the colour, and what it is",
}


class Option(NamedTuple):
    label: str
    action: Action
    key: int


class Notice(Screen):
    """A page of text with buttons. Only the one that Enter takes stands out, so that consent is not nudged."""

    def __init__(self, window: Window, title: str, text: str, *options: Option) -> None:
        super().__init__(window)
        self.title, self.options = title, options
        self.paragraphs: Sequence[str] = [" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip())]

    def build(self, canvas: Canvas) -> None:
        """Set the text as large as will fit."""
        for size in range(22, 7, -1):
            self.lines = [canvas.text(each, size, TEXT, False, 760) for each in self.paragraphs]
            self.height = sum(each.height / canvas.unit + 16 for each in self.lines)
            if self.height < 440:
                break
        self.top, width = max(30, (540 - self.height) / 2 - 30), min(280, 1240 / (len(self.options) or 1))
        for i, (label, action, key) in enumerate(self.options):
            box = 646 + width * (i - len(self.options) / 2), min(656, self.top + self.height + 140), width - 12, 50
            self.window.button(label, box, action, key, main=key == pygame.K_RETURN)

    def draw(self, canvas: Canvas) -> None:
        canvas.card((220, self.top, 840, self.height + 112))
        canvas.write(self.title, 260, self.top + 28, 32, bold=True)
        top = self.top + 92
        for each in self.lines:
            top += 16 + canvas.put(each, 260, top)


class Waiting(Notice):
    """A screen that runs `work` in the background and hands it to `then`. It shows only if that takes a while."""

    def __init__(self, window: Window, work: Action, then: Callable[[Future], object]) -> None:
        super().__init__(window, "Getting ready", COMPILING)
        self.ready, self.then, self.waited = in_background(work), then, 0.0

    def update(self, seconds: float) -> bool:
        self.waited += seconds
        if self.ready.done():
            self.then(self.ready)
        return self.waited % 0.5 < seconds

    def draw(self, canvas: Canvas) -> None:
        if self.waited > 0.6:
            super().draw(canvas)
            canvas.write(f"{self.waited:.0f} s", 1020, self.top + 36, 22, MUTED, anchor="topright")


class Naming(Screen):
    """The screen that asks for a landmark's name. After a wrong try, it gives the name to copy."""

    def __init__(self, window: Window, title: str, shown: Attributes, tries: int, then: Callable[[str], None]) -> None:
        super().__init__(window)
        self.title, self.shown, self.tries, self.then = title, shown, tries, then

    def build(self, canvas: Canvas) -> None:
        self.picture = sprite(self.shown, canvas.pixels(100))
        self.window.entry((440, 540, 400, 48), "Type, and press Enter", sticky=True).focus()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and event.text.strip():
            self.then(event.text.strip())

    def draw(self, canvas: Canvas) -> None:
        canvas.card((340, 80, 600, 550))
        canvas.write(self.title, 640, 112, 16, MUTED, anchor="center")
        canvas.write("Name this landmark", 640, 150, 30, bold=True, anchor="center")
        canvas.plate((510, 188, 260, 250), PAPER)
        canvas.put(self.picture, 640, 313, "center")
        frame = next(words for attribute, words in FRAMES.items() if attribute in self.shown)
        canvas.write(f"Say {frame}.", 640, 470, 19, anchor="center")
        if self.tries:
            canvas.write(f"Please call it: {name(self.shown)}", 640, 506, 19, MISS, bold=True, anchor="center")
