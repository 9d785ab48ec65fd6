"""Countermodels from Z3, for domains that do not have one at hand."""

import re
from collections.abc import Sequence

import z3

from synth.verifiers.solver import new_context

_CONSTANT = re.compile(r"\(declare-(?:const|fun)\s+(\w+)")
_TRUTH = re.compile(r"\(= (\w+) (true|false)\)")


def find_model(declarations: str, terms: Sequence[str]) -> str | None:
    """A term that fixes every constant and makes all of `terms` true, if one is found.

    The terms must be the program's own, or have passed `check_form`.
    """
    # A context that has been used gives models that depend on what it was asked before.
    context = new_context()
    script = f"{declarations}(push)(assert (and true {' '.join(terms)}))(check-sat)"
    try:
        verdict = z3.Z3_eval_smtlib2_string(context.ref(), script).strip()
        if verdict != "sat":
            return None
        names = " ".join(_CONSTANT.findall(declarations))
        values: str = z3.Z3_eval_smtlib2_string(context.ref(), f"(get-value ({names}))")
    except z3.Z3Exception:
        # The verifier says what is wrong with them.
        return None
    if "root-obj" in values:  # An irrational value has no term.
        return None
    # Z3 prints `((a true) (b 2))`, which is to become `(= a true) (= b 2)`.
    pairs = " ".join(values.split())[1:-1]
    equations = re.sub(r"\((?=[A-Za-z_])", "(= ", pairs)
    return f"(and true {_TRUTH.sub(_as_literal, equations)})"


def _as_literal(found: re.Match[str]) -> str:
    return found[1] if found[2] == "true" else f"(not {found[1]})"
