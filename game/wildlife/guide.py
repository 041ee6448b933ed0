"""The field guide: what the trained generator says of each species of `wildlife`. `maptask guide` writes it."""

import json
from functools import cache
from pathlib import Path

from ..lexicon import BIRD_NAMES

FOLDER = Path(__file__).parent
PARTS = 5  # descriptions of each


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


@cache
def definitions() -> dict[tuple[str, int], str]:
    """The sentence that describes each species, by its name and the part's number."""
    descriptions = json.loads((FOLDER / "descriptions.json").read_text("utf-8"))["descriptions"]
    return {
        (name, part): f"{with_article(name).capitalize()} is {'also ' * bool(part)}{text.replace(' ,', ',')}."
        for name in BIRD_NAMES
        for part, text in enumerate(descriptions[name])
    }
