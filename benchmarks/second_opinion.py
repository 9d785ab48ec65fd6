"""Has cvc5 prove every label again: `python benchmarks/second_opinion.py [PAIRS] [DOMAIN ...]`."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import synth
from synth.testing.second_solver import prove_labels

BATCH = 100


def disagreements(domain: str, start: int) -> list[str]:
    found = []
    for index, pair in enumerate(synth.Generator(domain=domain)[start : start + BATCH], start):
        try:
            prove_labels(pair.correct)
            prove_labels(pair.corrupted)
        except AssertionError as error:
            found.append(f"pair {index}: {error}")
    return found


if __name__ == "__main__":
    starts = range(0, int(sys.argv[1]) if sys.argv[1:] else 2000, BATCH)
    failed = False
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for domain in sys.argv[2:] or synth.catalog()["domains"]:
            batches = pool.map(disagreements, [domain] * len(starts), starts)
            found = [line for batch in batches for line in batch]
            pairs, failed = len(starts) * BATCH, failed or bool(found)
            print(f"{domain}: cvc5 agrees on {pairs - len(found)} of {pairs}", *found, sep="\n  ")
    sys.exit(failed)
