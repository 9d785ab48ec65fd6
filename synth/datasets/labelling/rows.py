"""A case as a row of the dataset."""

import json

from synth.core.chains import Chain
from synth.core.seeding import digest
from synth.datasets.labelling.cases import PROOF, Case
from synth.datasets.labelling.weighing import weighed
from synth.solutions.evidence import domain_of, problem_key
from synth.verifiers.rows import UNLABELLED, first_error_of

TRACE_VERSION = 1
_STATUS = {True: "correct", False: "error", None: UNLABELLED}


def chain_of(case: Case, place: int) -> Chain:
    """`place` counts the run's solutions, and tells apart two that are the same."""
    assert case.formal
    labels, evidence = weighed(case.opinions)
    is_refuted = False in labels and evidence[labels.index(False)] == PROOF
    ours, trace = case.ours or {}, case.trace
    domain = "tool_use" if trace else domain_of(case.problem + "".join(case.steps))
    return Chain(
        id=digest(place, case.source_id, case.problem, case.steps),
        pair_id=None,
        domain=ours.get("domain", domain),
        prompt=case.problem,
        completions=[*case.steps],
        labels=labels,
        first_error=first_error_of(labels, case.formal.checks),
        step_status=[_STATUS[label] for label in labels],
        step_rule=["unknown"] * len(labels),
        error_type=None,
        error_kind="contradicted" if is_refuted else None,
        answer=case.answer,
        gold_answer=case.gold,
        verbalizer=case.author,
        theme=ours.get("theme", "source"),
        problem_key=ours.get("problem_key") or problem_key(case.problem),
        trace=json.dumps({"version": TRACE_VERSION, "opinions": case.opinions, **case.notes}),
        formal=case.formal,
        origin="natural",
        step_evidence=evidence,
        complete=case.answer is not None,
        source_id=case.source_id,
        messages=json.dumps(trace.messages) if trace else None,
        tools=json.dumps(trace.tools) if trace and trace.tools else None,
    )
