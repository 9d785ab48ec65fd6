import os
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from synth.cli import main

_caches = tempfile.TemporaryDirectory()
os.environ.update(HF_DATASETS_CACHE=_caches.name, HF_HUB_OFFLINE="1")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture(scope="session")
def real():
    """The folder of public data."""
    if not (folder := os.environ.get("SYNTH_REAL_DATA")):
        pytest.skip("SYNTH_REAL_DATA is not set")
    return Path(folder)
