"""A record at one moment: both maps, the dialogue, and what each player made of it. It needs no window."""

from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

import pygame

from ...game.drawing.lines import draw_dot, draw_line, draw_ring
from ...game.drawing.page import draw_page
from ...game.drawing.picture import draw_marks
from ...game.drawing.style import COLOURS, HIT, MISS, MUTED, PEN, TEXT, WHITE
from ...game.record import Episode
from ...game.settings import ROLES
from ...lab.review.story import Story
from .beliefs import BeliefPanel
from .canvas import Canvas
from .transcript import draw_transcript

KEPT, PIXELS = 64, 60_000_000  # maps that stay ready to be shown, and the most pixels in their pages
LEFT, COLUMN = 844, 416
PACE = {"giver": 1.8, "follower": 0.9}  # seconds for which a turn stays when playing


class Review:
    """A record shown at one `position`, which counts the turns of all its maps from the start."""

    def __init__(self, episode: Episode) -> None:
        self.episode, self.panel, self.position = episode, BeliefPanel(), 0
        self.starts = [0, *accumulate(len(played.turns) + 1 for played in episode.maps)]
        self.last, self.story = self.starts[-1] - 1, lru_cache(KEPT)(lambda i: Story(episode.header, episode.maps[i]))
        for index in reversed(range(min(KEPT, len(episode.maps)))):
            self.story(index)

    def build(self, canvas: Canvas) -> None:
        def clean(index: int) -> list[tuple[pygame.Surface, pygame.Rect, float]]:
            pair = self.episode.maps[index].pair
            places = (canvas.fit(pair.size, (20 + 410 * i, 56, 400, 554)) for i in range(2))
            return [
                (draw_page(pair, role, scale), area, scale) for role, (area, scale) in zip(ROLES, places, strict=True)
            ]

        self.room = max(1, min(KEPT, int(PIXELS / (800 * 554 * canvas.unit**2 + 1))))
        self.clean, self.prepared = lru_cache(self.room)(clean), 0
        self.seek(self.position)

    def prepare(self) -> None:
        """Get one more map ready, so that a jump to it will be quick."""
        if self.prepared < min(self.room, len(self.episode.maps)):
            self.clean(self.prepared)
            self.prepared += 1

    def locate(self, position: int) -> tuple[int, int]:
        index = bisect_right(self.starts, position) - 1
        return index, position - self.starts[index]

    def next_trouble(self, kind: str) -> int | None:
        places = ((each, *self.locate(each)) for each in range(self.position + 1, self.last + 1))
        return next((position for position, index, turns in places if self.story(index).trouble(turns) == kind), None)

    def seek(self, position: int) -> None:
        self.position = min(max(position, 0), self.last)
        self.index, count = self.locate(self.position)
        self.played, self.moment = self.episode.maps[self.index], self.story(self.index).at(count)
        self.turns, self.pages = self.played.turns[:count], []
        self.score = self.played.score if count == len(self.played.turns) else None
        self.pause = 3.0 if self.score else PACE[self.turns[-1].role] if self.turns else 1.0
        pair, moment = self.played.pair, self.moment
        weighed = [(i, COLOURS["orange"]) for i, _ in moment.candidates]
        took = [(i, MISS if moment.trouble == "mistake" else HIT) for i in moment.took]
        rings = (pair.giver, [(i, HIT) for i in moment.meant]), (pair.follower, weighed + took)
        for (clean, area, scale), (landmarks, ringed) in zip(self.clean(self.index), rings, strict=True):
            self.pages.append((page := clean.copy(), area, scale))
            draw_line(page, moment.line, scale, PEN, 0.36)
            draw_dot(page, moment.line[-1], scale, PEN, 1.4)
            for i, colour in ringed:
                draw_ring(page, complex(*landmarks[i].at), 1.3 * pair.radius, scale, colour, 0.5)
            if self.score:
                draw_marks(page, pair, scale, self.score.missed)
        self.panel.follow(self.turns or self.played.turns[:1])

    def draw_chances(self, canvas: Canvas) -> None:
        pair, (_, area, scale) = self.played.pair, self.pages[1]
        for i, chance in dict(reversed(self.moment.candidates)).items():
            across, down = pair.follower[i].at
            over = pygame.Vector2(across, max(16 * canvas.unit / scale, down - 1.3 * pair.radius))
            x, y = canvas.locate(over * scale + area.topleft)
            canvas.plate((x - 19, y - 15, 38, 17), WHITE, 8)
            canvas.write(f"{chance:.0%}", x, y - 7, 12, bold=True, anchor="center")

    def draw_notes(self, canvas: Canvas, top: float, bottom: float) -> None:
        canvas.surface.set_clip(canvas.rect((LEFT, top, COLUMN, bottom - top)))
        for heading, words in self.moment.notes:
            wrong = heading == "Took" and self.moment.trouble == "mistake"
            canvas.write(heading, LEFT + 14, top, 14, MUTED)
            top += 4 + canvas.write(words, LEFT + 82, top, 14, MISS if wrong else TEXT, bold=wrong, width=COLUMN - 96)
        canvas.surface.set_clip(None)

    def draw(self, canvas: Canvas) -> None:
        header, played = self.episode.header, self.played
        for i, (role, player) in enumerate(zip(ROLES, (header.speaker, header.follower), strict=True)):
            canvas.write(f"{role.title()}: {player[:30]}", 220 + 410 * i, 32, 20, bold=True, anchor="center")
            canvas.page(*self.pages[i][:2])
        self.draw_chances(canvas)
        canvas.write(f"Map {self.index + 1} of {len(self.episode.maps)}", LEFT, 32, 20, bold=True, anchor="midleft")
        where = f"turn {len(self.turns)} of {len(played.turns)}" + ("" if played.score else ", unfinished")
        where = f"{self.score.hit} of {self.score.legs} legs hit" if self.score else where
        canvas.write(where, 1260, 33, 16, MUTED, anchor="midright")
        split = 464 if self.panel.beliefs else 610
        draw_transcript(canvas, (LEFT, 56, COLUMN, split - 296), self.turns, size=16)
        canvas.card((LEFT, split - 230, COLUMN, 230 - 10 * bool(self.panel.beliefs)))
        self.draw_notes(canvas, split - 220, split - 12)
        if not self.turns:
            canvas.write("Space plays, and the arrow keys step.", LEFT + COLUMN / 2, 140, 16, MUTED, anchor="center")
            words = "What each player made of a turn will show here."
            canvas.write(words, LEFT + COLUMN / 2, split - 120, 14, MUTED, anchor="center")
        if self.panel.beliefs:
            canvas.card((LEFT, split, COLUMN, 146))
            self.panel.draw_bars(canvas, LEFT + 14, split + 6, COLUMN - (150 if self.panel.ink else 28), row=16.5)
            self.panel.draw_ink(canvas, played.pair, (LEFT + COLUMN - 126, split + 6, 120, 134))
