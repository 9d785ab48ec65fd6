"""Waiting for other threads and processes, so that no test depends on the machine's speed."""

import time

# In seconds. Only a test that is about to fail waits so long.
PATIENCE = 300


def wait_for(condition):
    end = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.01)
    return found
