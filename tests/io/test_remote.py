"""Output at an fsspec address: in memory, and with SYNTH_WEED on a real S3-compatible server."""

import json
import os
import signal
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

import fsspec
import pytest
from folders import FINISHED, contents, names, running
from waiting import wait_for

import synth

LINE = "generate --domain logic --steps 2:3 --split train=3,test=1 --workers 1"


@pytest.fixture
def address():
    return f"memory://{uuid.uuid4().hex}/data"


def fetched(address, folder="fetched", **settings):
    system, path = fsspec.core.url_to_fs(address, use_listings_cache=False, **settings)
    system.get(path, str(folder), recursive=True)
    return Path(folder)


def test_a_stopped_run_goes_on_and_gives_the_rows_of_a_local_one(cli, address, monkeypatch, caplog):
    line, system = f"{LINE} --shard-size 2 --n 6", fsspec.filesystem("memory")
    put = type(system).put_file

    def failing(self, file, path, **settings):
        if "00002" in file:
            raise RuntimeError("the line is down")
        put(self, file, path, **settings)

    with monkeypatch.context() as patch:
        patch.setattr(type(system), "put_file", failing)
        stopped = cli(f"{line} --out {address}")
    assert (
        stopped.exit_code == 1 and f"cannot write to {address}: the line is down" in stopped.stderr
    )
    assert cli(f"{line} --out {address}").exit_code == cli(f"{line} --out local").exit_code == 0
    assert "Keeping the 4 pairs" in caplog.text
    assert contents(fetched(address)) == contents("local")
    assert not any(Path("cache/prm-synth/uploads").iterdir())
    assert "with other options" in cli(f"{line} --seed 1 --out {address}").stderr


@pytest.mark.slow
def test_ranks_extend_a_remote_dataset_and_keep_its_card(cli, address):
    Path("mine.toml").write_text(f'out = "{address}"\nshard_size = 1')
    line, system = f"{LINE} --config mine.toml", fsspec.filesystem("memory")
    cli(f"{line} --n 1")
    system.pipe(f"{address}/README.md", system.cat(f"{address}/README.md") + b"Thanks.\n")
    for rank in (0, 1):
        cli(f"{line} --n 3 --rank {rank} --world-size 2")
    assert cli(f"merge {address}").exit_code == 0
    card = (fetched(address) / "README.md").read_text()
    assert "3 pairs" in card and card.endswith("Thanks.\n") and names("fetched") == FINISHED


@pytest.mark.slow
def test_the_other_commands_write_there_too(cli, address):
    pairs = synth.Generator(domain="logic", steps=2)[:1]
    synth.export(pairs, f"{address}/trl.jsonl", format="trl")
    synth.label([{"question": "7 * 8?", "steps": ["7 * 8 = 54"], "label": 0}], f"{address}/natural")
    aim = {"domains": "logic", "slices": "core", "error_types": "missed_inference", "steps": "2"}
    synth.diagnostic(f"{address}/set", per_cell=1, **aim)
    assert names(fetched(address)) == ["natural", "set", "trl.jsonl"]
    assert synth.evaluate("fetched/set", "oracle")["f1"] == 100
    with pytest.raises(synth.InputError, match="exists; choose another"):
        synth.export(pairs, f"{address}/trl.jsonl", format="trl")


def test_a_remote_dataset_is_read_and_fetched_again_only_if_it_changes(cli, address):
    def copies():
        return len([*Path("cache/prm-synth/downloads").iterdir()])

    for n in (2, 4):
        cli(f"{LINE} --n {n} --out {address}")
        assert synth.verify(address).pairs == n
        assert cli(f"export {address} --split train --format trl --out {n}.jsonl").exit_code == 0
        assert synth.evaluate(f"{address}:train", "oracle")["f1"] == 100
        assert copies() == n // 2
    assert synth.evaluate(f"{address}/data/train-00000.parquet", "oracle")["f1"] == 100
    assert f"{address}/x: no such file or folder" in cli(f"verify {address}/x").stderr
    refused = cli("audit memory://me:secret@x/y").stderr
    assert "must hold no password" in refused and "secret" not in refused


def test_wrong_addresses_are_refused(cli, address):
    fsspec.filesystem("memory").pipe(f"{address}/notes.txt", b"mine")
    assert "is not an empty folder" in cli(f"{LINE} --n 1 --out {address}").stderr
    assert "--out: Protocol not known: nope" in cli(f"{LINE} --n 1 --out nope://x").stderr
    refused = cli(f"{LINE} --n 1 --out memory://me:secret@x/y").stderr
    assert "must hold no password" in refused and "secret" not in refused


def free_ports(count):
    with ExitStack() as stack:
        taken = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [own.getsockname()[1] for own in taken]


@pytest.fixture
def s3(tmp_path, monkeypatch):
    """A SeaweedFS server with the bucket `data`, and the settings that reach it."""
    if not (weed := os.environ.get("SYNTH_WEED")):
        pytest.skip("SYNTH_WEED is not set")
    keys = {"accessKey": "dummy", "secretKey": "dummy-secret"}
    user = {"name": "test", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List"]}
    (tmp_path / "users.json").write_text(json.dumps({"identities": [user]}))
    flags = [
        f"{own}.port{kind}" for own in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")
    ]
    ports = free_ports(len(flags))
    command = [weed, "server", "-s3", "-s3.config=users.json", "-dir=.", "-s3.port.iceberg=0"]
    command += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
    command += ["-master.volumeSizeLimitMB=16", "-volume.max=30"]
    command += [f"-{flag}={port}" for flag, port in zip(flags, ports, strict=True)]
    settings = {"key": "dummy", "secret": "dummy-secret"}
    settings["endpoint_url"] = f"http://127.0.0.1:{ports[0]}"
    monkeypatch.setenv("FSSPEC_S3", json.dumps(settings))
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")

    def is_up():
        time.sleep(0.5)
        with suppress(OSError), socket.create_connection(("127.0.0.1", ports[0])):
            return True

    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(is_up)
            fsspec.filesystem("s3", **settings).mkdir("data")
            yield settings
        finally:
            server.kill()


def test_a_run_to_s3_survives_kills(cli, s3):
    line, address, rng = f"{LINE} --shard-size 20 --n 300", "s3://data/study", Random(0)
    system = fsspec.filesystem("s3", use_listings_cache=False, **s3)

    def shards():
        time.sleep(0.05)
        return len(system.glob(f"{address}/data/*"))

    for held_at in (4, 8, 12):
        with running(f"{line} --out {address}", held_at) as run:
            goal = shards() + rng.randint(3, 5)
            wait_for(lambda goal=goal: shards() >= goal or run.poll() is not None)
            run.kill()
            assert run.wait() == -signal.SIGKILL, run.stderr.read()
    with running(f"{line} --out {address}") as run:
        assert "Keeping the" in run.communicate()[1] and run.returncode == 0
    cli(f"{line} --out local")
    assert contents(fetched(address, **s3)) == contents("local") and synth.verify("fetched").ok
    with running(f"eval local:test --scorer clean --out {address}-results") as run:
        assert run.wait() == 0 and system.exists(f"{address}-results/rows.jsonl")


def test_a_wrong_key_is_named(cli, s3, monkeypatch):
    monkeypatch.setenv("FSSPEC_S3", json.dumps(s3 | {"secret": "wrong"}))
    with running(f"{LINE} --n 1 --out s3://data/x") as run:
        error = run.communicate()[1]
    assert run.returncode == 2 and "cannot write to s3://data/x" in error, error
