"""Writing rows as CSV or Parquet."""

import csv
from pathlib import Path
from typing import Literal

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...game.files import atomic_write, unused

type Format = Literal["csv", "parquet"]
FORMULA = r"^( *[-=+@\t\r])"


def cells(column: pa.Array) -> list:
    """A column's values for CSV. Text that a spreadsheet would run as a formula gets an apostrophe first."""
    if pa.types.is_string(column.type):
        return pc.replace_substring_regex(column, FORMULA, r"'\1").to_pylist()
    return (pc.if_else(column, "TRUE", "FALSE") if pa.types.is_boolean(column.type) else column).to_pylist()


def as_table(batches: list[pa.Table]) -> pa.Table:
    """Join players' tables. A column that is empty for one takes its type from the others."""
    return pa.concat_tables(batches, promote_options="permissive") if batches else pa.table({})


def from_rows(rows: list[dict]) -> pa.Table:
    """A table from rows that need not all have the same keys."""
    keys = {key: None for row in (max(rows, key=len), *rows) for key in row}
    return pa.table({key: [row.get(key) for row in rows] for key in keys})


def write_table(table: pa.Table, path: Path) -> None:
    with atomic_write(unused(path)) as draft:
        if path.suffix == ".parquet":
            pq.write_table(table, draft)
        else:
            write_csv(table, draft)


def write_csv(table: pa.Table, path: Path) -> None:
    """Write CSV with a byte-order mark, without which Excel reads and saves it in another encoding."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(table.column_names)
        for batch in table.to_batches(10_000):
            writer.writerows(zip(*map(cells, batch.columns), strict=True))
