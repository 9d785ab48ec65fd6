"""Prints the processor seconds of a pair, for the imported `synth`: cost.py DOMAIN N [VOICE ...]"""

import gc
import sys
from time import process_time

import synth


def timed_batch(domain, n, **options):
    """As a worker makes them, after others that fill its caches. No pair is made twice."""
    supply = synth.Generator(domain=domain, seed=1, **options)._supply
    supply(range(n, n + n // 2))
    # As `collect_garbage_rarely`, which an earlier commit keeps in another module.
    gc.freeze()
    gc.set_threshold(50_000)
    started = process_time()
    batch = supply(range(n))
    return (process_time() - started) / n, batch


if __name__ == "__main__":
    domain, n, *voices = sys.argv[1:]
    options = {"voices": voices} if voices else {}
    print(timed_batch(domain, int(n), **options)[0], synth.__file__)
