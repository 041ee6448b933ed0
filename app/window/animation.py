"""A record as a GIF: the viewer's picture, a frame a turn."""

import io
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pygame
from PIL import Image

from ...game.drawing.style import BACKDROP
from ...game.errors import MapTaskError
from ...game.files import write_new
from ...game.record import Episode
from ...lab.support.progress import Progress, silent
from .canvas import HEIGHT, WIDTH, Canvas
from .review import Review

MOST_FRAMES, SHOWN = 600, 630  # the rows below have only the viewer's controls


def write_gif(episode: Episode, path: Path, progress: Progress = silent) -> None:
    review, canvas = Review(episode), Canvas(pygame.Surface((WIDTH, HEIGHT)))
    if review.last >= MOST_FRAMES:
        raise MapTaskError(f"a GIF holds {MOST_FRAMES} turns, and this has {review.last:,}: pick a map with --only")
    review.build(canvas)

    def picture(position: int) -> Image.Image:
        review.seek(position)
        review.panel.update(1.0)
        canvas.surface.fill(BACKDROP)
        review.draw(canvas)
        return Image.frombytes("RGB", (WIDTH, SHOWN), pygame.image.tobytes(canvas.surface, "RGB"))  # the top rows

    def frames() -> Iterator[Image.Image]:
        """A map keeps one palette, so that each frame stores only what has changed."""
        for first, end in pairwise(review.starts):
            palette = picture(end - 1).quantize(255, Image.Quantize.FASTOCTREE)
            for position in range(first, end):
                frame = picture(position).quantize(palette=palette, dither=Image.Dither.NONE)
                frame.info["duration"] = 1000 * review.pause
                progress(1)
                yield frame

    rest, file = frames(), io.BytesIO()
    next(rest).save(file, "GIF", save_all=True, append_images=rest, loop=0)
    write_new(path, file.getvalue())
