import os
import shlex

import pytest
from hypothesis import settings

from maptask.app.cli import main
from maptask.app.window.loop import Window

os.environ["SDL_VIDEODRIVER"] = "dummy"
settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test has its own working folder and its own data folder."""
    monkeypatch.setenv("MAPTASK_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture
def run(capsys):
    """Runs a command line, and returns what it printed."""

    def run(line):
        main(shlex.split(line))
        return capsys.readouterr().out

    return run


@pytest.fixture
def refused(capsys):
    """Runs a command line that should fail, and returns its one line of error."""

    def refused(line):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        error = capsys.readouterr().err
        assert stop.value.code == 2 and error.count("\n") == 1
        return error

    return refused


@pytest.fixture
def window():
    with Window((1280, 720)) as window:
        yield window
