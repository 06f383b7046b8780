import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

import gridturn as gt

ROOT = Path(__file__).parents[2]

# A shell's background job ignores Ctrl-C, and the tests of it would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A working directory that looks like the repository's root, and may be littered."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def shared():
    folder = os.environ.get("GRIDTURN_SHARED")
    if not folder:
        pytest.skip("needs GRIDTURN_SHARED")
    return Path(folder)


@pytest.fixture
def rng():
    return np.random.default_rng(5)


@pytest.fixture
def router():
    """A robot on 6×9 cells, with a wall to go round and a sealed cell at 0,8."""
    walls = np.zeros((6, 9), dtype=bool)
    walls[:5, 4] = walls[0, 7] = walls[1, 8] = True
    return gt.Router(gt.Grid(blocked=walls), preset="robot")
