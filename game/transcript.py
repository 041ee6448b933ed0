"""A written dialogue: a turn a line, as `giver: ...` or `follower: ...`."""

import re
from pathlib import Path
from unicodedata import normalize

from .acts import has_kind
from .errors import MapTaskError, blaming
from .files import read_text
from .lexicon import IMAP
from .moves import LONGEST_LINE
from .parser import parse
from .settings import Role

type Transcript = list[tuple[Role, str]]
MEGABYTES = 1
STAMP = r"(?:[\[(]?[0-9][0-9:.,\s-]*[\])]?\s*)?"  # a time or a number, before or after the role
NAME = r"(?:\([^)]{1,40}\)\s*)?"
TURN = re.compile(rf"\s*{STAMP}(?:instruction )?(giver|follower|g|f)\s*{NAME}{STAMP}[:\t|;,](.*)", re.IGNORECASE)
LABEL = re.compile(r"[\W\d]*(\w+)[^:>]{0,24}?(?:[:>]|\s[-–—]\s)|[\W\d]*\b[a-z]\d?[.,;|)\t]")
HEADINGS = "title date given time map maps pair session dialogue dialog transcript file study condition note notes"


def is_title(line: str) -> bool:
    """False for what may be a turn under another label, such as "A: ..." or "givr - ...", or under none."""
    if re.fullmatch(r"(?:\W*(?:giver|follower)\W+\w+(?: \w+)?\W*){2}", line.lower()):  # who was who
        return True
    if label := LABEL.match(line.lower()):
        return label[1] in HEADINGS.split()
    acts = parse(line, IMAP, "giver", typed=False)
    return len(line.split()) <= 3 or not has_kind(acts, "ask", "instruct")


def read_transcript(path: Path) -> Transcript:
    """Read a transcript's turns, passing over empty lines and a title above the first."""
    turns: Transcript = []
    for number, line in enumerate(normalize("NFKC", read_text(path, MEGABYTES)).splitlines(), 1):
        with blaming(f"{path}, line {number}"):
            if len(line) > LONGEST_LINE:
                raise MapTaskError(f"a line has at most {LONGEST_LINE:,} characters")
            if match := TURN.match(line):
                turns.append(("giver" if match[1][0] in "gG" else "follower", match[2].strip()))
            elif line.strip() and (turns or not is_title(line)):
                raise MapTaskError(
                    "start each turn with 'giver:' or 'follower:'" + ", or remove this title" * (not turns)
                )
    if not turns:
        raise MapTaskError(f"{path}: no line starts with 'giver:' or 'follower:'")
    return turns
