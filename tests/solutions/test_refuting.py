from dataclasses import asdict

import synth
from synth.solutions.refuting import prove_steps


def statuses(problem, steps, formal):
    row = {"prompt": problem, "completions": steps, "formal": asdict(formal)}
    return [verdict.status for verdict in synth.judge(row)]


def test_a_refutation_is_proved_again_from_the_row_and_only_for_its_text():
    steps = ["He has 3 + 4 = 7 bags.", "That is 7 bags * 6 pears = 48 pears."]
    proofs = prove_steps("How many pears?", steps)
    assert proofs.labels == [None, False]
    assert statuses("How many pears?", steps, proofs.formal) == ["unknown", "invalid"]
    for old, new in ("48", "42"), ("7 bags", "8 bags"):
        mended = [steps[0], steps[1].replace(old, new)]
        assert statuses("How many pears?", mended, proofs.formal) == ["unknown", "unknown"]
