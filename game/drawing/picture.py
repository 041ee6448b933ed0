"""Pictures for after a game: the drawn line beside the true route, and both maps together."""

import io
from collections.abc import Sequence
from math import ceil, sqrt
from pathlib import Path

import pygame
from PIL import Image

from ..arrays.geometry import to_points
from ..arrays.structs import Array
from ..errors import MapTaskError
from ..files import write_new
from ..maps import Landmark, MapPair
from ..scoring import Score
from ..settings import ROLES, Role
from .lines import WIDTH, draw_dot, draw_line
from .outlines import path
from .page import draw_land, draw_page, draw_words
from .style import BACKDROP, HIT, MISS, PAPER, PEN, RGB, ROUTE, TEXT, WHITE, blend
from .typeface import font

MARGIN, HEADING, CAPTION = 3, 7, 3  # units round the pages, above them and below
WIDEST = 4200  # pixels, for a picture of many maps
TICK = [path("-.4,.02 -.12,.3"), path("-.12,.3 .4,-.28")]
CROSS = [path("-.45,-.45 .45,.45"), path("-.45,.45 .45,-.45")]


def draw_result(pair: MapPair, role: Role, scale: float, line: Array, missed: Sequence[int] | None) -> pygame.Surface:
    """A page with the true route, the drawn `line` and, unless `missed` is None, a tick or a cross for each leg."""
    page, route = draw_land(pair, role, scale), to_points(pair.route)
    if role == "follower":
        draw_line(page, route, scale, PAPER, WIDTH + 0.3)  # so that it shows on ink
    draw_line(page, route, scale, ROUTE)
    draw_line(page, line, scale, PEN, 0.7 * WIDTH)  # thinner, so that a perfect line leaves the route in sight
    draw_words(page, pair, role, scale, route)
    if missed is not None:
        draw_marks(page, pair, scale, missed)
    return page


def draw_marks(page: pygame.Surface, pair: MapPair, scale: float, missed: Sequence[int]) -> None:
    for leg, at in enumerate(pair.leg_ends):
        draw_mark(page, at, scale, leg in missed)


def draw_mark(page: pygame.Surface, at: complex, scale: float, missed: bool) -> None:
    colour, width, strokes = (MISS, 2.2, CROSS) if missed else (HIT, 1.6, TICK)
    draw_dot(page, at, scale, WHITE, width + 0.35)
    draw_dot(page, at, scale, colour, width)
    for stroke in strokes:
        draw_line(page, at + stroke, scale, WHITE, 0.14 * width)


def draw_pair(
    pair: MapPair, scale: float = 10, line: Array | None = None, missed: Sequence[int] | None = None
) -> pygame.Surface:
    """Both pages side by side: plain, or as results if there is a `line`."""
    width, height = pair.size
    size = round((2 * width + 3 * MARGIN) * scale), round((height + HEADING + MARGIN) * scale)
    picture = pygame.Surface(size, depth=32)
    picture.fill(BACKDROP)
    for i, role in enumerate(ROLES):
        page = draw_page(pair, role, scale) if line is None else draw_result(pair, role, scale, line, missed)
        area = page.get_rect(topleft=(round((MARGIN + i * (width + MARGIN)) * scale), round(HEADING * scale)))
        for spread in range(round(0.8 * scale), 0, -1):
            shadow = blend(BACKDROP, ROUTE, 0.25 * max(0, 1 - spread / scale) ** 2)
            outer = area.inflate(2 * spread, 2 * spread).move(0, spread // 2)
            pygame.draw.rect(picture, shadow, outer, border_radius=spread)
        picture.blit(page, area)
        title = font(round(3.2 * scale), True).render(role.title(), True, TEXT)
        picture.blit(title, title.get_rect(center=(area.centerx, 0.54 * area.top)))
    return picture


def stack_results(results: Sequence[tuple[MapPair, Array, Score | None]]) -> pygame.Surface:
    """Several maps with their lines, in reading order. A map without a score was left unfinished."""
    columns = ceil(sqrt(len(results) / 3))
    width = 2 * max(pair.size[0] for pair, _, _ in results) + 3 * MARGIN
    height = max(pair.size[1] for pair, _, _ in results) + HEADING + MARGIN + CAPTION
    scale = min(1400, WIDEST / columns) / max(width, height)
    picture = pygame.Surface((columns * width * scale, ceil(len(results) / columns) * height * scale), depth=32)
    picture.fill(BACKDROP)
    for i, (pair, line, score) in enumerate(results):
        corner = pygame.Vector2(i % columns * width, i // columns * height) * scale
        picture.blit(draw_pair(pair, scale, line, score.missed if score else None), corner)
        outcome = (
            f"{score.hit} of {score.legs} legs hit, cost {score.cost / score.legs:.2f} a leg" if score else "unfinished"
        )
        caption = font(round(2.6 * scale)).render(f"Map {i + 1}: {outcome}", True, TEXT)
        picture.blit(caption, caption.get_rect(center=corner + pygame.Vector2(width / 2, height - CAPTION) * scale))
    return picture


def draw_detail(pair: MapPair, centre: complex, side: float, scale: float) -> tuple[Array, list[Landmark]]:
    """A square of the giver's page without the route, as rows of RGB pixels; and the landmarks in it."""
    land = draw_land(pair, "giver", scale)
    area = pygame.Rect(0, 0, side * scale, side * scale).move_to(center=(centre.real * scale, centre.imag * scale))
    area.clamp_ip(land.get_rect())
    inside = [each for each in pair.giver if area.collidepoint(pygame.Vector2(each.at) * scale)]
    return pygame.surfarray.array3d(land.subsurface(area)).swapaxes(0, 1), inside


def draw_lines(pair: MapPair, lines: Sequence[Array]) -> pygame.Surface:
    """The follower's page once for each line, in reading order."""
    columns = ceil(sqrt(len(lines)))
    scale = min(900, WIDEST / columns) / max(pair.size)
    page = draw_page(pair, "follower", scale)
    picture = pygame.Surface((columns * page.width, ceil(len(lines) / columns) * page.height), depth=32)
    picture.fill(BACKDROP)
    for i, line in enumerate(lines):
        draw_line(copy := page.copy(), line, scale, PEN)
        picture.blit(copy, (i % columns * page.width, i // columns * page.height))
    return picture


def save_picture(picture: pygame.Surface, path: Path) -> None:
    if path.suffix.lower() != ".png":
        raise MapTaskError(f"{path}: end the picture's name in .png")
    write_new(path, encoded(picture, "png"))


def encoded(picture: pygame.Surface, kind: str) -> bytes:
    """A surface of 32 bits a pixel as a picture file's bytes. pygame's own PNG writer has no quick setting."""
    image = Image.frombuffer("RGB", picture.size, picture.get_buffer(), "raw", "BGRX")
    image.save(file := io.BytesIO(), kind, compress_level=2, quality=85)
    return file.getvalue()


def flattened(picture: pygame.Surface, ground: RGB = PAPER) -> Array:
    """Rows of RGB pixels."""
    page = pygame.Surface(picture.size, depth=32)
    page.fill(ground)
    page.blit(picture)
    return pygame.surfarray.array3d(page).swapaxes(0, 1)
