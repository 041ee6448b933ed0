"""Writing rows as CSV or Parquet."""

import csv
from pathlib import Path
from typing import Literal, TypeAlias

import pyarrow as pa
import pyarrow.parquet as pq

from ...game.files import drafting, unused

Format: TypeAlias = Literal["csv", "parquet"]
FORMULA = ("=", "+", "-", "@", "\t", "\r")


def cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip(" ").startswith(FORMULA) else value
    return ("TRUE" if value else "FALSE") if isinstance(value, bool) else value


def as_table(batches: list[pa.Table]) -> pa.Table:
    """A column that is empty for one player takes its type from the others."""
    return pa.concat_tables(batches, promote_options="permissive") if batches else pa.table({})


def from_rows(rows: list[dict]) -> pa.Table:
    """They need not all have the same keys."""
    keys = {key: None for row in (max(rows, key=len), *rows) for key in row}
    return pa.table({key: [row.get(key) for row in rows] for key in keys})


def write_table(table: pa.Table, path: Path) -> None:
    with drafting(unused(path)) as draft:
        if path.suffix == ".parquet":
            pq.write_table(table, draft)
        else:
            write_csv(table, draft)


def write_csv(table: pa.Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.column_names)
        for batch in table.to_batches(10_000):
            writer.writerows(zip(*(map(cell, column.to_pylist()) for column in batch.columns), strict=True))
