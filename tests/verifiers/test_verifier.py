"""The verifier on rows written out by hand, each spoiled in one way."""

from copy import deepcopy

import pytest
import z3

from synth.formulas.values import holds
from synth.verifiers import solver
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.pairs import judge_pair
from synth.verifiers.rows import Stored, check_rows, stored
from synth.verifiers.text import calculations


def row(boxes, left, **changes):
    return {
        "id": "x",
        "pair_id": "p",
        "domain": "word_problem",
        "problem_key": "k",
        "verbalizer": "template",
        "prompt": "Ana has 2 crates of 3 boxes of 4 pens, and gives 5 pens away.",
        "completions": [
            f"She has 2 × 3 = {boxes} boxes.",
            f"That is {boxes} × 4 = {4 * boxes} pens.",
            f"She keeps {4 * boxes} - 5 = {left}.",
        ],
        "step_rule": ["rate", "rate", "remainder"],
        "labels": [True] * 3,
        "first_error": -1,
        "step_status": ["correct"] * 3,
        "error_type": None,
        "error_kind": None,
        "answer": str(left),
        "gold_answer": "19",
        "formal": {
            "declarations": "".join(f"(declare-const {n} Real)" for n in ("boxes", "pens", "left")),
            "background": [],
            "premises": ["(= boxes (* 2 3))", "(= pens (* boxes 4))", "(= left (- pens 5))"],
            "claims": [f"(= boxes {boxes})", f"(= pens {4 * boxes})", f"(= left {left})"],
            "goal": "left",
            "checks": ["follows"] * 3,
            "uses_premises": [[0], [1], [2]],
            "uses_steps": [[], [0], [1]],
            "countermodel": None,
            "text_check": "calculations",
        },
        "origin": "built",
        "step_evidence": ["proof"] * 3,
        "complete": True,
        "source_id": None,
        **changes,
    }


WRONG = {
    "labels": [False] * 3,
    "first_error": 0,
    "step_status": ["error", "propagated", "propagated"],
    "error_type": "neighbouring_product",
    "error_kind": "contradicted",
}


@pytest.fixture
def pair():
    corrupted = row(8, 27, **deepcopy(WRONG))
    corrupted["formal"]["countermodel"] = "(and (= boxes 6) (= pens 24) (= left 19))"
    return row(6, 19), corrupted


def rejection(pair):
    with pytest.raises(Rejected) as caught:
        check_rows(*pair)
    return caught.value.reason


def test_a_true_pair_passes_until_it_is_spoiled(pair):
    check_rows(*pair)
    assert rejection(pair[::-1]) == "unsound"


def test_a_wrong_step_that_is_in_fact_sound(pair):
    assert rejection((pair[0], row(6, 19, **WRONG))) == "no_error"


def test_a_wrong_step_that_is_derivable_from_premises_it_does_not_cite(pair):
    corrupted = row(6, 19, **WRONG)
    corrupted["formal"]["uses_premises"][0] = []
    corrupted["completions"][0] = "So 3 + 3 = 6 boxes."
    assert rejection((pair[0], corrupted)) == "derivable"


def test_contradictory_premises(pair):
    for chain in pair:
        chain["formal"]["premises"].append("(< left 0)")
    assert rejection(pair) == "contradictory_premises"


def test_a_later_step_that_was_not_recomputed(pair):
    pair[1]["formal"]["claims"][1:] = pair[0]["formal"]["claims"][1:]
    pair[1]["completions"][1:] = pair[0]["completions"][1:]
    assert rejection(pair) == "not_recomputed"


def test_a_later_step_that_hides_behind_a_contradiction(pair):
    pair[1]["formal"]["uses_premises"][1] = [0, 1]
    assert rejection(pair) == "contradictory_citations"


def test_a_chain_that_quietly_derives_the_truth_again(pair):
    formal = pair[1]["formal"]
    formal["claims"][1:] = ["(= boxes 6)", "(= left 19)"]
    formal["uses_premises"][1:], formal["uses_steps"][1] = [[0], [1, 2]], []
    assert rejection(pair) == "self_contradiction"


@pytest.mark.parametrize(
    "changes",
    [
        {
            "first_error": 1,
            "labels": [True, False, False],
            "step_status": ["correct", "error", "propagated"],
        },
        {"labels": [True, False, False]},
        {"step_status": ["error", "unaffected", "propagated"]},
        {"error_kind": "unsupported"},
        {"error_type": None},
        {"error_type": "redundant_step"},
        {"gold_answer": "27"},
        {"step_rule": []},
    ],
)
def test_a_moved_or_changed_label(pair, changes):
    pair[1].update(changes)
    assert rejection(pair) == "label"


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (0, "She has 2 × 3 = 6 boxes, then."),
        (1, "That is 6 × 4 = 32 pens."),
        (1, "That is 6 × 4 = 24 pens."),
        (1, "That is 16 × 2 = 32 pens."),
        (1, "That is 8 × 4 = 32, so 24 pens."),
        (1, "That is a lot of pens."),
        (2, " "),
    ],
)
def test_text_that_disagrees_with_the_proof(pair, step, text):
    pair[1]["completions"][step] = text
    assert rejection(pair) == "text"


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("answer", "19", "answer"),
        ("answer", "Uncertain", "answer"),
        ("prompt", "Another problem.", "different_problems"),
        ("pair_id", "q", "different_problems"),
        ("completions", [None] * 3, "malformed"),
        ("formal", None, "malformed"),
    ],
)
def test_other_columns(pair, column, value, reason):
    pair[1][column] = value
    assert rejection(pair) == reason


@pytest.mark.parametrize("model", ["(= boxes 8)", "(and (= boxes 6) (= pens 1))", "true"])
def test_a_false_countermodel(pair, model):
    pair[1]["formal"]["countermodel"] = model
    assert rejection(pair) == "countermodel"


def test_a_prefix_that_differs(pair):
    corrupted = row(6, 18, **WRONG)
    corrupted["completions"][0] = "There are 2 × 3 = 6 boxes."
    assert rejection((pair[0], corrupted)) == "prefix"


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("declarations", '(set-option :regular-output-channel "stolen")(echo "x")'),
        ("declarations", "(declare-const boxes Real)(assert false)"),
        ("goal", 'left)) (set-option :regular-output-channel "stolen") (assert (and'),
        ("goal", "(= left 1) (= left 2)"),
        ("goal", "(let ((a left)) a)"),
        ("goal", "(^ 9 99999999)"),
        ("goal", "(+ 1 " * 100 + "left" + ")" * 100),
        ("goal", "9" * 100),
        ("goal", "undeclared"),
        ("goal", ""),
        ("uses_steps", [[], [-1], [1]]),
        ("checks", ["follows", "trust me", "follows"]),
    ],
)
def test_only_terms_reach_the_solver(pair, field, value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spoiled = deepcopy(pair)
    for chain in spoiled:
        chain["formal"][field] = value
    assert rejection(spoiled) == "malformed"
    assert not list(tmp_path.iterdir())
    check_rows(*pair)


def test_the_context_is_replaced_before_it_grows_large(pair, monkeypatch):
    monkeypatch.setattr(solver, "SESSIONS_PER_CONTEXT", 3)
    contexts = []
    for _ in range(7):
        check_rows(*pair)
        contexts.append(solver._thread.context)
    assert len({*map(id, contexts)}) == 3


def test_sessions_that_take_turns_keep_their_own_backgrounds():
    def session(value):
        formal = Formal("(declare-const x Real)", [f"(= x {value})"], [], [], "x", [], [], [])
        return solver.open_session(formal)

    one, five = session("1.0"), session("5.0")
    for bound in "2.0", "3.0", "4.0":
        assert [own.satisfiable((f"(< x {bound})",)) for own in (one, five)] == [True, False]


def test_unknown_is_never_a_label(pair, monkeypatch):
    monkeypatch.setattr(solver, "RLIMIT", 1)
    monkeypatch.setattr(solver._thread, "context", None, raising=False)
    assert rejection(pair) == "undecided"
    assert {own.reason for own in judge_chain(stored(pair[0]))} == {"undecided"}
    # The user's own solvers do not inherit the limit.
    assert z3.Solver().check(z3.Int("x") ** 2 == 49) == z3.sat


@pytest.mark.parametrize(
    ("claim", "first_error"),
    [("(or (= x 2) (= x (- 2)))", -1), ("(= x 2)", 0), ("(or (= x 2) (= x (- 2)) (= x 0))", 0)],
)
def test_equivalent_catches_a_lost_root_and_an_extra_one(claim, first_error):
    premises = ["(= (* x x) 4)"]
    formal = Formal(
        "(declare-const x Real)", [], premises, [claim], "x", ["equivalent"], [[0]], [[]]
    )
    (verdict,) = judge_chain(Stored("", ["So x is 2."], None, formal))
    assert verdict.status == ("valid" if first_error < 0 else "invalid")


def statuses(chain):
    return [verdict.status for verdict in judge_chain(stored(chain))]


def test_a_chain_may_have_two_errors():
    assert statuses(row(8, 25)) == ["invalid", "valid", "invalid"]


def test_a_chain_may_correct_itself():
    chain = row(8, 19)
    chain["completions"][1:] = ["No: 2 × 3 = 6 boxes.", "She keeps 6 × 4 - 5 = 19."]
    chain["formal"].update(
        claims=["(= boxes 8)", "(= boxes 6)", "(= left 19)"],
        uses_premises=[[0], [0], [1, 2]],
        uses_steps=[[], [], [1]],
    )
    assert statuses(chain) == ["invalid", "valid", "valid"]


def test_what_cannot_be_read_is_unknown_and_so_is_what_may_follow_from_it():
    chain = row(8, 27)
    chain["formal"]["claims"][0], chain["formal"]["checks"][0] = "true", "unread"
    assert statuses(chain) == ["unknown", "unknown", "valid"]


def test_a_step_whose_text_is_not_its_claim_is_unknown():
    chain = row(6, 19)
    chain["completions"][1] = "That is 6 × 4 = 25 pens."
    assert statuses(chain) == ["valid", "unknown", "valid"]


def test_a_chain_without_a_twin_is_checked_wherever_it_claims_a_proof():
    evidence = ["none", "none", "proof"]
    single = {"pair_id": None, "origin": "natural", "first_error": None, "step_evidence": evidence}
    check_rows(row(6, 18, labels=[None, None, False], **single))
    for spoiled in (
        row(6, 19, labels=[None, None, False], **single),
        row(6, 18, labels=[None, None, True], **single),
        row(6, 18, labels=[True, None, False], **single),
        row(6, 18, labels=[None, None, False], **single | {"first_error": 2}),
    ):
        assert rejection([spoiled]) == "label"


def test_a_pair_may_end_before_its_answer(pair):
    for chain in pair:
        chain["answer"] = None
    assert rejection(pair) == "answer"
    check_rows(*[chain | {"complete": False} for chain in pair])


def test_giving_up_on_a_question_that_the_premises_decide_is_never_sound():
    def chain(first_claim, last_check, answer):
        formal = Formal(
            "(declare-const a Bool)(declare-const b Bool)(declare-const c Bool)",
            [],
            ["a", "b", "(=> b c)"],
            [first_claim, "c"],
            "c",
            ["follows", last_check],
            [[0], [1, 2] if last_check == "follows" else [2]],
            [[], []],
        )
        return Stored("", [f"So {first_claim}.", f"It is {answer}."], answer, formal)

    right, wrong = chain("a", "follows", "True"), chain("(not a)", "undetermined", "Uncertain")
    assert judge_chain(wrong)[1][:2] == ("invalid", "gives_up")
    assert judge_pair(right, wrong)[1].step_status == ["error", "propagated"]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2 x $3.50 = $7.00.", [True]),
        (r"\(24 \times \frac{3}{4} = \boxed{18}\)", [True]),
        (r"\(\$1{,}200 \div (\frac{2}{3}) = \$1{,}800\)", [True]),
        ("Step 1: 20% × 1,200 = 240 (so 2+3=6)", [True, False]),
        ("3 pens + 4 + 5 = 12 and x + 1 = 9", []),
    ],
)
def test_equations_are_read_as_shown(text, found):
    assert [holds(equation) for equation in calculations(text)] == found
