"""Pictures and captions for each class: generated birds, or a user's own."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageOps

from ...game.arrays.structs import Array
from ...game.drawing.picture import flattened
from ...game.drawing.plumage import draw_bird
from ...game.errors import MapTaskError
from ...game.files import read_text
from ...game.wildlife.species import SPECIES, STRANGERS, individual
from ..support.progress import Progress, silent
from .captions import caption

SIDE, PICTURES, CAPTIONS = 64, 40, 5  # pixels; generated for each species; and for each picture
TESTED, LONGEST = 4, 36  # one picture in so many is kept for testing; words of a caption that are read
MOST_CLASSES, MOST_PICTURES = 1000, 100_000
SUFFIXES = ".png", ".jpg", ".jpeg", ".webp"


@dataclass(frozen=True)
class Corpus:
    """A row for each picture. `captions` are those of it, or else a share of its class's."""

    pictures: Array
    labels: Array
    captions: list[list[str]]
    unseen: list[int]  # the classes that the interpreter never sees

    @property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    def where(self, kept: Array) -> Corpus:
        rows = np.flatnonzero(kept)
        return Corpus(self.pictures[rows], self.labels[rows], [self.captions[i] for i in rows], self.unseen)

    def split(self) -> tuple[Corpus, Corpus]:
        """The pictures for training, and those for testing."""
        tested = (np.arange(len(self.labels)) - np.searchsorted(self.labels, self.labels)) % TESTED == TESTED - 1
        return self.where(~tested), self.where(tested)

    def seen(self) -> Corpus:
        return self.where(~np.isin(self.labels, self.unseen))

    def captions_of(self, label: int) -> list[str]:
        return [text for i in np.flatnonzero(self.labels == label) for text in self.captions[i]]


def tidy(text: str) -> str:
    return " ".join(re.findall(r"\w+|,", text.lower())[:LONGEST])


def generate(seed: int, pictures: int = PICTURES, progress: Progress = silent) -> Corpus:
    """Draw a corpus. The species are always the same, and the seed picks the individuals."""
    chance, drawn, captions = Random(seed), [], []
    for species in range(SPECIES):
        for _ in range(pictures):
            traits = individual(species, chance)
            drawn.append(flattened(draw_bird(traits, chance, SIDE // 2)))
            captions.append([caption(traits, chance) for _ in range(CAPTIONS)])
        progress(1 / SPECIES)
    return Corpus(np.array(drawn), np.repeat(np.arange(SPECIES), pictures), captions, STRANGERS)


def read_picture(path: Path) -> Array:
    try:
        with Image.open(path) as picture:
            upright = ImageOps.exif_transpose(picture).convert("RGBA")
    except OSError, Image.DecompressionBombError:
        raise MapTaskError(f"{path}: not a picture that can be read") from None
    small = ImageOps.pad(upright, (SIDE, SIDE))
    return np.array(Image.alpha_composite(Image.new("RGBA", small.size, "white"), small).convert("RGB"))


def read_class(folder: Path) -> tuple[list[Path], list[list[str]]]:
    files = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    pictures = [path for path in files if path.suffix.lower() in SUFFIXES]
    texts = {
        path.stem: [*filter(None, map(tidy, read_text(path, megabytes=1).splitlines()))]
        for path in files
        if path.suffix.lower() == ".txt"
    }
    own = [texts.pop(path.stem, []) for path in pictures]
    shared = [text for each in texts.values() for text in each]
    if len(pictures) < TESTED or not (shared or all(own)):
        raise MapTaskError(
            f"{folder}: a class needs {TESTED} pictures, and captions in a .txt file for each or for all"
        )
    step = len(pictures)
    return pictures, [each or shared[i::step] or [shared[i % len(shared)]] for i, each in enumerate(own)]


def read(folder: Path, seed: int) -> Corpus:
    """Load a corpus with a folder for each class. The seed picks the tenth of them that stay unseen."""
    if not folder.is_dir():
        raise MapTaskError(f"{folder}: no such folder")
    classes = [read_class(each) for each in sorted(folder.iterdir()) if each.is_dir() and not each.name.startswith(".")]
    paths = [path for pictures, _ in classes for path in pictures]
    if not 6 <= len(classes) <= MOST_CLASSES or len(paths) > MOST_PICTURES:
        raise MapTaskError(
            f"{folder}: it takes 6 to {MOST_CLASSES:,} classes, a folder each, and up to {MOST_PICTURES:,} pictures"
        )
    labels = np.repeat(np.arange(len(classes)), [len(pictures) for pictures, _ in classes])
    unseen = sorted(Random(seed).sample(range(len(classes)), max(2, len(classes) // 10)))
    return Corpus(
        np.array([*map(read_picture, paths)]), labels, [each for _, texts in classes for each in texts], unseen
    )
