"""The replay viewer: both maps, the transcript and the speaker's beliefs, at any turn of a record."""

from bisect import bisect_right
from functools import lru_cache, partial
from itertools import accumulate

import pygame
from pygame_gui.elements import UIHorizontalSlider

from ...game.drawing.lines import draw_dot, draw_line
from ...game.drawing.page import draw_page
from ...game.drawing.picture import draw_result
from ...game.drawing.style import MUTED, PEN, TEXT
from ...game.record import Episode
from ...game.settings import ROLES
from ...lab.replay import replay
from .beliefs import BeliefPanel
from .canvas import Canvas
from .stage import Screen, Stage
from .transcript import draw_transcript

PACE = {"giver": 1.8, "follower": 0.7}  # seconds for which a turn stays when playing


class Viewer(Screen):
    """A moment is a map and the number of its turns taken. `position` counts them all, from the first map's start."""

    def __init__(self, stage: Stage, episode: Episode) -> None:
        super().__init__(stage)
        self.episode, self.panel = episode, BeliefPanel()
        self.starts = [0, *accumulate(len(played.turns) + 1 for played in episode.maps)]
        self.last, self.position, self.playing, self.wait = self.starts[-1] - 1, 0, False, 0.0
        self.lines = lru_cache(2)(lambda index: replay(episode.maps[index]).lines)

    def build(self, canvas: Canvas) -> None:
        button = self.stage.button
        self.play_button = button("", (20, 660, 140, 42), self.toggle, pygame.K_SPACE, main=True)
        button("Back", (170, 660, 80, 42), partial(self.step, -1), pygame.K_LEFT)
        button("Step", (258, 660, 80, 42), partial(self.step, 1), pygame.K_RIGHT)
        button("Previous", (1072, 660, 90, 42), partial(self.skip, -1), pygame.K_PAGEUP, pygame.K_UP)
        button("Next map", (1170, 660, 90, 42), partial(self.skip, 1), pygame.K_PAGEDOWN, pygame.K_DOWN)
        track = canvas.rect((352, 669, 706, 24))
        self.slider = UIHorizontalSlider(track, 0.0, (0.0, max(1.0, self.last)), self.stage.manager)
        self.scrubbing, self.clean = False, lru_cache(2)(partial(self.draw_pages, canvas))
        self.seek(self.position)

    def draw_pages(self, canvas: Canvas, index: int, scored: bool) -> list[tuple[pygame.Surface, pygame.Rect, float]]:
        played, pages = self.episode.maps[index], []
        for i, role in enumerate(ROLES):
            area, scale = canvas.fit(played.pair.size, (20 + 436 * i, 60, 422, 584))
            if scored and played.score:
                pages.append(
                    (draw_result(played.pair, role, scale, self.lines(index)[-1], played.score.missed), area, scale)
                )
            else:
                pages.append((draw_page(played.pair, role, scale), area, scale))
        return pages

    def seek(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)
        self.index = bisect_right(self.starts, self.position) - 1
        played = self.episode.maps[self.index]
        self.turns = played.turns[: self.position - self.starts[self.index]]
        self.score = played.score if len(self.turns) == len(played.turns) else None
        self.pages, line = [], self.lines(self.index)[len(self.turns)]
        for clean, area, scale in self.clean(self.index, bool(self.score)):
            self.pages.append((page := clean.copy(), area))
            if not self.score:
                draw_line(page, line, scale, PEN)
                draw_dot(page, line[-1], scale, PEN, 1.6)
        self.panel.follow(self.turns or played.turns[:1])
        self.playing &= self.position < self.last
        self.wait = 3.0 if self.score else PACE[self.turns[-1].role] if self.turns else 0.7
        self.slider.set_current_value(self.position)
        self.play_button.set_text("Pause (Space)" if self.playing else "Play (Space)")

    def toggle(self) -> None:
        self.playing = not self.playing
        self.seek((self.position + 1) % (self.last + 1) if self.playing else self.position)

    def step(self, turns: int) -> None:
        self.playing = False
        self.seek(self.position + turns)

    def skip(self, maps: int) -> None:
        self.step(self.starts[max(0, self.index + maps)] - self.position)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_HOME, pygame.K_END):
            self.step(self.last if event.key == pygame.K_END else -self.last)
        elif event.type == pygame.MOUSEWHEEL:
            self.step(-event.y)

    def update(self, seconds: float) -> bool:
        # The slider's own click moves it by a notch; a scrubber should jump to the mouse and stay with it.
        track, mouse, down = self.slider.rect, pygame.mouse.get_pos(), pygame.mouse.get_pressed()[0]
        self.scrubbing = down and (self.scrubbing or track.inflate(0, track.height).collidepoint(mouse))
        if self.scrubbing:
            share = (mouse[0] - track.left - track.height / 2) / max(1, track.width - track.height)
            self.step(round(share * self.last) - self.position)
        self.wait -= seconds
        if self.playing and self.wait < 0:
            self.seek(self.position + 1)
        self.panel.update(seconds)
        return self.playing or self.scrubbing

    def draw(self, canvas: Canvas) -> None:
        header, played = self.episode.header, self.episode.maps[self.index]
        for i, (role, player) in enumerate(zip(ROLES, (header.speaker, header.follower), strict=True)):
            canvas.put(canvas.text(f"{role.title()}: {player[:32]}", 20, TEXT, True), 231 + 436 * i, 34, "center")
            canvas.page(*self.pages[i])
        canvas.put(canvas.text(f"Map {self.index + 1} of {len(self.episode.maps)}", 20, TEXT, True), 894, 34, "midleft")
        where = f"turn {len(self.turns)} of {len(played.turns)}" + ("" if played.score else ", unfinished")
        where = f"{self.score.hit} of {self.score.legs} legs hit" if self.score else where
        canvas.put(canvas.text(where, 16, MUTED), 1260, 35, "midright")
        draw_transcript(canvas, (894, 60, 366, 290), self.turns, 17)
        canvas.card((894, 364, 366, 280))
        top = self.panel.draw_bars(canvas, 908, 376, 216 if self.panel.ink else 338)
        self.panel.draw_ink(canvas, played.pair.size, (1136, 376, 114, 170))
        canvas.put(canvas.text(self.panel.reason, 14, TEXT, False, 338), 908, max(top + 6, 560))


def view(episode: Episode) -> None:
    with Stage() as stage:
        stage.run(Viewer(stage, episode))
