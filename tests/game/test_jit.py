import os
import subprocess
import sys
from pathlib import Path

import pytest

from maptask.game.arrays import fingerprint as sources


@pytest.mark.parametrize(
    "statement",
    [
        "from .b import x",
        "from . import a, b",
        "from . import (\n    a,\n    b as c,\n)",
        "def late():\n    from .b import x",
        "from .package import x",
        "from maptask.b import x",
        "import os, maptask.b",
    ],
)
def test_a_kernels_cache_key_changes_with_anything_that_it_imports(tmp_path, monkeypatch, statement):
    def key(changed):
        (root := tmp_path / changed).joinpath("package").mkdir(parents=True)
        files = {"main": statement, "a": "from . import main", "b": "from .a import y", "unused": ""}
        for name, text in (files | {"package/__init__": "from ..b import x"}).items():
            (root / f"{name}.py").write_text(text + "\nx = 1" * (name == changed))
        monkeypatch.setattr(sources, "PACKAGE", root)
        return sources.fingerprint(root / "main.py")

    assert key("nothing") == key("unused") != key("b")


@pytest.mark.parametrize(("kind", "damage"), [("nbi", b""), ("nbc", b""), ("nbc", bytes(500))])
def test_a_damaged_cache_is_compiled_again(kind, damage):
    def run():
        script = "from maptask.game.arrays.rng import stream_key; print(stream_key(1, 2, 3, 4))"
        return subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"NUMBA_CACHE_DIR": "cache"})

    right = run()
    [path] = Path("cache").rglob(f"*.{kind}")
    path.write_bytes(damage)
    assert run() == right and len(path.read_bytes()) > len(damage) and run() == right
