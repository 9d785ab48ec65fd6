import json
import re
from dataclasses import asdict, replace
from functools import cache

import pytest

import synth
from synth.domains.assertions import one_of
from synth.domains.logic import formal as logic
from synth.domains.logic.puzzle import Premise, Puzzle
from synth.domains.ordering import formal as ordering
from synth.domains.ordering.clues import Clue
from synth.domains.ordering.puzzle import Lineup
from synth.domains.ordering.themes import Axis
from synth.domains.traces import Trace, formal_of, write_trace
from synth.domains.word_problem import formal as stories
from synth.domains.word_problem.quantities import Quantity
from synth.domains.word_problem.story import Relation, Story, Task
from synth.domains.wording.library import Person
from synth.formulas.grammar import parse
from synth.formulas.smt import term
from synth.generation.own_problems import prove_against_model
from synth.generation.registry import DOMAINS
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import Formal
from synth.verifiers.rows import Stored

T, F, N = True, False, None
ANA, BEN = Person("Ana", "she"), Person("Ben", "he")


def row_of(domain, prompt, problem, gold):
    formal = formal_of(problem, [synth.Step("rule", "true")], DOMAINS[domain].text_check)
    trace = write_trace(DOMAINS[domain], Trace(2, "plain", 0, problem.data, []))
    columns = {"prompt": prompt, "gold_answer": gold, "formal": asdict(formal), "trace": trace}
    return {"domain": domain, "completions": [], **columns}


def maths(prompt, formulas, gold, letters="x"):
    """Without a relation sign, a formula is to be worked out. The domain is not installed."""
    is_value = not any(sign in formulas[0] for sign in "=<>")
    premises = [term(parse(own)) for own in formulas]
    formal = Formal(
        declarations="".join(f"(declare-const {name} Real)" for name in (*letters, "value")),
        background=[],
        premises=[f"(= value {premises[0]})"] if is_value else premises,
        claims=["true"],
        goal="value" if is_value else letters[-1],
        checks=["follows" if is_value else "equivalent"],
        uses_premises=[[]],
        uses_steps=[[]],
        text_check="formulas",
    )
    return {"domain": "unknown", "prompt": prompt, "gold_answer": gold, "formal": asdict(formal)}


def story():
    facets = [("made", 0), ("gone", 0), ("gone", 1), ("price", 1), ("money", 1)]
    words = {"money": "earn", "get": "bake", "got": "baked", "getting": "baking"}
    words |= {"part": "sell", "parted": "sold", "recipient": "friend", "recipients": "friends"}
    premises = [
        Relation("given", {"out": 0}, {"value": 30}),
        Relation("given", {"out": 1}, {"value": 12}),
        Relation("more", {"out": 1, "base": 2}, {"gap": 4}),
        Relation("given", {"out": 3}, {"value": 3}),
    ]
    told = Story(
        "",
        words,
        [{"one": "pie", "many": "pies", "container": "box", "containers": "boxes"}],
        [ANA, BEN],
        [Quantity(facet, (person,), (0,)) for facet, person in facets],
        [30, 12, 8, 3, 24],
        premises,
        [Task(2, "base")],
    )
    problem = stories.posed(told)
    earned = "(= money_4 (* gone_2 price_3))"
    problem = replace(problem, premises=[*problem.premises, earned], goal="money_4")
    prompt = (
        "Ana baked 30 pies. She sold 12 pies. Ana sold 4 more pies than Ben. "
        "Ben charged $3 for each pie. How much did Ben earn from pies?"
    )
    return row_of("word_problem", prompt, problem, "24")


def puzzle(question, gold):
    premises = [
        Premise("fact", (1,), 0),
        Premise("implies", (1, -2), None),
        Premise("implies", (3, -2), None),
    ]
    attributes = ["play chess", "be a pilot", "own a boat"]
    posed = Puzzle("", "member", [ANA], attributes, premises, question, "list", [], [[1, -2, 3]])
    prompt = (
        "1. Ana plays chess.\n2. If a member plays chess, that member is not a pilot.\n"
        "3. If a member owns a boat, that member is not a pilot.\nIs the statement true?"
    )
    return row_of("logic", prompt, logic.posed(posed), gold)


def lineup():
    axis = Axis(
        numbering="The positions run from 1 to #.",
        preposition="in",
        unit="position",
        sides=("to the left of", "to the right of"),
        ends=("far left", "far right"),
    )
    clues = [Clue("from_end", 0, None, -1), Clue("offset", 1, 2, 1)]
    things = ["the fern", "the ivy", "the cactus"]
    posed = Lineup("", axis, things, ["it"] * 3, clues, None, 2, [], [3, 1, 2])
    prompt = (
        "Clues:\n1. The fern is at the far right.\n"
        "2. The ivy is directly to the left of the cactus.\nWhat is in position 2?"
    )
    return row_of("ordering", prompt, ordering.posed(posed), "the cactus")


ROWS = {
    "linear": lambda: maths("Solve 3(x - 2) = x - 2.5.", ["3(x - 2) = x - 2.5"], "7/4"),
    "thirds": lambda: maths("Solve 3x + 4 = 6.", ["3x + 4 = 6"], "2/3"),
    "roots": lambda: maths("Solve x² - 5x + 6 = 0.", ["x^2 - 5x + 6 = 0"], "x = 2 or x = 3"),
    "roots in a": lambda: maths("Solve a² = 5a - 6.", ["a^2 = 5a - 6"], "a = 2 or a = 3", "a"),
    "inequality": lambda: maths("Solve 4 - 2x > 10.", ["4 - 2x > 10"], "x < -3"),
    "system": lambda: maths(
        "Solve:\nx + y = 5\nx - y = 1", ["x + y = 5", "x - y = 1"], "x = 3, y = 2", "xy"
    ),
    "polynomial": lambda: maths("Simplify 2(x - 3) - x.", ["2(x - 3) - x"], "x - 6"),
    "sum": lambda: maths("Compute 2 + 3 × (7 - 3).", ["2 + 3 * (7 - 3)"], "14", ""),
    "story": story,
    "decided": lambda: puzzle(2, "False"),
    "open": lambda: puzzle(3, "Uncertain"),
    "lineup": lineup,
}


@cache
def row(name):
    return ROWS[name]()


def labels(stored, steps):
    """Each label must be the verifier's verdict on the row that would ship."""
    proofs = prove_against_model(stored, steps)
    verdicts = judge_chain(Stored(stored["prompt"], steps, None, proofs.formal))
    statuses = [{T: "valid", F: "invalid", N: "unknown"}[label] for label in proofs.labels]
    assert [verdict.status for verdict in verdicts] == statuses
    return proofs.labels


# The steps of each solution are parted by "|".
SOLUTIONS = [
    (
        "linear",
        "Let's solve the equation step by step.|### Step 1: Distribute the 3\n\\[\n3x - 6 = x - 2.5"
        "\n\\]|2. **Subtract \\(x\\) from both sides:** $2x - 6 = -2.5$|"
        r"Thus, the final answer is $\boxed{\dfrac{7}{4}}$.",
        [T, T, T, T],
    ),
    ("linear", r"Expand: \(3x - 2 = x - 2.5\).|So \(2x = -0.5\).|Answer: -0.25", [F, F, F]),
    ("linear", "So x = 1,75.|Then x = 1,750.|The answer is 1,750.", [N, N, N]),
    ("linear", "Then x = 1,850.|The answer is 1,850.", [F, F]),
    ("thirds", "So 3x = 2.|Then x = 0.67.|The answer is 0.667.", [T, N, N]),
    ("thirds", "So x = 0.75.|The answer is x = 10/3.", [F, F]),
    ("thirds", "Try x = 1.|Then 3x + 4 = 7.|The answer is 2/3.", [N, N, T]),
    ("thirds", "For x = 1 we have 3x = 3.|Then 3x + 4 = 7.", [N, N]),
    ("thirds", "Is x = 1?|If x = 2, then 3x = 6.|So x = 2 is not a solution.", [N, N, N]),
    ("thirds", "Then x = 2.|Wait, that is too large.|So x = 2/3.", [N, N, T]),
    ("thirds", "Subtract 4: 3x = 6 - 4 = 5.", [F]),
    (
        "roots",
        r"Factor: $(x - 2)(x - 3) = 0$.|So $x - 2 = 0$ or $x - 3 = 0$.|The first gives $x = 2$.|"
        r"The answer is $\boxed{2, 3}$.",
        [T, N, N, T],
    ),
    ("roots", r"So \(x = 2\) or \(x = -3\).|So x = 2 or x = 3 or x = 0.|Answer: x = 2", [F, F, F]),
    ("roots", "So x = 2, x = 3.|The answer is x = 3 and x = 2.", [N, N]),
    ("roots", "Use the formula with a = 1, b = -5, c = 6.|So x = (-5 ± 1)/2.", [N, F]),
    ("roots in a", r"Here \(a = 1\), \(b = -5\) and \(c = 6\).", [N]),
    ("inequality", "So -2x > 6.|Divide by -2: x > -3.|So x < 0.|Answer: x ≤ -3", [T, F, F, F]),
    ("inequality", r"The boundary is x = -3.|The answer is \((-\infty, -3)\).", [N, T]),
    ("system", "Add the equations: 2x = 6, so x = 3.|So y = 8.|The answer is (3, 2).", [T, F, T]),
    ("system", "The answer is x = 2, y = 3.", [F]),
    ("system", "So x = 3 or x = -3.|The answer is x = 3.", [N, N]),
    # Each equation is true, and only some come of the move that is named.
    ("system", "Subtract the equations: 2x = 6.|Subtract the equations: 2y = 4.", [N, T]),
    ("system", "Multiply the first equation by 2: 2x + 2y = 10.", [T]),
    ("system", "Multiply the second equation by 2: 2x + 2y = 10.", [N]),
    ("thirds", "Add 4 to both sides: 3x = 2.|Divide both sides by 3: x = 2/3.", [N, T]),
    ("thirds", "Subtract 4 from both sides: 3x = 2.|Multiply both sides by 3: x = 2/3.", [T, N]),
    ("polynomial", "Expand: 2(x + 3) = 2x + 6.", [N]),
    ("polynomial", "Expand: 2(x - 3) = 2x - 6.", [T]),
    ("thirds", "So 9x^2 = 4.", [N]),
    ("inequality", "Set the sides equal: 4 - 2x = 10.", [N]),
    ("polynomial", "2(x - 3) - x = 2x - 6 - x|The answer is -6 + x.", [T, T]),
    ("polynomial", "2(x - 3) - x = 2x - 6 + x|The answer is 3x - 6.", [F, F]),
    ("sum", "First, 7 - 3 = 4.|The expression becomes 2 + 3 × 4.|The answer is 14.", [T, T, T]),
    ("sum", "First, 2 + 3 = 5.|The expression becomes 5 × 4.|So 5 × 4 = 21.", [N, F, F]),
    (
        "story",
        "To find how much Ben earned, let's go step by step.|"
        "**Step 1:** Ana sold 12 pies, and she sold 4 more pies than Ben.|"
        "\\[ \\text{Pies sold by Ben} = 12 - 4 = 8 \\]|"
        r"So Ben earned \(8 \times \$3 = \$24\) from pies.|The answer is **$24**.",
        [T, T, T, T, T],
    ),
    ("story", "Ben sold 12 + 4 = 16 pies.|So he earned $48 from pies.|#### 48", [F, F, F]),
    ("story", "Ana sold 30 pies.|Ana sold 4 fewer pies than Ben.|12 + 4 = 16", [F, F, N]),
    ("story", "Ana and Ben sold 20 pies.|Together with Ana, Ben sold 20 pies.", [N, N]),
    ("story", "Ben sold 4 pies fewer.|Ben sold 12 - 4 pies.|Ana baked 5 pies a day.", [N, N, N]),
    ("story", "If Ana sold 12 pies, then Ben sold 16 pies.", [F]),
    ("lineup", "If the ivy is in position 2, fine.|Hmm.|The cactus is in position 3.", [N, T, N]),
    ("story", "If Ben sold 10 pies, Ana sold 14 pies.|Let x = 5.", [N, N]),
    ("story", "Ben sold 8 pies, which is a prime number.|The answer is 2400 cents.", [N, N]),
    ("story", "Ben sold 8 pies.|I added 12 + 4 = 17 by hand.", [T, F]),
    (
        "decided",
        "Ana plays chess.|Premise 2: If a member plays chess, that member is not a pilot.|"
        'By premise 2, Ana isn\'t a pilot.|So the statement "Ana is a pilot" is **false**.',
        [T, T, T, T],
    ),
    ("decided", "Since Ana plays chess, she is a pilot.|The answer is true.", [F, F]),
    ("decided", "By premise 3, Ana is not a pilot.|The statement is uncertain.", [N, F]),
    ("open", "Ana is not a pilot, so she owns a boat.|Answer: True", [F, F]),
    ("open", "We do not know that Ana owns a boat.|The answer is uncertain.", [N, T]),
    ("open", "Suppose Ana is a pilot.|Then she does not play chess.", [N, N]),
    ("open", "For rule 3 to apply, Ana must own a boat.|Either way:\n- Ana owns a boat?", [N, N]),
    ("open", "Ana owns a boat implies Ana is a pilot.|Ana owns a boat or is a pilot.", [N, N]),
    ("open", "Rule 3 requires:\n- Ana owns a boat.\n- Ana is a pilot.", [N]),
    ("open", "Let me define:\nB: Ana owns a boat.|The question is: Ana owns a boat.", [N, N]),
    ("open", "Ana owns a boat.|One of these holds:|Ana is a pilot.", [N, N, N]),
    ("lineup", "The choices are:\n- The ivy is in position 1.\n- The ivy is in position 2.", [N]),
    ("open", "Given: as long as Ana owns a boat, Ana is a pilot.", [N]),
    ("open", "We must decide whether the statement is true, false, or uncertain.", [N]),
    (
        "lineup",
        "From clue 1, the fern is in position 3.|The ivy is directly to the left of the cactus.|"
        r"- Position 1: Ivy"
        "\n"
        r"- Position 2: Cactus|The answer is $\boxed{\text{cactus}}$.",
        [T, T, T, T],
    ),
    ("lineup", "The fern is in position 1.|The cactus is to the left of the ivy.", [F, F]),
    ("lineup", "The ivy is in position 1 or 2.|The answer is the ivy.", [T, F]),
    ("lineup", "The fern is in the first position from the right.|The answer is a rose.", [N, N]),
    ("lineup", "Case 1: the ivy is in position 2.|Then the cactus is in position 3.", [N, N]),
    ("lineup", "If the ivy is in position 2.|The cactus is in position 3.|Impossible!", [N, N, N]),
]


@pytest.mark.parametrize(("name", "solution", "expected"), SOLUTIONS)
def test_a_free_solution_is_held_to_the_formal_model(name, solution, expected):
    assert labels(row(name), solution.split("|")) == expected


def test_a_list_without_words_matches_nothing():
    assert not re.search(f"Ana {one_of([])}", "Ana likes Ben")


def test_the_formal_column_alone_decides_a_final_answer():
    bare = row("story") | {"domain": "not_installed", "trace": json.dumps({})}
    assert labels(bare, ["Ben sold 16 pies.", "The answer is $48."]) == [N, F]


@pytest.mark.parametrize(
    ("answer", "label"),
    [(r"2\sqrt{2}", T), (r"\sqrt{8}", T), ("2.83", N), (r"3\sqrt{2}", F), ("3.5", F), ("2\\pi", F)],
)
def test_a_competition_answer_is_compared_exactly(answer, label):
    stored = maths("Find the diagonal of a square of side 2.", ["2"], "2√2", "")
    exact = {"premises": ["(= value (sqrt 8.0))"], "checks": ["exact"], "text_check": "results"}
    steps = ["By Pythagoras:", rf"The answer is \(\boxed{{{answer}}}\)."]
    assert labels(stored | {"formal": stored["formal"] | exact}, steps) == [N, label]


@pytest.mark.parametrize("step", ["", "\ue000 \x00 = {", "x = 1/0", "x = 5. " * 600, "$" * 500])
def test_a_step_that_cannot_be_read_is_never_refuted(step):
    assert labels(row("thirds"), ["So 3x = 2.", step]) == [T, N]


@pytest.mark.slow
@pytest.mark.parametrize("domain", ["algebra", "arithmetic", "word_problem", "logic", "ordering"])
def test_labels_on_our_own_chains_agree_with_the_stored_ones(domain):
    generator, found = synth.Generator(domain=domain, seed=4), 0
    for pair in (generator[index] for index in range(10)):
        stored, error = pair.correct.to_row(), pair.corrupted.first_error
        assert F not in labels(stored, pair.correct.completions)
        own = labels(stored, pair.corrupted.completions)
        assert F not in own[:error]
        assert own[error] is not T
        found += own[error] is F
    assert found >= 3
