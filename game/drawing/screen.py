"""Opening the display, and a plain window that shows frames."""


import pygame

from ..compiled import Array


def show_frame(frame: Array, side: int = 768) -> None:
    if not pygame.display.get_surface():
        pygame.display.init()
        pygame.display.set_mode((side, side))
        pygame.display.set_caption("maptask")
    pygame.event.pump()
    picture = pygame.surfarray.make_surface(frame.swapaxes(0, 1))
    pygame.display.get_surface().blit(pygame.transform.smoothscale(picture, (side, side)), (0, 0))
    pygame.display.flip()
