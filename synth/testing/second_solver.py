"""The meaning of the labels, written out again for cvc5.

Of the verifier it uses only the readers of answers and the theorems, so each checks the other.
"""

from collections.abc import Sequence

from synth.core.chains import Chain
from synth.core.extras import require_extra
from synth.formulas.numerals import read_number
from synth.formulas.shapes import read
from synth.formulas.smt import term as term_of
from synth.formulas.tree import is_statement
from synth.testing.instances import with_instances
from synth.verifiers.answers import constant_for
from synth.verifiers.formal import Formal, number_term, unknowns

_MILLISECONDS_A_CHECK = 20_000


def require(condition: object, cause: str) -> None:
    if not condition:
        raise AssertionError(cause)


class Prover:
    def __init__(self, formal: Formal) -> None:
        require_extra("testing", "the second solver", "cvc5")
        import cvc5

        self._cvc5 = cvc5
        terms = cvc5.TermManager()
        self._solver, self._symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        options = {"incremental": "true", "nl-cov": "true", "tlimit-per": _MILLISECONDS_A_CHECK}
        for name, value in options.items():
            self._solver.setOption(name, str(value))
        background = "".join(f"(assert {term})" for term in formal.background)
        self._run(f"(set-logic QF_NIRA){formal.declarations}{background}")

    def possible(self, *terms: str) -> bool:
        answer = self._run(f"(push 1){''.join(f'(assert {t})' for t in terms)}(check-sat)(pop 1)")
        require(answer in ("sat", "unsat"), f"cvc5 answers {answer}")
        return answer == "sat"

    def follows(self, claim: str, *terms: str) -> bool:
        return not self.possible(*terms, f"(not {claim})")

    def is_open(self, claim: str, *terms: str) -> bool:
        return self.possible(*terms, claim) and not self.follows(claim, *terms)

    def is_equivalent(self, claim: str, *terms: str) -> bool:
        return self.follows(claim, *terms) and all(self.follows(term, claim) for term in terms)

    def _run(self, script: str) -> str:
        parser = self._cvc5.InputParser(self._solver, self._symbols)
        parser.setStringInput(self._cvc5.InputLanguage.SMT_LIB_2_6, script, "row")
        output = ""
        while not (command := parser.nextCommand()).isNull():
            output += command.invoke(self._solver, self._symbols)
        return output.strip()


def prove_labels(chain: Chain, *, minimal: bool = True) -> None:
    """With `minimal`, a step that `follows` must also need all that it cites."""
    if "exact" in chain.formal.checks:
        chain = with_instances(chain)
    formal, error = chain.formal, chain.first_error
    # An agent's turn, like a paragraph of moves, cites all that it reads, though less may suffice.
    minimal = minimal and formal.text_check != "episode" and '"role":"work"' not in chain.trace
    prover, claims = Prover(formal), formal.claims
    require(prover.possible(*formal.premises), "the premises contradict each other")
    for step, (claim, check) in enumerate(zip(claims, formal.checks, strict=True)):
        cited = formal.cited(step)
        if step == error:
            _prove_error(prover, chain, cited)
            continue
        require(all(i < step for i in formal.uses_steps[step]), f"step {step} cites forwards")
        require(prover.possible(*cited), f"step {step} cites a contradiction")
        sound = {"undetermined": prover.is_open, "equivalent": prover.is_equivalent}
        require(sound.get(check, prover.follows)(claim, *cited), f"step {step} is not sound")
        if check == "undetermined":
            require(error >= 0 or {*formal.premises} <= {*cited}, "it gives up too early")
        # A step that only explains or checks cites what it speaks of.
        needs_all = minimal and check == "follows" and claim != "true"
        for spare in range(len(cited)) if needs_all else ():
            fewer = (*cited[:spare], *cited[spare + 1 :])
            require(not prover.follows(claim, *fewer), f"step {step} need not cite {cited[spare]}")
    if error >= 0:
        rest = zip(claims[error:], formal.checks[error:], strict=True)
        asserted = [claim for claim, check in rest if check != "undetermined"]
        require(prover.possible(*asserted), "the claims from the error on contradict each other")
    require(_gives_its_answer(prover, chain), f"the last claim does not give {chain.answer}")


def _prove_error(prover: Prover, chain: Chain, cited: Sequence[str]) -> None:
    formal, error, model = chain.formal, chain.first_error, chain.formal.countermodel
    claim, before = formal.claims[error], [*formal.premises, *formal.claims[:error]]
    require(chain.error_kind != "structural" or model is None, "a structural error has a model")
    if chain.error_type == "redundant_step":
        wrong = claim in formal.claims[:error]
    elif chain.error_type == "missing_prerequisite":
        wrong = prover.follows(claim, *before) and not prover.follows(claim, *cited)
    elif chain.error_type == "circular_reference":
        forward = max(formal.uses_steps[error])
        wrong = forward == error or chain.step_status[forward] == "propagated"
    elif formal.checks[error] == "undetermined":
        wrong = not prover.is_open(claim, *formal.premises)
    else:
        follows = prover.follows(claim, *before)
        by_equivalence = formal.checks[error] == "equivalent"
        wrong = not prover.is_equivalent(claim, *cited) if by_equivalence else not follows
        kind = "unsupported" if prover.possible(claim, *before) else "contradicted"
        require(chain.error_kind == kind, f"the error is {kind}, not {chain.error_kind}")
        require(follows == (model is None), "the countermodel is missing, or has no cause")
        if model:
            refutes = prover.follows(f"(and {' '.join(before)} (not {claim}))", model)
            require(prover.possible(model) and refutes, "the countermodel refutes nothing")
    require(wrong, f"step {error} is no {chain.error_type}")


def _gives_its_answer(prover: Prover, chain: Chain) -> bool:
    formal, answer = chain.formal, chain.answer
    if answer is None or (formal.goal == "true" and formal.text_check in ("spans", "episode")):
        return True
    last, goal = formal.claims[-1], formal.goal
    if answer == "Uncertain":
        return (last, formal.checks[-1]) == (goal, "undetermined")
    if answer in ("True", "False"):
        return prover.follows(goal if answer == "True" else f"(not {goal})", last)
    if (number := read_number(answer)) is not None:
        # Times 1.0, a goal of sort Int can be compared with a Real.
        return prover.follows(f"(= (* 1.0 {goal}) {number_term(number)})", last)
    if len(name := constant_for(answer)) > 1 and f"-const {name} " in formal.declarations:
        return prover.follows(f"(= {goal} {name})", last)
    formula = read(answer, unknowns(formal.declarations))
    if not is_statement(formula):
        return prover.follows(f"(= {goal} {term_of(formula)})", last)
    return prover.is_equivalent(term_of(formula), last)
