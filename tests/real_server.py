"""For tests with real models: a server as a child process on loopback, and the command line."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def listening(command):
    """Starts `command` with a host and a free port, and yields its URL once it answers."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = ["--host", "127.0.0.1", "--port", str(port)]
    environment = os.environ | {"VLLM_NO_USAGE_STATS": "1"}
    with subprocess.Popen([*command, *address], env=environment) as server:
        try:
            while not _listens(port):
                assert server.poll() is None, "the server exited"
                time.sleep(1)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run_synth(*arguments):
    command = [sys.executable, "-m", "synth", *map(str, arguments), "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=False, text=True).stdout
    print(output)
    return json.loads(output)
