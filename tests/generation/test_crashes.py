"""Real processes that are killed, interrupted, run side by side, or cannot write."""

import os
import resource
import signal
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random
from shutil import copytree

import pytest
from folders import contents, is_alive, running
from waiting import PATIENCE, wait_for

import synth

KILLS = int(os.environ.get("SYNTH_KILLS", "2"))
PAIRS, SHARD = 60 + 70 * KILLS, 10
GENERATE = f"generate --domain word_problem --steps 2:3 --n {PAIRS} --shard-size {SHARD}"

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("crashes")]


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    synth.Generator(domain="word_problem", steps="2:3").write(folder, PAIRS, shard_size=SHARD)
    return contents(folder)


def shards(folder):
    return len([*folder.glob("data/*.parquet")])


def finish(cli, folder):
    result = cli(f"{GENERATE} --workers 1 --out {folder}")
    assert result.exit_code == 0, result.output
    return contents(folder)


def test_kills_at_random_moments_change_no_row(cli, tmp_path, unbroken):
    out, rng = tmp_path / "out", Random(0)
    for _ in range(KILLS):
        line = f"{GENERATE} --workers {rng.randint(1, 2)} --out {out}"
        goal = shards(out) + rng.randint(1, 5)
        with running(line, held_at=goal + 2) as run:
            wait_for(lambda goal=goal: shards(out) >= goal)
            time.sleep(rng.random() / 50)
            family = run.children(recursive=True)
            run.kill()
            assert run.wait() == -signal.SIGKILL
        wait_for(lambda family=family: not any(map(is_alive, family)))
    assert finish(cli, out) == unbroken


def test_a_kill_before_any_change_to_the_folder_is_survived(tmp_path, monkeypatch):
    """It copies the folder as a kill would leave it, while a dataset is written and extended."""
    generator, states = synth.Generator(domain="word_problem", steps="2:2"), []

    def watched(change):
        def changed(*arguments, **keywords):
            if (tmp_path / "out").exists():
                states.append(copytree(tmp_path / "out", tmp_path / str(len(states))))
            return change(*arguments, **keywords)

        return changed

    with monkeypatch.context() as patch:
        for name in ("replace", "link", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        for pairs in (3, 5):
            generator.write(tmp_path / "out", pairs, shard_size=2)
    assert len(states) > 30
    for state in states:
        generator.write(state, 5, shard_size=2)
        assert contents(state) == contents(tmp_path / "out")


def test_ctrl_c_leaves_no_process_and_no_traceback(cli, tmp_path):
    def heed_ctrl_c():
        """Tests that a shell runs in the background inherit a deaf ear."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    out, endless = tmp_path / "out", GENERATE.replace(f"--n {PAIRS}", "--n 100000")
    with running(f"{endless} --workers 2 --out {out}", preexec_fn=heed_ctrl_c) as run:
        wait_for(lambda: shards(out) > 1 and len(run.children()) >= 2)
        family = run.children(recursive=True)
        assert "another run is writing" in cli(f"{GENERATE} --out {out}").stderr
        os.killpg(run.pid, signal.SIGINT)
        _, errors = run.communicate(timeout=PATIENCE)
    assert run.returncode == 1 and "the same command goes on" in errors
    assert "Traceback" not in errors
    wait_for(lambda: not any(map(is_alive, family)))


def test_a_killed_worker_is_replaced(tmp_path, unbroken):
    out = tmp_path / "out"
    with running(f"{GENERATE} --workers 2 --out {out}", held_at=1) as run:
        wait_for(lambda: shards(out))
        for worker in run.children():
            worker.kill()
        _, errors = run.communicate()
    assert run.returncode == 0, errors
    assert contents(out) == unbroken


def test_three_ranks_at_once(cli, tmp_path, unbroken):
    line = f"{GENERATE} --workers 1 --out {tmp_path / 'out'} --world-size 3"
    (tmp_path / "out/.unfinished").mkdir(parents=True)
    (tmp_path / "out/.unfinished/rank-0-of-1.lock").touch()
    with ExitStack() as stack:
        for run in [stack.enter_context(running(f"{line} --rank {rank}")) for rank in range(3)]:
            _, errors = run.communicate()
            assert run.returncode == 0, errors
    assert cli("merge out").exit_code == 0
    assert contents("out") == unbroken


def test_a_disk_that_fills_gives_a_message_and_loses_nothing(cli, tmp_path, unbroken):
    def stop(done, wanted):
        if done > 2 * SHARD:
            raise KeyboardInterrupt

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    out = tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        generator = synth.Generator(domain="word_problem", steps="2:3")
        generator.write(out, PAIRS, shard_size=SHARD, progress=stop)
    # Python 3.11 would cache half of a compiled module, which no later process could import.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    with running(f"{GENERATE} --workers 1 --out {out}", preexec_fn=limit_files, env=env) as run:
        _, errors = run.communicate()
    assert run.returncode == 1 and f"cannot write to {out}" in errors and "Traceback" not in errors
    assert shards(out) == 2 and finish(cli, out) == unbroken


def test_a_read_only_folder_is_named(cli):
    Path("out").mkdir(mode=0o555)
    # No permission stops root, but nobody can write to /proc.
    out = "/proc/out" if os.geteuid() == 0 else "out"
    result = cli(f"{GENERATE} --out {out}")
    assert result.exit_code == 2 and f"--out: cannot write to {out}" in result.stderr
