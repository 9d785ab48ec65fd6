"""The clauses of a step, for the guard that keeps them."""

from functools import cache, partial

from synth.domains.logic.quantified.argument import Argument, Inference
from synth.domains.logic.quantified.statements import Statement
from synth.domains.logic.quantified.wording import SLOTS, clause, closes_cases, quoted, spoken
from synth.domains.wording.clauses import Clause, ClauseGuard, Parts
from synth.domains.wording.phrasebook import Phrasebook, every_way
from synth.templates import BUILT_IN


def guard(argument: Argument) -> ClauseGuard:
    return ClauseGuard(partial(_parts, argument))


def _parts(argument: Argument, step: Inference) -> Parts:
    def said(statement: Statement, given: bool = False) -> Clause:
        wordings = every_way(_phrasebook(), partial(clause, argument, statement))
        if statement.form not in ("fact", "either", "case", "related"):
            return Clause(wordings, given=given)
        person = argument.people[statement.arguments[0]]
        return Clause(wordings, person.name, person.pronoun, statement.form != "related", given)

    (case, facts, claim), rule = spoken(argument, step), quoted(argument, step)
    return Parts(
        facts=[said(fact, source.given) for fact, source in zip(facts, step.sources, strict=True)],
        claim=said(claim),
        quoted=said(rule) if rule else None,
        supposed=said(case) if case else None,
        closes_cases=closes_cases(step),
        settled=step.settled,
    )


@cache
def _phrasebook() -> Phrasebook:
    return Phrasebook([BUILT_IN / "logic/quantified.j2"], SLOTS, reserved=False)
