"""Labels for a model's steps. Each is one that the verifier gives from the row's formal column."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, NamedTuple

from synth.core.errors import InputError, OptionError
from synth.domains.assertions import ClauseReader
from synth.domains.traces import read_trace
from synth.generation.own_problems.answers import TRUTH_VALUES, UNCERTAIN, read_answer, truth_value
from synth.generation.own_problems.endings import split_off_answer
from synth.generation.own_problems.equations import Equations
from synth.generation.own_problems.model import Model, conjunction
from synth.generation.own_problems.reading import Reader, Reading
from synth.generation.registry import domain_named
from synth.solutions.answers.commas import with_decimal_points
from synth.solutions.refuting import Proofs, prove_steps
from synth.verifiers.chains import judge_chain
from synth.verifiers.formal import MAX_STEPS, Formal, Rejected, check_form
from synth.verifiers.rows import Stored
from synth.verifiers.solver import open_session

# A longer step is left unread.
MAX_STEP_CHARACTERS = 4_000


class _Claim(NamedTuple):
    label: bool
    term: str
    check: str = "follows"


def prove_against_model(row: Mapping[str, Any], steps: Sequence[str]) -> Proofs:
    """`row` is a stored correct row of a built problem, and `steps` any solution of its prompt.

    A step is False if the premises refute something that it asserts, or its arithmetic is false.
    It is True if all of it was read and follows from the premises.
    """
    posed = Formal(**row["formal"])
    check_form(posed)
    plain = prove_steps(row["prompt"], steps)
    if posed.text_check == "formulas":
        plain = _without_refuted_rewritings(plain)
    if not 0 < len(steps) <= MAX_STEPS:
        return plain
    claims = _sure_claims(row, steps, Model(posed, open_session(posed)))
    if not any(claims):
        return plain
    formal, labels = _merged(posed, claims, plain)
    try:
        verdicts = judge_chain(Stored(row["prompt"], steps, None, formal))
    except Rejected:  # The claims are too large for a row.
        return plain
    proved = [{"valid": True, "invalid": False}.get(verdict.status) for verdict in verdicts]
    labels = [label if label == own else None for label, own in zip(labels, proved, strict=True)]
    if labels.count(None) == len(labels):
        return plain
    return Proofs(_only_labelled(formal, labels), labels)


def _sure_claims(row: Mapping[str, Any], steps: Sequence[str], model: Model) -> list[_Claim | None]:
    """Without the refutations that a decimal comma would undo, as in x = 2,5."""
    claims, pointed = _claims(row, steps, model), [*map(with_decimal_points, steps)]
    if pointed == [*steps] or not any(map(_refutes, claims)):
        return claims
    others = _claims(row, pointed, model)
    return [
        None if _refutes(own) and not _refutes(other) else own
        for own, other in zip(claims, others, strict=True)
    ]


def _refutes(claim: _Claim | None) -> bool:
    return claim is not None and not claim.label


def _claims(row: Mapping[str, Any], steps: Sequence[str], model: Model) -> list[_Claim | None]:
    prompt, gold, clauses = row["prompt"], row["gold_answer"] or "", _clause_reader(row)
    equations = Equations(prompt, model)
    # What is not read might suppose anything.
    texts = [own if len(own) <= MAX_STEP_CHARACTERS else "Suppose so." for own in steps]
    texts, last, answer = split_off_answer(texts)
    reader = Reader(prompt, texts, equations, clauses)
    claims, established = list[_Claim | None](), list[str]()
    for index in range(len(steps)):
        reading, given = reader.read(index), answer if index == last else None
        gives_up = bool(given) and gold in TRUTH_VALUES and truth_value(given or "") == UNCERTAIN
        said = read_answer(given, gold, prompt, equations) if given else None
        reading.is_whole &= bool(re.search(r"\w", steps[index]) and (not given or said or gives_up))
        reading.is_whole &= _bears_out_citations(reading, established, clauses, model)
        reading.assertions += [said] if said else []
        claim = _claim(reading, model)
        if gives_up and (not claim or claim.label):
            # Only a last step may have this check.
            is_known = index == len(steps) - 1 and (claim or gold != UNCERTAIN)
            claim = (
                _Claim(gold == UNCERTAIN, model.formal.goal, "undetermined") if is_known else None
            )
        established += [own.term for own in reading.assertions if model.proves(own)]
        claims.append(claim)
    return claims


def _clause_reader(row: Mapping[str, Any]) -> ClauseReader:
    """A domain that is not installed here, or has no reader, leaves the formal column to go on."""
    try:
        domain = domain_named(row["domain"])
        trace = read_trace(domain, SimpleNamespace(**{"id": "", **row}))  # type: ignore[arg-type]
    except (InputError, OptionError):
        return ClauseReader(())
    return domain.clause_reader(trace.problem) or ClauseReader(())


def _claim(reading: Reading, model: Model) -> _Claim | None:
    if wrong := next(filter(model.refutes, reading.assertions), None):
        return _Claim(False, wrong.term, "equivalent" if model.entails(wrong.term) else "follows")
    if reading.is_whole and all(map(model.proves, reading.assertions)):
        terms = dict.fromkeys(own.term for own in reading.assertions if own.term != "true")
        return _Claim(True, conjunction([*terms]))
    return None


def _bears_out_citations(
    reading: Reading, established: Sequence[str], clauses: ClauseReader, model: Model
) -> bool:
    """ "By clue 2, A" also says that A follows from that clue, and what is known already."""
    named = [own for own in reading.references if not own.startswith(("step", "equation"))]
    if not named:
        return True
    if not clauses.citations.keys() >= {*named}:
        return False
    premises = model.formal.premises
    terms = [own.term for own in reading.assertions]
    cited = [premises[clauses.citations[own]] for own in named]
    # A plain fact may be recalled without its number.
    facts = [own for own in premises if re.fullmatch(r"\w+|\(not \w+\)", own)]
    recalled = [own for own in premises if own in terms[:-1]]
    return model.entails(conjunction(terms), [*cited, *facts, *recalled, *established])


def _without_refuted_rewritings(plain: Proofs) -> Proofs:
    """What a step says of the problem's letters is ours to refute, since it may be a trial."""
    cited = zip(plain.labels, plain.formal.uses_premises, strict=True)
    labels = [None if label is False and premises else label for label, premises in cited]
    return Proofs(_only_labelled(plain.formal, labels), labels)


def _merged(
    posed: Formal, claims: Sequence[_Claim | None], plain: Proofs
) -> tuple[Formal, list[bool | None]]:
    """Our claims over all the premises, and those that need no model over their own."""
    other, shift = plain.formal, len(posed.premises)
    uses = [list(range(shift)) for _ in claims]
    merged = list(claims)
    for step, claim in enumerate(claims):
        label = plain.labels[step]
        if label is not None and (not claim or (claim.label and not label)):
            merged[step] = _Claim(label, other.claims[step], other.checks[step])
            uses[step] = [shift + own for own in other.uses_premises[step]]
    borrowed = (
        other if merged != claims else replace(other, declarations="", background=[], premises=[])
    )
    checks = [claim.check if claim else "unread" for claim in merged]
    if "exact" in posed.checks:
        checks = [own.replace("follows", "exact") for own in checks]
    formal = Formal(
        declarations=posed.declarations + borrowed.declarations,
        background=[*posed.background, *borrowed.background],
        premises=[*posed.premises, *borrowed.premises],
        claims=[claim.term if claim else "true" for claim in merged],
        goal=posed.goal,
        checks=checks,
        uses_premises=uses,
        uses_steps=[[] for _ in merged],
    )
    return formal, [claim.label if claim else None for claim in merged]


def _only_labelled(formal: Formal, labels: Sequence[bool | None]) -> Formal:
    def kept(values: Sequence[Any], blank: object) -> list[Any]:
        return [blank if label is None else own for own, label in zip(values, labels, strict=True)]

    return replace(
        formal,
        claims=kept(formal.claims, "true"),
        checks=kept(formal.checks, "unread"),
        uses_premises=kept(formal.uses_premises, []),
        spans=formal.spans and kept(formal.spans, []),
    )
