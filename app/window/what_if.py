"""What if: the rest of a map as it was, beside how it goes with another speaker or with no ink."""

from collections.abc import Callable
from functools import partial

import pygame

from ...game.arrays.structs import Array
from ...game.drawing.picture import draw_result
from ...game.drawing.style import MISS, MUTED, TEXT
from ...game.errors import MapTaskError
from ...game.record import Episode, PlayedMap
from ...lab.play.replay import final_line
from ...lab.review.what_if import branch, substitute
from .canvas import Canvas
from .loop import Screen, Window, in_background
from .notices import COMPILING

SPEAKERS = "bayes", "ppo", "utility", "guhe", "incremental", "participant", "terse", "colourful", "relational"


class WhatIf(Screen):
    def __init__(self, window: Window, episode: Episode, index: int, turn: int, leave: Callable[[], None]) -> None:
        super().__init__(window)
        self.episode, self.index, self.turn, self.leave = episode, index, turn - turn % 2, leave
        self.was = episode.maps[index], final_line(episode.maps[index])
        same = substitute(episode.header.speaker, follower=False)
        self.ask(next(name for name in SPEAKERS if name != same), ink=True)

    def ask(self, speaker: str, ink: bool) -> None:
        """Play the branch in the background, since a speaker compiles the first time that it is used."""
        self.speaker, self.ink, self.fault = speaker, ink, ""
        self.would: tuple[PlayedMap, Array] | None = None
        self.pending = in_background(partial(branch, self.episode, self.index, self.turn, speaker, ink))

    def choose(self, speaker: str, ink: bool) -> None:
        self.ask(speaker, ink)
        self.window.show(self)

    def build(self, canvas: Canvas) -> None:
        button, pair = self.window.button, self.was[0].pair
        left = 20.0
        for i, name in enumerate(SPEAKERS):
            label, action = f"{name} ({i + 1})", partial(self.choose, name, self.ink)
            width = canvas.text(label, 15).width / canvas.unit + 30
            button(label, (left, 662, width, 42), action, pygame.K_1 + i, chosen=name == self.speaker)
            left += width + 5
        if pair.ink or any(None in each.attributes.values() and not each.look for each in pair.follower):
            action = partial(self.choose, self.speaker, not self.ink)
            button("No ink (I)", (1040, 662, 104, 42), action, pygame.K_i, chosen=not self.ink)
        button("Back (Esc)", (1156, 662, 104, 42), self.leave, pygame.K_ESCAPE, pygame.K_w)
        self.pages = []
        for i, (played, line) in enumerate(filter(None, (self.was, self.would))):
            area, scale = canvas.fit(pair.size, (20 + 630 * i, 60, 400, 586))
            self.pages.append(
                (draw_result(played.pair, "follower", scale, line, played.score.missed if played.score else None), area)
            )

    def update(self, seconds: float) -> bool:
        if not (self.would or self.fault) and self.pending.done():
            try:
                self.would = self.pending.result()
            except MapTaskError as error:
                self.fault = str(error)
            self.window.show(self)
        return False

    def draw_outcome(self, canvas: Canvas, played: PlayedMap, left: float) -> None:
        canvas.card((left, 76, 198, 554))
        score, left, top = played.score, left + 14, 216.0
        canvas.write(f"{score.hit} of {score.legs}" if score else "Unfinished", left, 86, 32, bold=True)
        if score:
            facts = {
                "legs hit": "",
                "Cost a leg": f"{score.cost / score.legs:.2f}",
                "Words": score.words,
                "Giver’s turns": score.turns,
            }
            for i, (name, value) in enumerate(facts.items()):
                canvas.write(name, left, 126 + 22 * i + 6 * bool(i), 15, MUTED)
                canvas.write(str(value), left + 170, 132 + 22 * i, 15, bold=True, anchor="topright")
        top += 26 + canvas.write(f"From turn {self.turn + 1}", left, top + 20, 15, bold=True)
        for turn in played.turns[self.turn :]:
            words = canvas.text(turn.text, 14, TEXT if turn.role == "giver" else MUTED, False, 172)
            if top + words.height / canvas.unit > 622:
                break
            top += 6 + canvas.put(words, left, top)

    def draw(self, canvas: Canvas) -> None:
        changed = f"What if {self.speaker} had gone on" + ("" if self.ink else ", with no ink")
        for i, title in enumerate(("What happened", changed)):
            canvas.write(title, 20 + 630 * i, 44, 20, bold=True, anchor="midleft")
        for i, (outcome, page) in enumerate(zip(filter(None, (self.was, self.would)), self.pages, strict=False)):
            canvas.page(*page)
            self.draw_outcome(canvas, outcome[0], 430 + 630 * i)
        if not self.would:
            words = self.fault or f"Playing on. {COMPILING}"
            canvas.write(words, 700, 340, 17, MISS if self.fault else MUTED, width=500)
