"""The window: its loop, its widgets and the one screen that is showing."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from threading import Thread
from typing import Self

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UITextEntryLine

from ...game.drawing.screen import close_display, open_display
from ...game.drawing.sprites import sprite
from ...game.drawing.style import BACKDROP, MUTED, WHITE, blend
from .canvas import HEIGHT, WIDTH, Box, Canvas
from .theme import draw_any_script, theme

type Action = Callable[[], object]
FRAME_RATE = 60
SETTLE = 1.0  # seconds for which frames are drawn after anything happens; an idle window costs nothing
LONGEST_TYPED = 300
PLACES = "abcdefghijklmnopqrstuvwxyz1234567890"  # in the order of their scancodes
SAME_KEYS = {pygame.K_KP_ENTER: pygame.K_RETURN} | {pygame.K_KP_1 + i: pygame.K_1 + i for i in range(9)}


def shortcut_key(event: pygame.Event) -> int:
    """The key for shortcuts. One that is no Latin letter or digit counts as the US key in its place."""
    key, place = SAME_KEYS.get(event.key, event.key), event.dict.get("scancode", 0) - pygame.KSCAN_A
    return ord(PLACES[place]) if 0 <= place < len(PLACES) and key not in map(ord, PLACES) else key


def in_background(work: Callable[[], object]) -> Future:
    """Run work on a daemon thread, as an executor's would keep the process alive after the window closes."""
    future: Future = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


class Screen(ABC):
    def __init__(self, window: Window) -> None:
        self.window = window

    @abstractmethod
    def build(self, canvas: Canvas) -> None:
        """Make the widgets and the costly pictures. It is called again when the window changes size."""

    @abstractmethod
    def draw(self, canvas: Canvas) -> None: ...

    def handle(self, event: pygame.Event) -> None:  # noqa: B027
        """React to an event that no widget or shortcut took."""

    def update(self, seconds: float) -> bool:
        """Let time pass, and return whether anything is moving."""
        return False


class Window:
    screen: Screen

    def __init__(self, size: tuple[int, int] | None = None) -> None:
        open_display()
        pygame.font.init()
        desktop = pygame.display.get_desktop_sizes()[0]
        zoom = min(1.0, desktop[0] / WIDTH, desktop[1] / HEIGHT)
        zoom = max(zoom, 0.8 * min(desktop[0] / WIDTH, desktop[1] / HEIGHT))
        size = size or (round(WIDTH * zoom), round(HEIGHT * zoom))
        self.native = pygame.Window("maptask", size, resizable=True, allow_high_dpi=True)
        self.native.set_icon(sprite({"category": "birds", "kind": "owl", "colour": "orange"}, 32))
        self.size, self.running, self.idle, self.shortcut = (0, 0), True, 0.0, False
        self.actions: dict[UIButton, Action] = {}
        self.keys: dict[int, list[UIButton]] = {}
        self.typing: UITextEntryLine | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.native.destroy()
        close_display()

    def in_pixels(self, point: tuple[float, float]) -> tuple[float, float]:
        """Convert a mouse position to pixels. On a high-DPI screen it comes in points, of several pixels each."""
        density = self.size[0] / self.native.size[0]
        return point[0] * density, point[1] * density

    def show(self, screen: Screen) -> None:
        surface = self.native.get_surface()
        draft = self.typing if self.typing and screen is self.screen else None
        text, focused = (draft.get_text(), draft.is_focused) if draft else ("", False)
        self.screen, self.canvas, self.idle = screen, Canvas(surface), 0.0
        if surface.size != self.size:
            self.size = surface.size
            self.manager = pygame_gui.UIManager(self.size, theme(self.canvas), enable_live_theme_updates=False)
            self.manager.mouse_pos_scale_factor = list(self.in_pixels((1, 1)))
            draw_any_script(self.manager)
        self.manager.clear_and_reset()
        self.actions, self.keys, self.typing = {}, {}, None
        screen.build(self.canvas)
        if self.typing and (text or focused):  # a line half typed outlives a change of size
            self.typing.set_text(text)
            self.typing.focus()

    def button(
        self, label: str, box: Box, action: Action, *keys: int, main: bool = False, chosen: bool = False
    ) -> UIButton:
        """Add a button, which any of the `keys` also presses. Of the buttons that share a key, the newest takes it."""
        button = UIButton(
            self.canvas.rect(box), label, self.manager, object_id="#main" if main else "#chosen" if chosen else None
        )
        self.actions[button] = action
        for key in keys:
            self.keys.setdefault(key, []).insert(0, button)
        return button

    def entry(self, box: Box, hint: str, sticky: bool = False) -> UITextEntryLine:
        """Add the screen's text box. With the focus, which a `sticky` one keeps, it takes letters and Enter."""
        self.typing, self.sticky = UITextEntryLine(self.canvas.rect(box), self.manager), sticky
        self.hint = self.canvas.text(hint, 17, blend(MUTED, WHITE, 0.25))
        self.typing.set_text_length_limit(LONGEST_TYPED)
        return self.typing

    def remove(self, buttons: Iterable[UIButton]) -> None:
        for button in buttons:
            button.kill()
            self.actions.pop(button, None)
        self.keys = {key: [each for each in sharing if each in self.actions] for key, sharing in self.keys.items()}

    def quit(self) -> None:
        self.running = False

    def dispatch(self, event: pygame.Event) -> None:
        button, entry = None, self.typing
        # pygame_gui keeps a selection of text that is gone, and fails on deleting it.
        if entry and max(*entry.select_range, entry.edit_position) > len(entry.text):
            entry.select_range, entry.edit_position = [0, 0], len(entry.text)
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self.quit()
        elif event.type == pygame_gui.UI_BUTTON_PRESSED:
            button = event.ui_element
        elif event.type == pygame.KEYDOWN:
            key, typing = shortcut_key(event), entry and entry.is_focused
            button = None if typing and key < pygame.K_F1 else next(iter(self.keys.get(key, ())), None)
            self.shortcut = button is not None and pygame.K_SPACE <= key <= pygame.K_z
        if button in self.actions:
            if button.is_enabled:
                self.actions[button]()
        elif event.type == pygame.TEXTINPUT and self.shortcut:  # the key has done its work, and types nothing
            self.shortcut = False
        elif not self.manager.process_events(event):
            placed = {"pos": self.in_pixels(event.pos)} if "pos" in event.dict else {}
            self.screen.handle(pygame.Event(event.type, event.dict | placed))

    def draw_hint(self) -> None:
        """Draw the empty box's hint. pygame_gui's own looks like typed text, and goes when the box has the focus."""
        if self.typing and self.typing.visible and not self.typing.get_text():
            x, y = self.canvas.locate(self.typing.rect.midleft)
            self.canvas.put(self.hint, x + 16, y, "midleft")

    def frame(self, events: Iterable[pygame.Event], seconds: float) -> None:
        if self.native.get_surface().size != self.size:
            self.show(self.screen)
        self.idle += seconds
        for event in events:
            self.dispatch(event)
            self.idle = 0.0
        if self.typing and self.sticky and self.typing.visible and not self.typing.is_focused:
            self.typing.focus()
        if self.screen.update(seconds) or self.idle < SETTLE:
            self.manager.update(seconds)
            self.canvas.surface.fill(BACKDROP)
            self.screen.draw(self.canvas)
            self.manager.draw_ui(self.canvas.surface)
            self.draw_hint()
            self.native.flip()

    def run(self, screen: Screen) -> None:
        self.show(screen)
        clock = pygame.Clock()
        while self.running:
            seconds = min(clock.tick(FRAME_RATE) / 1000, 0.1)
            self.frame(pygame.event.get(), seconds)
