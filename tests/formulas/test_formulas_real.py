"""The reader of formulas beside an independent one, on solutions by people and by models."""

import json
from collections import Counter
from random import Random

import pytest
import sympy

from synth.formulas.prose import find_formulas
from synth.formulas.symbolic import to_sympy
from synth.formulas.tree import Operation, Relation, Unknown


def solutions(real):
    lines = (real / "math/train.jsonl").read_text().splitlines()
    rows = json.loads((real / "processbench/math.json").read_text())
    by_people = [json.loads(line)["solution"] for line in lines]
    return {"math": by_people, "processbench": ["\n".join(row["steps"]) for row in rows]}


def sides(texts):
    """Each distinct side that is more than one number or letter, as its text and its tree."""
    return {
        text[slice(*side.span)]: side
        for text in texts
        for formula in find_formulas(text)
        for side in (formula.operands if isinstance(formula, Relation) else [formula])
        if isinstance(side, Operation)
    }


def at_a_point(expression):
    names = {own: "".join(filter(str.isalnum, own.name)) for own in expression.free_symbols}
    value = expression.evalf(30, subs={own: Random(names[own]).uniform(1, 2) for own in names})
    return complex(value)


def compared(text, tree):
    from latex2sympy2_extended.latex2sympy2 import ConversionConfig, latex2sympy

    from synth.formulas.tokens import GREEK

    try:
        ours = to_sympy(tree)
        for name, letter in GREEK.items():
            ours = ours.subs(sympy.Symbol(letter), sympy.Symbol(name))
        ours = at_a_point(ours.subs(sympy.Symbol("base"), 10))
    except (Unknown, TypeError, AttributeError):
        return "no number"
    try:
        config = ConversionConfig(lowercase_symbols=False)
        theirs = latex2sympy(text, None, None, True, None, config)
        theirs = at_a_point(theirs.subs(sympy.Symbol("i"), sympy.I).doit())
    except Exception:
        return "only we read it"
    return "agree" if ours == theirs or abs(ours - theirs) < 1e-9 * (1 + abs(ours)) else "differ"


@pytest.mark.slow
def test_an_independent_reader_gets_the_same_values(real):
    pytest.importorskip("latex2sympy2_extended")
    for texts in solutions(real).values():
        found = sides(Random(0).sample(texts, 40))
        counts = Counter(compared(text, tree) for text, tree in found.items())
        assert counts["agree"] > max(200, 30 * counts["differ"])
