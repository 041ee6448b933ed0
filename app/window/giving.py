"""The screen on which a person gives: the map with the route, the dialogue, and a line to type."""

from collections.abc import Callable

import numpy as np
import pygame
import pygame_gui

from ...game.acts import Description
from ...game.arrays.geometry import to_points
from ...game.drawing.lines import draw_dot, draw_line, draw_ring
from ...game.drawing.page import draw_page
from ...game.drawing.style import HIT, INK, MUTED, PEN, TEXT, WHITE
from ...game.english import say
from ...game.parser import understand
from ...lab.annotation.mentions import asked_about
from ...lab.play.session import Session
from .canvas import Canvas
from .loop import Screen, Window
from .pen import tab_from
from .transcript import draw_transcript, scroll

# None has a feature in it, which would prime the participants of a study.
EXAMPLES = (
    "Go up, passing left of the …",
    "down a bit, then round the …",
    "between the … and the …",
    "Do you have a …?",
    "Where are you?",
    "No, the other one",
    "Go back",
    "Stop there",
)
LEFT, COLUMN, PANEL = 530, 430, 980


class Giving(Screen):
    """The giver's screen. With a `panel` of None, nothing of the follower's can be shown. With `ask_meant`, a line is
    sent only once the landmarks that it is about have been clicked."""

    def __init__(
        self,
        window: Window,
        session: Session,
        then: Callable[[], None],
        panel: bool | None = False,
        ask_meant: bool = False,
    ) -> None:
        super().__init__(window)
        self.session, self.then, self.panel_open, self.ask_meant = session, then, panel, ask_meant
        self.practice, self.scrolled = False, 0
        self.spots = to_points([each.at for each in session.current.pair.giver])
        self.unsent, self.described, self.meant = "", list[Description](), list[int]()
        self.pointed: int | None = None
        self.last_meant = complex(*session.current.pair.start)

    def build(self, canvas: Canvas) -> None:
        pair, button = self.session.current.pair, self.window.button
        self.area, self.scale = canvas.fit(pair.size, (20, 20, 492, 680))
        self.clean = draw_page(pair, "giver", self.scale)
        self.entry = self.window.entry((LEFT, 654, COLUMN, 46), "Type, and press Enter", sticky=True)
        if self.panel_open is not None:
            words = f"{'Hide' if self.panel_open else 'Show'} what it understood (F1)"
            button(words, (PANEL, 606, 280, 42), lambda: self.toggle("panel_open"), pygame.K_F1)
            words = "Hide its line (F2)" if self.practice else "Practise: show its line (F2)"
            button(words, (PANEL, 658, 280, 42), lambda: self.toggle("practice"), pygame.K_F2)
        self.redraw()

    def toggle(self, switch: str) -> None:
        setattr(self, switch, not getattr(self, switch))
        self.window.show(self)

    def redraw(self) -> None:
        turns, self.page = self.session.current.turns, self.clean.copy()
        self.understood = [say([act]) for act in turns[-2].acts] if turns else ["Nothing has been said yet."]
        if self.practice:
            draw_line(self.page, self.session.line, self.scale, PEN)
            draw_dot(self.page, self.session.line[-1], self.scale, PEN, 1.6)
        for i in self.meant if self.pointed is None else [*self.meant, self.pointed]:
            draw_ring(self.page, self.spots[i], 1.25 * self.session.current.pair.radius, self.scale, HIT, 0.5)
        self.entry.hide() if self.unsent else self.entry.show()
        self.entry.unfocus() if self.unsent else self.entry.focus()

    def send(self, skip: bool = False) -> None:
        """Send the line, unless more is to be asked about it."""
        self.pointed = None
        if skip or len(self.meant) == len(self.described):
            self.session.submit("giver", self.unsent, meant=self.meant)
            self.session.play_agents()
            self.unsent, self.meant, self.scrolled = "", [], 0
        self.redraw() if self.session.to_move else self.then()

    def point(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            gaps = np.abs(self.spots - complex(*(pygame.Vector2(event.pos) - self.area.topleft)) / self.scale)
            self.pick(int(gaps.argmin()) if gaps.min() < 1.3 * self.session.current.pair.radius else None)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self.pointed = tab_from(self.last_meant, self.spots, self.pointed, event)
            self.redraw()
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self.pick(self.pointed)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.send(skip=True)

    def pick(self, landmark: int | None) -> None:
        if landmark is not None:
            self.meant, self.last_meant = [*self.meant, landmark], self.spots[landmark]
            self.send()

    def handle(self, event: pygame.Event) -> None:
        self.scrolled = scroll(self.scrolled, event, self.session.current.turns)
        if self.unsent:
            self.point(event)
        elif event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED and event.text.strip():
            self.entry.set_text("")
            self.unsent = event.text.strip()
            if self.ask_meant:
                self.described = asked_about(
                    understand(self.unsent, self.session.view("giver"), self.session.games.lexicon)
                )
            self.send()

    def draw_question(self, canvas: Canvas) -> None:
        which = f" ({len(self.meant) + 1} of {len(self.described)})" * (len(self.described) > 1)
        canvas.plate((LEFT, 560, COLUMN, 140), INK)
        canvas.write(f"Click the landmark that you meant{which}", LEFT + 16, 572, 19, WHITE, bold=True)
        canvas.write(f"“{self.unsent[:150]}”", LEFT + 16, 604, 15, WHITE, width=COLUMN - 32)
        canvas.write("Or use Tab and Enter. Esc skips the asking.", LEFT + 16, 674, 14, WHITE)

    def draw(self, canvas: Canvas) -> None:
        turns = self.session.current.turns
        canvas.page(self.page, self.area)
        canvas.write(self.session.title, LEFT, 36, 22, bold=True, anchor="midleft")
        box = LEFT, 62, COLUMN, 486 if self.unsent else 580
        draw_transcript(canvas, box, turns, self.scrolled, partner="follower")
        if self.unsent:
            self.draw_question(canvas)
        elif not turns:
            words = "The follower sees START and its own landmarks, but not the route. Talk it along to STOP."
            canvas.write(words, LEFT + 40, 300, 19, MUTED, width=COLUMN - 80)
        canvas.card((PANEL, 20, 280, 680 if self.panel_open is None else 574))
        heading = "What it understood" if self.panel_open else "Things you can say"
        top = 48 + canvas.write(heading, PANEL + 16, 34, 18, bold=True)
        for line in self.understood if self.panel_open else EXAMPLES:
            top += 14 + canvas.write(line, PANEL + 16, top, 16, TEXT if self.panel_open else MUTED, width=248)
