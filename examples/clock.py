"""A domain of one's own: following the hour hand of a 24-hour clock.

`python examples/clock.py` checks it and prints a pair.
"""

from collections.abc import Sequence
from random import Random

import synth
from synth import Problem, Step
from synth.testing import check_domain

RULES = {"later": "counts hours forward", "earlier": "counts hours back"}
ERROR_TYPES = {
    "wrong_direction": "counts forward where it should count back, or the reverse",
    "fencepost": "counts the starting hour as one of the hours",
}


class Clock(synth.Domain):
    name, rules, error_types = "clock", RULES, ERROR_TYPES
    max_steps = 10

    def sample(self, steps: int, rng: Random) -> Problem:
        start = rng.randrange(24)
        gaps = [rng.choice((1, -1)) * rng.randint(2, 11) for _ in range(steps)]
        sentences = [f"Bell 0 rings at {start}:00."] + [
            f"Bell {n + 1} rings {abs(gap)} hours {'after' if gap > 0 else 'before'} bell {n}."
            for n, gap in enumerate(gaps)
        ]
        # SMT-LIB has no negative numerals, so a day is added first.
        links = [f"(= b{n + 1} (mod (+ b{n} {gap + 24}) 24))" for n, gap in enumerate(gaps)]
        return Problem(
            f"{' '.join(sentences)} At what hour of a 24-hour clock does bell {steps} ring?",
            declarations="".join(f"(declare-const b{n} Int)" for n in range(steps + 1)),
            premises=[f"(= b0 {start})", *links],
            goal=f"b{steps}",
            data={"start": start, "gaps": gaps},
        )

    def step(
        self, problem: Problem, earlier: Sequence[Step], mistake: str | None, rng: Random
    ) -> Step:
        n, gaps = len(earlier), problem.data["gaps"]
        before, gap = earlier[-1].data["hour"] if earlier else problem.data["start"], gaps[n]
        if mistake == "wrong_direction":
            gap = -gap
        elif mistake == "fencepost":
            gap -= 1 if gap > 0 else -1
        hour = (before + gap) % 24
        return Step(
            "later" if gaps[n] > 0 else "earlier",
            f"(= b{n + 1} {hour})",
            uses_premises=[n + 1] if earlier else [0, 1],
            uses_steps=[n - 1] if earlier else [],
            answer=str(hour) if n == len(gaps) - 1 else None,
            data={"bell": n + 1, "before": before, "hour": hour},
        )

    def word(self, problem: Problem, step: Step, rng: Random) -> str:
        bell, before, hour = step.data["bell"], step.data["before"], step.data["hour"]
        known = f"bell {bell - 1} rings at {before}:00"
        opening = rng.choice([f"Since {known},", f"We know that {known}, so"])
        ending = f" The answer is {step.answer}." if step.answer else ""
        return f"{opening} bell {bell} rings at {hour}:00.{ending}"


if __name__ == "__main__":
    check_domain(Clock)
    synth.register_domain(Clock)
    wrong = synth.Generator(domain="clock")[0].corrupted
    print(wrong.prompt, *zip(wrong.labels, wrong.completions, strict=True), sep="\n")
