"""The screen on which a person follows: their map, the dialogue, their replies and the speaker's beliefs."""

from collections.abc import Callable
from functools import partial

import pygame
import pygame_gui
from pygame_gui.elements import UIButton

from ...game.acts import Act, has_kind
from ...game.arrays.geometry import to_pairs
from ...game.drawing.style import MUTED, PEN
from ...game.english import say
from ...game.maps import Landmark
from ...game.parser import understand
from ...lab.play.session import Session
from .beliefs import BeliefPanel
from .canvas import Canvas
from .loop import Screen, Window
from .notes import FieldNotes
from .pen import ARROWS, Pad, tab_from
from .transcript import draw_transcript, scroll

INKED = Act(kind="hidden", attribute="colour")
# Any letter or digit may start a typed reply, so these have the keys F2 to F5.
REPLIES = {
    "Which one?": Act(kind="which"),
    "Can’t find it": Act(kind="not_found"),
    "Can’t see the colour": INKED,
    "Say again": Act(kind="again"),
}
HINT = "Drag to draw, or use the arrow keys and Enter. Click a landmark, or press Tab, to say how yours looks."
BIRD_HINT = "Drag to draw, or use the arrow keys and Enter. Point at a bird, or press Tab, for a closer look."
PANEL, COLUMN = 280, 430  # widths


def remarks_on(landmark: Landmark) -> list[Act]:
    attributes = {} if landmark.look else landmark.attributes
    shown = {name: value for name, value in attributes.items() if name != "category"} or attributes
    return [
        Act(kind="hidden" if value is None else "differs", attribute=name, value=value) for name, value in shown.items()
    ]


def label(remark: Act) -> str:
    if remark.kind == "hidden":
        return "It’s under ink" if remark == INKED else f"A blot hides its {remark.attribute}"
    return say([remark], 1).rstrip(".")


def enable(button: UIButton, usable: bool) -> None:
    if button.is_enabled != usable:
        button.enable() if usable else button.disable()


class Following(Screen):
    """The follower's screen. `panel` says whether the beliefs show at first; with None they never can."""

    def __init__(self, window: Window, session: Session, then: Callable[[], None], panel: bool | None = True) -> None:
        super().__init__(window)
        self.session, self.then, self.panel_open = session, then, panel
        self.pad, self.panel = Pad(session.current.pair), BeliefPanel()
        self.noted: list[Act] = []  # remarks that wait for the next acknowledgement
        self.hovered: int | None = None
        self.scrolled, self.pad.line = 0, session.line.copy()
        self.listen()

    def listen(self) -> None:
        self.session.play_agents()
        self.view = self.session.view("follower")
        self.panel.follow(self.session.current.turns, discreet=True)
        self.notes = FieldNotes(self.session, self.view) if self.pad.pair.wildlife else None

    def build(self, canvas: Canvas) -> None:
        shift = 0 if self.panel_open or self.notes else (PANEL + 20) / 2
        self.pad.build(canvas, (20 + shift, 20, 492, 680))
        self.left, half, button = 530 + shift, (COLUMN - 10) / 2, self.window.button
        self.name_button = None
        for i, (words, act) in enumerate(REPLIES.items()):
            box = self.left + i % 2 * (half + 10), 514 + i // 2 * 48, half, 40
            if self.notes and act == INKED:
                self.name_button = button("", box, self.ask_name, pygame.K_F4)
            else:
                button(f"{words} (F{i + 2})", box, partial(self.remark, act), pygame.K_F2 + i)
        self.undo_button = button("Undo (Z)", (self.left, 610, half, 40), self.undo, pygame.K_z, pygame.K_BACKSPACE)
        button("Okay (Enter)", (self.left + half + 10, 610, half, 40), self.acknowledge, pygame.K_RETURN, main=True)
        words = "Hide beliefs (F1)" if self.panel_open else "Show beliefs (F1)"
        if self.panel_open is not None and not self.notes:
            button(words, (self.left + COLUMN - 150, 20, 150, 32), self.toggle_panel, pygame.K_F1)
        self.entry = self.window.entry((self.left, 464, COLUMN, 42), "Or just start typing a reply")
        self.menu: list[UIButton] = []
        self.chosen: int | None = None

    def ask_name(self) -> None:
        if self.notes and self.notes.question:
            self.remark(self.notes.question)

    def toggle_panel(self) -> None:
        self.panel_open = not self.panel_open
        self.window.show(self)

    def reply(self, acts: list[Act], stroke: list[complex], text: str | None = None) -> None:
        self.choose(None)
        self.session.submit("follower", text, acts, to_pairs(stroke))
        if not self.session.to_move:
            return self.then()
        self.pad.settle(self.session.line)
        self.noted, self.scrolled = [], 0
        return self.listen()

    def acknowledge(self) -> None:
        self.reply([Act(kind="okay"), *self.noted], self.pad.lift())

    def remark(self, act: Act) -> None:
        others = [each for each in self.noted if each.attribute != act.attribute]
        if act.attribute and pygame.key.get_mods() & pygame.KMOD_SHIFT:
            self.noted = [*others, act]
            self.choose(None)
        else:
            self.reply([*others, act], [])

    def send(self, text: str) -> None:
        """Send a typed reply, with the stroke in hand if it acknowledges."""
        self.entry.set_text("")
        self.entry.unfocus()
        if text:
            acts = understand(text, self.view, self.session.games.lexicon)
            okay = has_kind(acts, "okay")
            self.reply(acts, self.pad.lift() if okay else [], text)

    def undo(self) -> None:
        if self.pad.stroke:
            self.pad.lift()
        elif self.view.agreed:
            self.reply([Act(kind="undo")], [])

    def choose(self, landmark: int | None) -> None:
        """Offer what can be said of a landmark, or with None put the offer away."""
        self.window.remove(self.menu)
        self.chosen, self.menu = landmark, []
        if landmark is not None:
            pad, canvas = self.pad, self.window.canvas
            below = pad.spots[landmark] * pad.scale + 1.35j * pad.pair.radius * pad.scale
            x, y = canvas.locate(pygame.Vector2(below.real, below.imag) + pad.area.topleft)
            acts = remarks_on(pad.pair.seen_by_follower[landmark])
            hides_pen = pad.pen.imag > pad.spots[landmark].imag and y > 180
            if hides_pen or y + 38 * len(acts) > 710:
                y -= 38 * len(acts) + 2.7 * pad.pair.radius * pad.scale / canvas.unit
            for i, act in enumerate(acts):
                width = max(170, 40 + canvas.text(label(act), 15).width / canvas.unit + 20)
                box, key = (max(4, x - width / 2), y + 38 * i, width, 36), pygame.K_1 + i
                self.menu.append(self.window.button(f"{label(act)} ({chr(key)})", box, partial(self.remark, act), key))

    def handle(self, event: pygame.Event) -> None:
        self.scrolled = scroll(self.scrolled, event, self.session.current.turns)
        pad = self.pad
        if event.type == pygame_gui.UI_TEXT_ENTRY_FINISHED:
            self.send(event.text.strip())
        elif event.type == pygame.TEXTINPUT and event.text.strip():
            self.entry.focus()
            self.entry.process_event(event)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.choose(None)
            pad.pressed = pad.locate(event.pos) if pad.area.collidepoint(event.pos) else None
        elif event.type == pygame.MOUSEMOTION:
            pad.drag(event.pos)
            self.hovered = pad.landmark_at(pad.locate(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and pad.pressed is not None:
            pad.drag(event.pos)
            if pad.dragging:
                self.acknowledge()
            else:
                self.choose(pad.landmark_at(pad.pressed))
                pad.pressed = None
        elif event.type == pygame.KEYUP:
            pad.held.discard(event.key)
        elif event.type == pygame.KEYDOWN and event.key in ARROWS:
            self.choose(None)
            pad.press_arrow(event.key)
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_TAB:
            self.choose(tab_from(pad.pen, pad.spots, self.chosen, event))
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_ESCAPE:
            self.choose(None)
            self.entry.unfocus()
            self.noted = []
            pad.lift()

    def update(self, seconds: float) -> bool:
        self.panel.update(seconds)
        enable(self.undo_button, bool(self.view.agreed or self.pad.stroke))
        if self.name_button and self.notes:
            enable(self.name_button, self.notes.question is not None)
            self.name_button.set_text(f"{self.notes.label} (F4)")
        return self.pad.update(seconds)

    def draw(self, canvas: Canvas) -> None:
        turns, left = self.session.current.turns, self.left
        self.pad.draw(canvas, self.chosen)
        canvas.write(self.session.title, left, 36, 22, bold=True, anchor="midleft")
        draw_transcript(canvas, (left, 62, COLUMN, 392), turns, self.scrolled)
        hint, colour = BIRD_HINT if self.notes else HINT, MUTED
        if self.noted:
            hint, colour = f"With your next line: {' and '.join(label(act).lower() for act in self.noted)}.", PEN
        elif self.menu:
            hint = "Choose what to say. Hold Shift to save it for your next line, and lose no turn."
        canvas.write(hint, left, 662, 14, colour, width=COLUMN)
        if self.notes:
            bird = self.chosen if self.hovered is None else self.hovered
            self.notes.draw(
                canvas, (left + COLUMN + 20, 20, PANEL, 680), None if bird is None else self.pad.pair.follower[bird]
            )
        elif self.panel_open:
            self.draw_panel(canvas, left + COLUMN + 20)

    def draw_panel(self, canvas: Canvas, left: float) -> None:
        canvas.card((left, 20, PANEL, 680))
        left, width = left + 16, PANEL - 32
        canvas.write("What the speaker thinks", left, 34, 18, bold=True)
        top = self.panel.draw_bars(canvas, left, 64, width)
        canvas.write(self.panel.reason, left, top + 12, 15, width=width)
        self.panel.draw_ink(canvas, self.pad.pair, (left, 366, width, 318))
