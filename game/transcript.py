"""A written dialogue: a turn a line, as `giver: ...` or `follower: ...`."""

import re
from difflib import get_close_matches
from pathlib import Path

from .errors import MapTaskError, blaming
from .files import read_text
from .settings import ROLES, Role
from .tokens import LONGEST_LINE

type Transcript = list[tuple[Role, str]]
MEGABYTES = 1
TURN = re.compile(r"\s*(?:instruction )?(giver|follower|g|f)\s*[:\t|;,](.*)", re.IGNORECASE)


def is_mislabelled(line: str) -> bool:
    """Such as "givr: ..." or "[00:01] giver - ...", which must not pass for a title."""
    label = re.match(r"[\W\d]*(\w+)(?:\s*[:>\]]|\s+[-–—]\s)", line.lower())
    names_both = all(role in line.lower() for role in ROLES)
    return bool(label and get_close_matches(label[1], ROLES, cutoff=0.85)) and not names_both


def read_transcript(path: Path) -> Transcript:
    """Empty lines, and a title above the first turn, are passed over."""
    turns: Transcript = []
    for number, line in enumerate(read_text(path, MEGABYTES).splitlines(), 1):
        with blaming(f"{path}, line {number}"):
            if len(line) > LONGEST_LINE:
                raise MapTaskError(f"a line has at most {LONGEST_LINE:,} characters")
            if match := TURN.match(line):
                turns.append(("giver" if match[1][0] in "gG" else "follower", match[2].strip()))
            elif line.strip() and (turns or is_mislabelled(line)):
                raise MapTaskError("start each turn with 'giver:' or 'follower:'")
    if not turns:
        raise MapTaskError(f"{path}: no line starts with 'giver:' or 'follower:'")
    return turns
