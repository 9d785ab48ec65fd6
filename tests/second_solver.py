"""The meaning of the labels, written out again for cvc5. It shares no code with the verifier."""

from fractions import Fraction

import cvc5


class Prover:
    def __init__(self, formal):
        terms = cvc5.TermManager()
        self.solver = cvc5.Solver(terms)
        self.solver.setOption("incremental", "true")
        self.symbols = cvc5.SymbolManager(terms)
        background = "".join(f"(assert {term})" for term in formal.background)
        self.run(f"(set-logic ALL){formal.declarations}{background}")

    def run(self, script):
        parser = cvc5.InputParser(self.solver, self.symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "row")
        output = ""
        while not (command := parser.nextCommand()).isNull():
            output += command.invoke(self.solver, self.symbols)
        return output.strip()

    def possible(self, *terms):
        answer = self.run(f"(push 1){''.join(f'(assert {t})' for t in terms)}(check-sat)(pop 1)")
        assert answer in ("sat", "unsat"), answer
        return answer == "sat"

    def follows(self, claim, *terms):
        return not self.possible(*terms, f"(not {claim})")

    def is_open(self, claim, *terms):
        return self.possible(*terms, claim) and not self.follows(claim, *terms)


def prove_labels(chain):
    formal, error = chain.formal, chain.first_error
    prover, claims = Prover(formal), formal.claims
    assert prover.possible(*formal.premises)
    for step, (claim, check) in enumerate(zip(claims, formal.checks, strict=True)):
        cited = [formal.premises[i] for i in formal.uses_premises[step]]
        cited += [claims[i] for i in formal.uses_steps[step]]
        if step == error:
            prove_error(prover, chain, cited)
            continue
        assert all(i < step for i in formal.uses_steps[step])
        assert prover.possible(*cited)
        if check == "undetermined":
            assert prover.is_open(claim, *cited)
            assert error >= 0 or set(formal.premises) <= set(cited)
        else:
            assert prover.follows(claim, *cited)
            for spare in range(len(cited)):
                assert not prover.follows(claim, *cited[:spare], *cited[spare + 1 :])
    if error >= 0:
        rest = zip(claims[error:], formal.checks[error:], strict=True)
        assert prover.possible(*[claim for claim, check in rest if check != "undetermined"])
    prove_answer(prover, chain)


def prove_error(prover, chain, cited):
    formal, error = chain.formal, chain.first_error
    claim, before = formal.claims[error], [*formal.premises, *formal.claims[:error]]
    assert (chain.error_kind == "structural") <= (formal.countermodel is None)
    if chain.error_type == "redundant_step":
        assert claim in formal.claims[:error]
    elif chain.error_type == "missing_prerequisite":
        assert prover.follows(claim, *before) and not prover.follows(claim, *cited)
    elif chain.error_type == "circular_reference":
        forward = max(formal.uses_steps[error])
        assert forward == error or chain.step_status[forward] == "propagated"
    elif formal.checks[error] == "undetermined":
        assert not prover.is_open(claim, *formal.premises)
    else:
        assert not prover.follows(claim, *before)
        contradicted = not prover.possible(claim, *before)
        assert chain.error_kind == ("contradicted" if contradicted else "unsupported")
        assert prover.possible(formal.countermodel)
        assert prover.follows(f"(and {' '.join(before)} (not {claim}))", formal.countermodel)


def prove_answer(prover, chain):
    last, goal = chain.formal.claims[-1], chain.formal.goal
    if chain.answer == "Uncertain":
        assert (last, chain.formal.checks[-1]) == (goal, "undetermined")
    elif chain.answer in ("True", "False"):
        assert prover.follows(goal if chain.answer == "True" else f"(not {goal})", last)
    else:
        value = Fraction(chain.answer)
        assert prover.follows(f"(= {goal} (/ {value.numerator}.0 {value.denominator}.0))", last)
