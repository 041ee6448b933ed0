"""The replay viewer: a review of a record, with the means to move through it."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame_gui.elements import UIHorizontalSlider

from ...game.drawing.style import MUTED
from .canvas import Canvas
from .loop import Screen, Window
from .review import Review
from .what_if import WhatIf


class Viewer(Screen):
    """The replay screen. `leave` goes back to the list of games, if it was opened from there."""

    def __init__(self, window: Window, review: Review, leave: Callable[[], None] | None = None) -> None:
        super().__init__(window)
        self.review, self.leave, self.playing, self.wait = review, leave, False, 0.0

    def build(self, canvas: Canvas) -> None:
        button = self.window.button
        self.play_button = button("", (20, 662, 140, 42), self.toggle, pygame.K_SPACE, main=True)
        button("Back", (168, 662, 64, 42), partial(self.step, -1), pygame.K_LEFT)
        button("Step", (238, 662, 64, 42), partial(self.step, 1), pygame.K_RIGHT)
        button("Previous map", (318, 662, 116, 42), partial(self.skip, -1), pygame.K_PAGEUP, pygame.K_UP)
        button("Next map", (440, 662, 92, 42), partial(self.skip, 1), pygame.K_PAGEDOWN, pygame.K_DOWN)
        button("Next question (Q)", (548, 662, 142, 42), partial(self.find, "question"), pygame.K_q)
        button("Next mistake (M)", (696, 662, 142, 42), partial(self.find, "mistake"), pygame.K_m)
        button("What if… (W)", (854, 662, 124, 42), self.what_if, pygame.K_w)
        if self.leave:
            button("All games (Esc)", (1130, 662, 130, 42), self.leave, pygame.K_ESCAPE)
        track = canvas.rect((20, 625, 1240, 24))
        self.slider = UIHorizontalSlider(track, 0.0, (0.0, max(1.0, self.review.last)), self.window.manager)
        self.scrubbing = False
        self.review.build(canvas)
        self.seek(self.review.position)

    def seek(self, position: int) -> None:
        review = self.review
        if position != review.position:
            review.seek(position)
        self.playing, self.notice = self.playing and review.position < review.last, ""
        self.wait = review.pause
        self.slider.set_current_value(review.position)
        self.play_button.set_text("Pause (Space)" if self.playing else "Play (Space)")

    def toggle(self) -> None:
        self.playing = not self.playing
        self.seek((self.review.position + self.playing) % (self.review.last + 1))

    def step(self, turns: int) -> None:
        self.playing = False
        self.seek(self.review.position + turns)

    def skip(self, maps: int) -> None:
        self.step(self.review.starts[max(0, self.review.index + maps)] - self.review.position)

    def find(self, kind: str) -> None:
        found = self.review.next_trouble(kind)
        self.step(0 if found is None else found - self.review.position)
        self.notice = f"No more {kind}s." * (found is None)

    def what_if(self) -> None:
        """Open a what-if from the giver's turn that is showing, or has just been answered."""
        review, self.playing = self.review, False
        turn = max(0, len(review.turns) - 1)
        self.window.show(WhatIf(self.window, review.episode, review.index, turn, partial(self.window.show, self)))

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_HOME, pygame.K_END):
            self.step(self.review.last if event.key == pygame.K_END else -self.review.last)
        elif event.type == pygame.MOUSEWHEEL:
            self.step(-event.y)

    def update(self, seconds: float) -> bool:
        # The slider's own click moves it by a notch; a scrubber should jump to the mouse and stay with it.
        track, mouse = self.slider.rect, self.window.in_pixels(pygame.mouse.get_pos())
        on_track = track.inflate(0, track.height / 2).collidepoint(mouse)
        self.scrubbing = pygame.mouse.get_pressed()[0] and (self.scrubbing or on_track)
        if self.scrubbing:
            share = (mouse[0] - track.left - track.height / 2) / max(1, track.width - track.height)
            self.step(round(share * self.review.last) - self.review.position)
        elif self.window.idle > seconds:
            self.review.prepare()
        self.wait -= seconds
        if self.playing and self.wait < 0:
            self.seek(self.review.position + 1)
        self.review.panel.update(seconds)
        return self.playing or self.scrubbing

    def draw(self, canvas: Canvas) -> None:
        self.review.draw(canvas)
        canvas.write(self.notice, 990, 683, 15, MUTED, anchor="midleft")
