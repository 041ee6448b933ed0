"""The screen on which a person gives: the map with the route, the dialogue, and a line to type."""

from collections.abc import Callable

import pygame
import pygame_gui

from ...game.drawing.lines import draw_dot, draw_line
from ...game.drawing.page import draw_page
from ...game.drawing.style import MUTED, PEN, TEXT
from ...game.english import say
from ...lab.session import Session
from .canvas import Canvas
from .stage import Screen, Stage
from .transcript import draw_transcript

EXAMPLES = (
    "Go up, passing left of the red bugs",
    "down a bit, then round the owl",
    "between the two striped fish",
    "Do you have a castle?",
    "Where are you?",
    "No, the other one",
    "Go back",
    "Stop there",
)
LEFT, COLUMN, PANEL = 530, 430, 980


class Giving(Screen):
    def __init__(self, stage: Stage, session: Session, then: Callable[[], None], panel: bool = False) -> None:
        super().__init__(stage)
        self.session, self.then, self.panel_open = session, then, panel
        self.practice, self.scrolled, self.draft = False, 0, ""

    def build(self, canvas: Canvas) -> None:
        pair, button = self.session.current.pair, self.stage.button
        self.area, self.scale = canvas.fit(pair.size, (20, 20, 492, 680))
        self.clean = draw_page(pair, "giver", self.scale)
        self.entry = self.stage.entry((LEFT, 654, COLUMN, 46), "Type, and press Enter", self.draft)
        self.entry.focus()
        words = f"{'Hide' if self.panel_open else 'Show'} what it understood (F1)"
        button(words, (PANEL, 606, 280, 42), lambda: self.toggle("panel_open"), pygame.K_F1)
        words = "Hide its line (F2)" if self.practice else "Practise: show its line (F2)"
        button(words, (PANEL, 658, 280, 42), lambda: self.toggle("practice"), pygame.K_F2)
        self.redraw()

    def toggle(self, switch: str) -> None:
        setattr(self, switch, not getattr(self, switch))
        self.stage.show(self)

    def redraw(self) -> None:
        self.page = self.clean.copy()
        if self.practice:
            draw_line(self.page, self.session.line, self.scale, PEN)
            draw_dot(self.page, self.session.line[-1], self.scale, PEN, 1.6)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and event.text.strip():
            self.entry.set_text("")
            self.scrolled = 0
            self.session.give(event.text.strip())
            self.session.answer()
            self.then() if self.session.over else self.redraw()
        elif event.type == pygame.MOUSEWHEEL:
            self.scrolled = min(max(0, self.scrolled + event.y), len(self.session.current.turns) // 2)

    def update(self, seconds: float) -> bool:
        self.draft = self.entry.get_text()
        if not self.entry.is_focused:
            self.entry.focus()
        return False

    def draw(self, canvas: Canvas) -> None:
        episode, turns = self.session.episode, self.session.current.turns
        canvas.page(self.page, self.area)
        title = f"Map {len(episode.maps)} of {episode.header.settings.maps}"
        canvas.put(canvas.text(title, 22, TEXT, True), LEFT, 36, "midleft")
        draw_transcript(canvas, (LEFT, 62, COLUMN, 580), turns[: len(turns) - 2 * self.scrolled], partner="follower")
        if not turns:
            words = "The follower sees START and its own landmarks, but not the route. Talk it along to STOP."
            canvas.put(canvas.text(words, 19, MUTED, False, COLUMN - 80), LEFT + 40, 300)
        canvas.card((PANEL, 20, 280, 574))
        understood = [say([act]) for act in turns[-2].acts] if turns else ["Nothing has been said yet."]
        heading = "What it understood" if self.panel_open else "Things you can say"
        top = 48 + canvas.put(canvas.text(heading, 18, TEXT, True), PANEL + 16, 34)
        for line in understood if self.panel_open else EXAMPLES:
            top += 14 + canvas.put(
                canvas.text(line, 16, TEXT if self.panel_open else MUTED, False, 248), PANEL + 16, top
            )
