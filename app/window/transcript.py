"""The dialogue as speech bubbles, the latest at the bottom."""

from collections.abc import Sequence

import pygame

from ...game.drawing.style import BACKDROP, INK, MUTED, PEN, TEXT, WHITE, blend
from ...game.record import TurnEvent
from ...game.settings import Role
from .canvas import Box, Canvas

MARGIN, PADDING = 14, 10
THEIRS, OURS = blend(WHITE, BACKDROP, 0.45), blend(WHITE, PEN, 0.13)


def scroll(back: int, event: pygame.Event, turns: Sequence[TurnEvent]) -> int:
    """How many exchanges `back` the dialogue is shown, once the wheel or the page keys have had their effect."""
    if event.type == pygame.MOUSEWHEEL:
        back += event.y
    elif event.type == pygame.KEYDOWN:
        back += (event.key == pygame.K_PAGEUP) - (event.key == pygame.K_PAGEDOWN)
    return min(max(0, back), max(0, len(turns) - 1) // 2)


def draw_transcript(
    canvas: Canvas, box: Box, turns: Sequence[TurnEvent], back: int = 0, size: float = 21, partner: Role = "giver"
) -> None:
    """Draw the dialogue, scrolled `back` by some exchanges. The `partner`'s last turn stands out."""
    left, top, width, height = box
    canvas.card(box)
    spotlight = max((i for i, turn in enumerate(turns) if turn.role == partner), default=-1)
    bottom = top + height - MARGIN
    if back:
        words = canvas.text(f"{2 * back} later turns: Page Down", 14, PEN, True)
        bottom -= 8 + canvas.put(words, left + width / 2, bottom, "midbottom")
    canvas.surface.set_clip(canvas.rect((left, top + 2, width, height - 4)))
    for number in reversed(range(len(turns) - 2 * back)):
        turn, lit = turns[number], number == spotlight
        room = (width - 2 * (MARGIN + PADDING)) * (1 if lit else 0.85)
        colour = WHITE if lit else TEXT if number > spotlight else blend(TEXT, MUTED, 0.6)
        words = canvas.text(turn.text, size if lit else 15, colour, False, room)
        across = words.get_bounding_rect().right / canvas.unit + 2 * PADDING
        down = words.height / canvas.unit + PADDING * (2 if lit else 1.2)
        if bottom - down < top + MARGIN / 2 and number < spotlight:
            break
        x = left + MARGIN if turn.role == partner else left + width - MARGIN - across
        canvas.plate((x, bottom - down, across, down), INK if lit else THEIRS if turn.role == partner else OURS)
        canvas.put(words, x + PADDING, bottom - down / 2, "midleft")
        bottom -= down + 7
    canvas.surface.set_clip(None)
