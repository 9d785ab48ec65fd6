"""A step of either family of logic, worked out from what it cites."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from synth.datasets.critiques.sentences import Line
from synth.datasets.critiques.trials import (
    SUPPOSITION,
    UNNAMED,
    Literal,
    Proposition,
    Trial,
    in_words,
    predicates,
    tried,
)
from synth.domains.first_order.grounding import witnesses
from synth.domains.first_order.syntax import Formula, parse, substituted
from synth.domains.logic.puzzle import Premise, Puzzle
from synth.domains.logic.quantified.argument import Argument
from synth.domains.logic.quantified.statements import FORMS, PEOPLE, RELATIONS, Statement
from synth.domains.logic.rules import SHAPES, Tree
from synth.domains.parts import Given
from synth.domains.wording.english import listed, with_article


class Cited(NamedTuple):
    """A step's claim, or the question that it calls open, and its sources as they really are."""

    claim: Proposition
    premises: Mapping[int, Proposition]
    steps: Mapping[int, Proposition]


def argued(
    problem: Puzzle | Argument,
    steps: Sequence[Any],
    index: int,
    claims: Sequence[str],
    given: Callable[[int], Given],
    *,
    as_sound: bool,
) -> tuple[list[Line], bool] | None:
    """Lines that end in the verdict `as_sound`, and whether that took no false statement."""
    read = _of_puzzle if isinstance(problem, Puzzle) else _of_argument
    cited, member = read(problem, steps, index), problem.member  # type: ignore[arg-type]
    premises = {_name(given(n), own): own for n, own in cited.premises.items()}
    earlier = {f"the earlier result that {claims[n]}": own for n, own in cited.steps.items()}
    sources, suppositions = earlier | premises, (cited.claim, cited.claim.denied)
    affirmed, denied = (tried(own, sources) for own in suppositions)
    if not (affirmed and denied and sources):
        return None
    claim = claims[index].removeprefix("it cannot be decided whether ")
    last = max(sources, key=lambda name: (_is_rule(sources[name]), name in premises))

    facts = [name for name, own in sources.items() if _is_fact(own)]

    def told(side: bool, trial: Trial, broken: bool) -> list[Line]:
        clause = claim if side else f"it is false that {claim}"
        lines = [*_followed(trial, suppositions[not side], clause, member, facts)]
        if not broken:
            known = {"clause": in_words(trial.known)}
            return [*lines, ("trial.allowed", known) if trial.known else ("trial.unopposed", {})]
        clash = in_words(trial.clash or trial.known) or clause
        breaking = {"ref": trial.broken or last, "clause": clash}
        return [*lines, ("trial.breaks", breaking), ("trial.refuted", {})]

    lines = [line for own in premises.items() for line in _read(*own, cited.claim, member)]
    if not steps[index].settled:
        is_sound = not (affirmed.broken or denied.broken)
        quoted = [_quoted(given(n)) for n in cited.premises]
        lines = quoted + lines + told(True, affirmed, not as_sound and not denied.broken)
        lines += told(False, denied, not as_sound and bool(denied.broken))
        lines.append(("open.everywhere" if as_sound else "open.decided", {}))
        return lines, is_sound == as_sound
    if as_sound:
        lines += [*told(False, denied, True), ("follows", {"claim": claim})]
    elif affirmed.broken:
        lines += [*told(True, affirmed, True), ("trial.opposite", {"claim": claim})]
    else:
        lines += [*told(False, denied, False), ("trial.open", {"claim": claim})]
    return lines, bool(denied.broken) == as_sound


def _quoted(given: Given) -> Line:
    if given.ref:
        return "source.numbered", {"ref": given.ref, "clause": given.clause}
    return "source.given", {"clause": given.clause}


def _name(given: Given, premise: Proposition) -> str:
    return given.ref or ("the rule" if _is_rule(premise) else f"the fact that {given.clause}")


def _is_rule(proposition: Proposition) -> bool:
    return any(clause[1:] for clause in proposition.clauses(["P"], "X"))


def _is_fact(proposition: Proposition) -> bool:
    return bool(proposition.people) and not (
        _is_rule(proposition) or witnesses(proposition.formula)
    )


def _read(ref: str, premise: Proposition, claim: Proposition, member: str) -> Iterator[Line]:
    """What a premise rules out, which shows the way that it runs; or how little it says."""
    clauses = premise.clauses(["P", "Q"], "X")
    everyone = {own for clause in clauses for literal in clause for own in literal.people}
    if everyone == {*premise.people} and everyone.isdisjoint(claim.people):
        yield "rule.elsewhere", {"ref": ref, "who": listed(premise.people)}
    elif witnesses(premise.formula):
        if not _is_rule(premise):
            yield "rule.example", {"ref": ref, "member": member}
    elif _is_rule(premise):
        # A rule about any two is read of P and Q in that order, and one about anyone of P.
        of_two = [own for own in clauses if _unnamed(own) == ["P", "Q"]]
        ways = [[own.denied for own in c] for c in of_two or premise.clauses(["P"])]
        if all(own.people == ("P",) for way in ways for own in way):
            clause = ", or who ".join(map(predicates, ways))
            yield "rule.member", {"ref": ref, "a_member": with_article(member), "clause": clause}
        else:
            values = {"ref": ref, "clause": ", or if ".join(map(in_words, ways))}
            who = " and ".join(f"some {member} {own}" for own in _unnamed(ways[0]))
            yield ("rule.general", {**values, "who": who}) if who else ("rule.particular", values)


def _unnamed(literals: Sequence[Literal], letters: str = "PQ") -> list[str]:
    return [*dict.fromkeys(p for own in literals for p in own.people if p in [*letters])]


def _followed(
    trial: Trial, supposed: Proposition, clause: str, member: str, facts: Sequence[str]
) -> Iterator[Line]:
    """The `facts` have just been quoted, and are not gone through again."""
    is_plain = not _is_rule(supposed) and bool(supposed.people or witnesses(supposed.formula))
    if not is_plain:
        yield "trial.suppose", {"clause": clause}
    met = list[str]()
    for source, literals in trial.forced:
        values, unnamed = {"clause": in_words(literals)}, _unnamed(literals, UNNAMED)
        if new := [own for own in unnamed if own not in met]:
            values |= {"a_member": with_article(member), "who": new[0]}
            met += new
        if source == SUPPOSITION and is_plain:
            yield "trial.suppose.example" if new else "trial.suppose", values
        elif source not in facts:
            yield "trial.example" if new else "trial.forces", {**values, "ref": source}


def _of_puzzle(puzzle: Puzzle, steps: Sequence[Any], index: int) -> Cited:
    def fact(literal: int) -> Proposition:
        return _premise(puzzle, Premise("fact", (literal,), 0))

    step = steps[index]
    premises = [*[own.premise for own in step.facts if own.premise is not None], step.premise]
    return Cited(
        fact(step.claim if step.settled else puzzle.question),
        {own: _premise(puzzle, puzzle.premises[own]) for own in premises},
        {own.step: fact(steps[own.step].claim) for own in step.facts if own.step is not None},
    )


def _premise(puzzle: Puzzle, premise: Premise) -> Proposition:
    who = "x" if premise.person is None else puzzle.people[premise.person].name

    def formula(tree: Tree) -> Formula:
        if isinstance(tree, int):
            return "atom", str(tree), (who,)
        connective, a, b = tree[0], formula(tree[1]), formula(tree[2])
        if connective not in ("xor", "iff"):
            return connective, a, b
        alike = "and", ("implies", a, b), ("implies", b, a)
        return alike if connective == "iff" else ("not", alike)

    body = formula(SHAPES[premise.shape].tree)
    meanings = {
        str(place): (puzzle.attributes[abs(own) - 1], own > 0)
        for place, own in enumerate(premise.literals)
    }
    return Proposition(("all", "x", body) if premise.person is None else body, meanings)


def _of_argument(argument: Argument, steps: Sequence[Any], index: int) -> Cited:
    step = steps[index]
    premises = [*[place for given, place in step.sources if given], *step.option.premises]
    earlier = [place for given, place in step.sources if not given]
    return Cited(
        _statement(argument, step.option.claim if step.settled else argument.question),
        {own: _statement(argument, argument.statements[own]) for own in premises},
        {own: _statement(argument, steps[own].option.claim) for own in earlier},
    )


def _statement(argument: Argument, statement: Statement) -> Proposition:
    people, meanings = {}, {}
    for variable, own in statement.named.items():
        if variable in PEOPLE:
            people[variable] = argument.people[own].name
        else:
            phrases = argument.relations if variable in RELATIONS else argument.attributes
            meanings[variable] = phrases[abs(own) - 1], own > 0
    return Proposition(substituted(parse(FORMS[statement.form].formula), people), meanings)
