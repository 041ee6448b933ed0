"""The package as the manual and the wheel have it."""

import pkgutil
import re
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ROWS = re.findall(r"^\| `(maptask\.[\w.]+)` \| (.+?) \|", (ROOT / "docs/python.md").read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize(
    "name", [f"{module}:{name}" for module, names in ROWS for name in re.findall("`(.+?)`", names)]
)
def test_each_public_name_imports(name):
    if name.startswith("maptask.envs.zoo"):
        pytest.importorskip("pettingzoo")
    assert pkgutil.resolve_name(name) is not None


def test_the_manual_imports_only_public_names():
    public = {(module, name) for module, names in ROWS for name in re.findall("`(.+?)`", names)}
    pages = "\n".join(page.read_text("utf-8") for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")))
    imports = re.findall(r"^from (maptask\S+) import (.+)", pages, re.MULTILINE)
    assert set() < {(module, name) for module, names in imports for name in names.split(", ")} <= public


def test_the_wheel_lists_every_folder_of_code():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    files = (each for layer in ("game", "agents", "envs", "lab", "app") for each in (ROOT / layer).rglob("*.py"))
    assert {".".join(("maptask", *each.parent.relative_to(ROOT).parts)) for each in files} <= {*listed}


def test_each_path_in_the_manual_exists():
    pages = "\n".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    paths = re.findall(r"`((?:game|agents|envs|lab|app|tests|benchmarks)/[\w./-]*)`", pages)
    assert len(paths) > 30 and [each for each in paths if not (ROOT / each).exists()] == []
