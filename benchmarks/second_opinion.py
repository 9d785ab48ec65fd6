"""Has cvc5 prove every label again: `python benchmarks/second_opinion.py [PAIRS] [DOMAIN ...]`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from multiprocessing import get_context

import synth
from synth.testing.second_solver import prove_labels

BATCH = 100


def disagreements(domain: str, start: int, pairs: int) -> list[str]:
    found = []
    stop = min(start + BATCH, pairs)
    for index, pair in enumerate(synth.Generator(domain=domain)[start:stop], start):
        try:
            prove_labels(pair.correct)
            prove_labels(pair.corrupted)
        except AssertionError as error:
            found.append(f"pair {index}: {error}")
    return found


if __name__ == "__main__":
    pairs = int(sys.argv[1]) if sys.argv[1:] else 2000
    starts = range(0, pairs, BATCH)
    failed = False
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for domain in sys.argv[2:] or synth.catalog()["domains"]:
            batches = pool.map(disagreements, repeat(domain), starts, repeat(pairs))
            found = [line for batch in batches for line in batch]
            failed = failed or bool(found)
            print(f"{domain}: cvc5 agrees on {pairs - len(found)} of {pairs}", *found, sep="\n  ")
    sys.exit(failed)
