"""Opening the display, and a plain window that shows frames."""

import os

import pygame

from ..arrays.structs import Array
from ..errors import MapTaskError

NO_DISPLAY = "there is no display to open a window on: run this on a desktop, or under xvfb-run"


def open_display() -> None:
    """Start the display, and not sound, which is slow. SDL's invisible display counts only if it is asked for."""
    os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)  # or Wayland's library prints an error of its own
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")  # or Windows stretches a small picture
    try:
        pygame.display.init()
    except pygame.error:
        raise MapTaskError(NO_DISPLAY) from None
    if pygame.display.get_driver() in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
        close_display()
        raise MapTaskError(NO_DISPLAY)
    if pygame.display.get_driver() == "x11":  # going through OpenGL only adds time and memory there
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.display.set_caption("maptask")


def close_display() -> None:
    pygame.display.quit()


def show_frame(frame: Array, side: int = 768) -> None:
    window = pygame.display.get_surface()
    if window is None:
        open_display()
        window = pygame.display.set_mode((side, side))
    pygame.event.pump()
    picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
    window.blit(pygame.transform.smoothscale(picture, (side, side)), (0, 0))
    pygame.display.flip()
