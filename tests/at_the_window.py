"""Someone at the window, who sends the events that a mouse and a keyboard would."""

import numpy as np
import pygame

from maptask.game.arrays.geometry import distances_along, to_points


class Person:
    def __init__(self, window):
        self.window = window

    def send(self, kind, **fields):
        self.window.frame([pygame.Event(kind, fields), *pygame.event.get()], 1 / 60)

    def press(self, *keys):
        for key in keys:
            self.send(pygame.KEYDOWN, key=key, mod=0)
            self.send(pygame.KEYUP, key=key, mod=0)

    def type(self, text):
        for letter in text:
            self.send(pygame.KEYDOWN, key=ord(letter), mod=0, unicode=letter)
            self.send(pygame.TEXTINPUT, text=letter)
        self.send(pygame.KEYDOWN, key=pygame.K_RETURN, mod=0, unicode="\r")
        self.send(pygame.KEYUP, key=pygame.K_RETURN, mod=0)

    def drag(self, *points):
        """Through points of the map. Through just one, it is a click."""
        pad = self.window.screen.pad
        pixels = [(pad.area.left + at.real * pad.scale, pad.area.top + at.imag * pad.scale) for at in points]
        self.send(pygame.MOUSEBUTTONDOWN, button=1, pos=pixels[0])
        for pixel in pixels[1:]:
            self.send(pygame.MOUSEMOTION, pos=pixel)
        self.send(pygame.MOUSEBUTTONUP, button=1, pos=pixels[-1])

    def follow_route(self):
        pair = self.window.screen.pad.pair
        route = to_points(pair.route)
        for start, end in zip([0] + [leg.along for leg in pair.legs], pair.legs, strict=False):
            self.drag(*np.interp(np.linspace(start, end.along + 1, 5), distances_along(route), route))

    @property
    def said(self):
        return self.window.screen.session.current.turns[-2].acts
