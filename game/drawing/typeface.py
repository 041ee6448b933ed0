"""The game's type: Lato, with other fonts for the scripts and emoji that it lacks."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

import pygame
import pygame.freetype

FONTS = Path(__file__).parent / "fonts"
PLAIN = re.compile(r"[ -~’“”…]+")  # text that needs no search among the fonts
MODIFIERS = re.compile("[\ufe00-\ufe0f\U0001f3fb-\U0001f3ff]")  # of an emoji's style and skin tone
# A line may break after a space, or after a character of a script that has no spaces.
PIECES = re.compile(r"[^ \u2e80-\u9fff\uff00-\uffef]+ *|. *")


@cache
def fallbacks() -> tuple[Path, ...]:
    """The fonts to try after Lato, the best looking first. The last two have nearly all of Unicode."""
    from matplotlib import get_data_path

    dejavu = Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf")
    return dejavu, *(FONTS / name for name in ("DroidSansFallback.ttf", "unifont.otf", "unifont_upper.otf"))


@lru_cache(maxsize=4096)
def has_glyph(path: Path, letter: str) -> bool:
    pygame.freetype.init()
    return pygame.freetype.Font(path, 12).get_metrics(letter)[0] is not None


def directions(text: str) -> list[bool]:
    """Whether each character runs from right to left. Punctuation does between two that do, or in such a line."""
    strong = [
        {"R": True, "AL": True, "L": False, "EN": False, "AN": False}.get(unicodedata.bidirectional(each))
        for each in text
    ]
    base, found = next((each for each in strong if each is not None), False), list[bool]()
    for i, own in enumerate(strong):
        after = next((each for each in strong[i:] if each is not None), base)
        found.append(own if own is not None else after if found and found[-1] == after else base)
    return found


def visible(text: str) -> str:
    """A text without the characters that have no shape of their own, which SDL refuses or draws as boxes."""
    return MODIFIERS.sub("", "".join(" " if each.isspace() else each * each.isprintable() for each in text))


class Typeface(pygame.Font):
    """A font that draws any text, the empty one too. SDL shapes one font and one direction at a time."""

    def __init__(self, path: Path, pixels: int) -> None:
        super().__init__(path, pixels)
        self.path, self.pixels = path, pixels

    def runs(self, text: str) -> list[tuple[pygame.Font, str]]:
        """The stretches of a line that each take one font, from left to right."""

        def style(letter: str, backward: bool) -> tuple[Path, str]:
            paths = fallbacks() if backward else (self.path, *fallbacks())
            script = "" if not backward else "Arab" if unicodedata.name(letter, "").startswith("ARABIC") else "Hebr"
            return next((path for path in paths if has_glyph(path, letter)), self.path), script

        backward, found = directions(text), []
        for (path, script), run in groupby(zip(text, backward, strict=True), lambda each: style(*each)):
            found.append((open_plain(path, self.pixels, script), "".join(letter for letter, _ in run)))
        return found[::-1] if any(backward[:1]) else found

    def size(self, text: Any, /) -> tuple[int, int]:
        if PLAIN.fullmatch(text):
            return super().size(text)
        return sum(face.size(run)[0] for face, run in self.runs(visible(text))), self.get_height()

    def metrics(self, text: Any, /) -> list[Any]:
        """Each character's advance. Text boxes ask so as to drop those that a font lacks, and this lacks none."""
        return [(0, 0, 0, 0, self.size(each)[0]) for each in text]

    def wrapped(self, text: str, width: int) -> list[str]:
        lines, room = [""], width
        for word in PIECES.findall(text):
            for piece in word if self.size(word.rstrip())[0] > width else [word]:
                if lines[-1] and self.size(piece.rstrip())[0] > room:
                    lines, room = [*lines, ""], width
                lines[-1], room = lines[-1] + piece, room - self.size(piece)[0]
        return [line.rstrip() for line in lines]

    def render(
        self, text: Any, antialias: bool, color: Any, bgcolor: Any = None, wraplength: int = 0
    ) -> pygame.Surface:
        if PLAIN.fullmatch(text):
            return super().render(text, antialias, color, bgcolor, wraplength)
        lines = self.wrapped(visible(text), wraplength) if wraplength else [visible(text)]
        size = (
            max(1, *(self.size(line)[0] for line in lines)),
            self.get_linesize() * (len(lines) - 1) + self.get_height(),
        )
        picture = pygame.Surface(size, pygame.SRCALPHA)
        picture.fill(bgcolor or (*pygame.Color(color)[:3], 0))
        for row, line in enumerate(lines):
            left, baseline = 0, row * self.get_linesize() + self.get_ascent()
            for face, run in self.runs(line):
                if width := face.size(run)[0]:
                    picture.blit(face.render(run, antialias, color), (left, baseline - face.get_ascent()))
                    left += width
        return picture


@lru_cache(maxsize=64)
def open_plain(path: Path, pixels: int, script: str) -> pygame.Font:
    """One font with no fallbacks. With a `script`, it runs from right to left."""
    face = pygame.Font(path, pixels)
    if script:
        face.set_script(script)
        face.set_direction(pygame.DIRECTION_RTL)
    return face


@lru_cache(maxsize=32)
def open_font(pixels: int, bold: bool) -> Typeface:
    # Fonts die with pygame.quit(), which also forgets what it was asked to call.
    if not open_font.cache_info().currsize:
        pygame.register_quit(forget_fonts)
    return Typeface(FONTS / f"Lato-{'Bold' if bold else 'Regular'}.ttf", pixels)


def forget_fonts() -> None:
    open_font.cache_clear()
    open_plain.cache_clear()


def font(pixels: int, bold: bool = False) -> Typeface:
    if not pygame.font.get_init():
        pygame.font.init()
        forget_fonts()
    return open_font(max(1, pixels), bold)
