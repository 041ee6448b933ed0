"""The public corpora, which lie outside the project, and the JSON lines that commands make of them."""

import json
import os
from pathlib import Path

import pytest

DATA = Path(os.environ.get("MAPTASK_DATA", Path(__file__).parents[2] / "shared/data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="set MAPTASK_DATA to the folder of the corpora")


def lines(printed):
    return [json.loads(line) for line in printed.splitlines()]
