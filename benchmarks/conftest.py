from collections import defaultdict

import pytest

STAGES = ("draw and word", "prove", "store", "generate", "verify", "plain z3py", "reasoning-core")
_seconds = defaultdict(dict)


@pytest.fixture
def timings():
    return _seconds


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter):
    def line(*cells):
        terminalreporter.write_line(f"| {' | '.join(cells)} |")

    def ratio(times, stage, base):
        if {stage, base} - times.keys():
            return ""
        return f"{float(f'{times[stage] / times[base]:.2g}'):g}×"

    line("Domain", "floor", *STAGES, "15 steps to 4", "30 steps to 4")
    line(*["---"] * (len(STAGES) + 4))
    for row, times in _seconds.items():
        if "floor" in times:
            stages = [ratio(times, stage, "floor") for stage in STAGES]
            lengths = [ratio(times, steps, 4) for steps in (15, 30)]
            line(f"`{row}`", f"{times['floor'] * 1000:.2f} ms", *stages, *lengths)
        if "start" in times:
            terminalreporter.write_line(f"\n{row}: {times['start']:.2f} s")
