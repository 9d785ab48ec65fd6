"""Which problems count as the same."""

import json

import pytest

from synth.io.overlap import shared_problems

PROBLEMS = ["Tom’s 3 apples cost $6. What does one cost?", "Find the roots of $x^2 - x$"]


def shared(folder, tested, trained):
    path = folder / "train.jsonl"
    rows = ({"prompt": text, "completions": ["a"], "labels": [True]} for text in trained)
    path.write_text("\n".join(map(json.dumps, rows)))
    return shared_problems([(text, None) for text in tested], [path])


@pytest.mark.parametrize(
    "prompt",
    [
        "Question: PROBLEM\nAnswer:",
        "### Problem:\nPROBLEM\n\n### Solution:\n",
        "Q: PROBLEM\nA: Let's think step by step.",
        'PROBLEM Let\'s think step by step and output the final answer after "####".',
        "PROBLEM\nPlease reason step by step, and put your final answer within \\boxed{}.",
        "Solve the following problem step by step: PROBLEM",
    ],
)
def test_a_problem_is_the_same_inside_a_prompt(tmp_path, prompt):
    wrapped = [prompt.replace("PROBLEM", text.replace("’", "'")) for text in PROBLEMS]
    assert shared(tmp_path, PROBLEMS, wrapped) == shared(tmp_path, wrapped, PROBLEMS) == 2


@pytest.mark.parametrize(
    "problem",
    [
        "Question: What is N + 2?",
        "Let x be real. Solve step by step the equation x = N.",
        "Let x be real. Give your answer to $x + N$.",
        "Solve step by step: x = N",
    ],
)
def test_an_instruction_does_not_take_the_problem_with_it(tmp_path, problem):
    for one, other in ("12", "ab"):
        assert shared(tmp_path, [problem.replace("N", one)], [problem.replace("N", other)]) == 0


@pytest.mark.parametrize(
    "saved", ["Zoe\u0308 has 5 figs.", "Zoë\xa0has \uff15 \ufb01gs.", "Zoë has\u200b 5 figs."]
)
def test_a_problem_is_the_same_however_its_characters_are_composed(tmp_path, saved):
    assert shared(tmp_path, ["Zoë has 5 figs.", "Zoe has 5 figs."], [saved]) == 1


def test_episodes_are_the_same_only_if_their_whole_requests_are(tmp_path):
    def asked(question, system="Be brief. Be kind. Use tools. Ask first."):
        how = "Answer the question. Search freely. Cite a source. Put it in tags."
        return f"[system]\n{system}\n\n[user]\n{how} {question}"

    tested = [asked("Who wrote Emma?")]
    assert shared(tmp_path, tested, [asked("Where is Lima?")]) == 0
    assert shared(tmp_path, tested, [asked("Who wrote Emma?", "You are helpful.")]) == 1
