import os
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from waiting import PATIENCE

from synth.cli import main
from synth.core.config import SENTENCE_VOICES
from synth.core.parallel import collect_garbage_rarely
from synth.generation.registry import DOMAINS
from synth.testing import second_solver

_caches = tempfile.TemporaryDirectory()
os.environ.update(HF_DATASETS_CACHE=_caches.name, HF_HUB_OFFLINE="1")
# Unlike Z3's, cvc5's limit goes by the clock.
second_solver._MILLISECONDS_A_CHECK = 1000 * PATIENCE


def pytest_collection_finish():
    collect_garbage_rarely()


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder. A traceback fails the test.

    Workers take seconds to start, so there is only one unless the line asks for more.
    """
    monkeypatch.setattr("synth.core.parallel.available_cores", lambda: 1)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda line: CliRunner().invoke(main, line, catch_exceptions=False)


@pytest.fixture(scope="session")
def real():
    """The folder of public data."""
    if not (folder := os.environ.get("SYNTH_REAL_DATA")):
        pytest.skip("SYNTH_REAL_DATA is not set")
    return Path(folder)


@pytest.fixture
def in_sentences(monkeypatch):
    """Makes the voices of one move a step the default in every domain."""
    for domain in DOMAINS.values():
        monkeypatch.setattr(domain, "voices", SENTENCE_VOICES)
