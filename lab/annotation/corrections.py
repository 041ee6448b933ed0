"""A researcher's corrections to what our parser made of people's expressions, from a spreadsheet."""

import csv
import io
import re
from itertools import product
from pathlib import Path

from rapidfuzz.distance import OSA

from ...game.errors import MapTaskError, blaming
from ...game.files import read_text
from .mentions import Correction

type CorrectionTable = dict[str, dict[tuple[int, int], Correction]]  # by map, then by turn and number
MISSING = "NA", "N/A", "#N/A", "NAN", "NULL"  # as R and others write an empty cell
COLUMNS = "id", "correct_landmark", "correct_text"


def heading(cell: str) -> str:
    return re.sub(r"[\s-]+", "_", cell.strip().lower())


def find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's line number, separator and columns. There may be a title above it."""
    for first, separator in product(range(min(20, len(lines))), ",;\t|"):
        header = [
            *map(heading, next(csv.reader([lines[first][:10_000]], delimiter=separator, skipinitialspace=True), []))
        ]
        if COLUMNS[0] in header and {*COLUMNS[1:]} & {*header}:
            break
    else:
        raise MapTaskError("it needs a column named id, and correct_landmark or correct_text")
    for name in COLUMNS:
        if header.count(name) > 1:
            raise MapTaskError(f"two columns are named {name}: remove one")
        if name not in header and (close := [each for each in header if OSA.distance(name, each) <= 2]):
            raise MapTaskError(f"the column {close[0]!r} is nearly {name}: mend its name, or give it quite another")
    return first, separator, header


def read_corrections(path: Path) -> CorrectionTable:
    """Read an export's expressions.csv with some cells filled in, or any file with those columns."""
    lines = list(io.StringIO(read_text(path, megabytes=500)))
    corrections: CorrectionTable = {}
    with blaming(path):
        first, separator, header = find_header(lines)
    rows = csv.DictReader(lines[first + 1 :], header, "", delimiter=separator, skipinitialspace=True)
    try:
        for row in rows:
            with blaming(f"{path}, line {first + 1 + rows.line_num}"):
                if isinstance(extra := row.get(""), list) and "".join(extra).strip():
                    raise MapTaskError(f"it has more cells than the header: put quotes round text with {separator!r}")
                if any(re.search(r"\n.*/[0-9]+/[0-9]+", cell) for cell in row.values() if isinstance(cell, str)):
                    raise MapTaskError("a quote is not closed, so rows up to this one have run into one cell")
                add_row(corrections, *((row.get(name) or "").strip() for name in COLUMNS))
    except csv.Error as error:
        raise MapTaskError(f"{path}: {error}; a quote may have been left open") from None
    if not corrections:
        raise MapTaskError(f"{path}: no cell of correct_landmark or correct_text is filled in")
    return corrections


def add_row(corrections: CorrectionTable, id_: str, landmark: str, text: str) -> None:
    landmark, text = (each * (each.upper() not in MISSING) for each in (landmark, text))
    if not (landmark or text):
        return
    if not (named := re.fullmatch(r"'?(.+/p?[0-9]+)/([0-9]{1,9})/([0-9]{1,9})", id_)):
        raise MapTaskError(f"{id_[:60]!r} is not an expression's id, such as P001/3/17/1")
    if not (number := re.fullmatch(r"([0-9]{0,6})(?:[.,]0+)?", landmark)):
        raise MapTaskError(f"correct_landmark is a number from landmarks.csv, not {landmark[:60]!r}")
    correction = Correction(int(number[1]) if number[1] else None, text)
    if (
        corrections.setdefault(named[1], {}).setdefault((int(named[2]) - 1, int(named[3]) - 1), correction)
        != correction
    ):
        raise MapTaskError(f"{id_} has already been corrected otherwise")
