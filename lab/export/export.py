"""From records to a folder of tables and a report."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa

from ...game.errors import MapTaskError
from ...game.files import unused
from ..annotation.archive import for_each_player
from ..annotation.corrections import CorrectionTable
from ..support.progress import Progress, silent
from .report import PICTURED, render_report
from .rows import Drawn, rows_of
from .tables import Format, as_table, from_rows, write_table


def export(
    players: dict[str, list[Path]],
    out: Path,
    format_: Format = "csv",
    corrections: CorrectionTable | None = None,
    warn: Callable[[str], object] = silent,
    progress: Progress = silent,
) -> dict[str, int]:
    """Write the tables and the report, all at once or not at all. Returns the number of rows in each table."""
    unused(out)
    batches: dict[str, list[pa.Table]] = {"expressions": [], "maps": [], "turns": [], "landmarks": []}
    items, pairs, lines = set[str](), dict[str, str](), list[Drawn]()
    for _, found in for_each_player(rows_of, players, corrections or {}, warn):
        progress(1)
        if found:
            new = [{"item": item} | row for item, rows in found.landmarks.items() if item not in items for row in rows]
            for name, rows in zip(batches, (found.expressions, found.maps, found.turns, new), strict=True):
                batches[name] += [from_rows(rows)] if rows else []
            items |= found.landmarks.keys()
            pairs = dict(list((pairs | found.pairs).items())[:PICTURED])
            lines += [each for each in found.lines if each.item in pairs]
    if not batches["turns"]:
        raise MapTaskError("there is nothing to export: no record that can be read has a turn in it")
    tables, draft = {name: as_table(each) for name, each in batches.items()}, Path(tempfile.mkdtemp(dir=out.parent))
    try:
        (whole := draft / "export").mkdir()
        for name, table in tables.items():
            write_table(table, whole / f"{name}.{format_}")
        if "parse" in tables["expressions"].column_names:  # the report is about how landmarks are described
            report = render_report(tables["expressions"], tables["maps"], pairs, lines)
            (whole / "report.html").write_text(report, "utf-8")
        if out.is_dir():  # it is empty, but may be the working folder, so it is not replaced
            for part in list(whole.iterdir()):
                part.rename(out / part.name)
        else:
            whole.rename(out)
    finally:
        shutil.rmtree(draft)
    return {name: len(table) for name, table in tables.items()}
