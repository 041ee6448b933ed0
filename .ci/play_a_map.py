"""Run `maptask play` with a script at the keyboard: Enter to start and to acknowledge, until the map has a score."""

import threading
import time

import pygame

from maptask.app.cli import main
from maptask.game.files import data_folder


def press_keys():
    while not any(b'"event":"score"' in path.read_bytes() for path in data_folder().glob("records/*")):
        time.sleep(0.1)
        if pygame.display.get_init():
            for key in (pygame.K_RIGHT, pygame.K_RETURN):
                pygame.event.post(pygame.Event(pygame.KEYDOWN, key=key, mod=0))
    pygame.event.post(pygame.Event(pygame.QUIT))


if __name__ == "__main__":
    threading.Thread(target=press_keys, daemon=True).start()
    main(["play", "--maps", "1", "--seed", "0"])
