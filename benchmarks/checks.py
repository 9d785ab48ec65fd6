"""The checks that prove stored pairs, and two bare ways to put them to Z3."""

import re
from unittest.mock import patch

import z3

import synth
from synth.io.storage.schema import to_table
from synth.verifiers import solver
from synth.verifiers.rows import check_rows

_QUESTION = re.compile(r"\(push\)(\(assert .*?\))\(check-sat\)\(pop\)")


def recorded(job):
    """A table of pairs, and for each pair all that the verifier says to Z3."""
    domain, places = job
    table = to_table(synth.Generator(domain=domain)[places])
    rows, scripts = table.to_pylist(), []
    for pair in zip(rows[::2], rows[1::2], strict=True):
        with patch.object(solver, "_run", wraps=solver._run) as run:
            check_rows(*pair)
        scripts.append([call.args[0] for call in run.call_args_list])
    return table, scripts


def replay(context, scripts):
    """The floor: one script for each pair, on a context that is reused."""
    for script in scripts:
        z3.Z3_eval_smtlib2_string(context.ref(), "".join(script))


def solver_for_each_check(scripts):
    for script in map("".join, scripts):
        opening = script.split("(push)")[1]
        for question in _QUESTION.findall(script):
            own = z3.Solver()
            own.from_string(opening + question)
            own.check()
