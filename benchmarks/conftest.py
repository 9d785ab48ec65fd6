from collections import defaultdict
from statistics import fmean

import pytest

STAGES = ("draw and word", "prove", "store", "generate", "verify", "4 steps", "30 steps")
PEERS = ("plain z3py", "reasoning-core")
_seconds = defaultdict(dict)


@pytest.fixture
def timings():
    """By domain and stage: the seconds for a pair, and those of the floor beside it."""
    return _seconds


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    def line(*cells):
        terminalreporter.write_line(f"| {' | '.join(cells)} |")

    def ratio(own, floor):
        return f"{float(f'{own / floor:.2g}'):g}×"

    columns = (*STAGES, *PEERS)
    line("Domain", "floor", *columns)
    line(*["---"] * (len(columns) + 2))
    for domain, times in _seconds.items():
        floor = fmean(floor for _, floor in times.values())
        ratios = [ratio(*times[stage]) if stage in times else "" for stage in columns]
        line(f"`{domain}`", f"{floor * 1000:.2f} ms", *ratios)
