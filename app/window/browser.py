"""A list of recorded games, the latest first, to pick one to watch."""

from concurrent.futures import Future
from functools import cache, partial
from pathlib import Path

import pygame

from ...game.drawing.style import INK, MISS, MUTED, TEXT, WHITE
from ...game.errors import MapTaskError, blaming
from ...game.record import Episode, Header, skim_scores
from ...lab.play.rating import Rating
from ...lab.play.replay import verify
from .canvas import Canvas
from .loop import Screen, Window
from .notices import Waiting
from .review import Review
from .viewer import Viewer

ROWS, TOP, ROW = 14, 110, 38
COLUMNS = {"When": 44, "Record": 220, "Giver": 520, "Follower": 740, "Maps": 960, "Legs hit": 1090}


@cache
def summary(path: Path) -> tuple[str, ...]:
    try:
        header, scores = Header.load(path), skim_scores(path)
    except OSError, ValueError:
        return "(damaged)", path.name[:34]
    name = f"{header.study.participant}, {path.stem}" if header.study else path.stem
    hit = "{0.hit} of {0.legs}".format(Rating.of(scores)) if scores else ""
    when, maps = f"{header.started.astimezone():%Y-%m-%d %H:%M}", f"{len(scores)} of {header.settings.maps}"
    return when, name[:34], header.speaker[:24], header.follower[:24], maps, hit


def load(path: Path) -> Review:
    episode = Episode.load(path)
    with blaming(path.name):
        verify(episode)
    return Review(episode)


class Browser(Screen):
    """The screen that lists records. Only those in the rows that show are read."""

    def __init__(self, window: Window, paths: list[Path]) -> None:
        super().__init__(window)
        self.paths, self.chosen, self.fault = sorted(paths, key=lambda path: -path.lstat().st_mtime), 0, ""

    def build(self, canvas: Canvas) -> None:
        button = self.window.button
        button("Watch (Enter)", (20, 662, 160, 42), self.watch, pygame.K_RETURN, main=True)
        button("Newer", (1070, 662, 90, 42), partial(self.move, -ROWS), pygame.K_PAGEUP)
        button("Older", (1170, 662, 90, 42), partial(self.move, ROWS), pygame.K_PAGEDOWN)

    def move(self, rows: int) -> None:
        self.chosen, self.fault = min(max(self.chosen + rows, 0), len(self.paths) - 1), ""

    def watch(self) -> None:
        self.window.show(Waiting(self.window, partial(load, self.paths[self.chosen]), self.opened))

    def opened(self, loaded: Future[Review]) -> None:
        try:
            self.window.show(Viewer(self.window, loaded.result(), partial(self.window.show, self)))
        except (MapTaskError, OSError) as error:
            self.fault = str(error)
            self.window.show(self)

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and event.key in (pygame.K_UP, pygame.K_DOWN):
            self.move(1 if event.key == pygame.K_DOWN else -1)
        elif event.type == pygame.MOUSEWHEEL:
            self.move(-event.y)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            canvas, first = self.window.canvas, self.chosen // ROWS * ROWS
            row = int((canvas.locate(event.pos).y - TOP) // ROW)
            if 0 <= row < min(ROWS, len(self.paths) - first):
                self.chosen = first + row
                self.watch()

    def draw(self, canvas: Canvas) -> None:
        first = self.chosen // ROWS * ROWS
        canvas.write("Recorded games", 20, 38, 26, bold=True, anchor="midleft")
        canvas.write(f"{self.chosen + 1} of {len(self.paths)}", 1260, 40, 16, MUTED, anchor="midright")
        canvas.card((20, 68, 1240, 582))
        for heading, left in COLUMNS.items():
            canvas.write(heading, left, 92, 15, MUTED, bold=True, anchor="midleft")
        for row, path in enumerate(self.paths[first : first + ROWS]):
            lit, top = first + row == self.chosen, TOP + ROW * row
            if lit:
                canvas.plate((30, top, 1220, ROW), INK, 8)
            for cell, left in zip(summary(path), COLUMNS.values(), strict=False):
                canvas.write(cell, left, top + ROW / 2, 16, WHITE if lit else TEXT, anchor="midleft")
        canvas.write(self.fault[-220:], 200, 683, 14, MISS, width=850, anchor="midleft")
