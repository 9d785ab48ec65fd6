"""The formal model of a problem, and what it makes of an assertion."""

import re
from collections.abc import Sequence
from contextlib import suppress

from synth.domains.assertions import Assertion
from synth.verifiers.formal import Formal, Rejected
from synth.verifiers.solver import Session

_NAME = re.compile(r"(?<![(\w])[A-Za-z_|][^\s()]*")


class Model:
    """What Z3 cannot decide is neither proved nor refuted."""

    def __init__(self, formal: Formal, session: Session) -> None:
        self.formal, self._session, self._premises = formal, session, tuple(formal.premises)
        self._names = {"true", "false", "pi", *_NAME.findall(formal.declarations)}

    def declares(self, term: str) -> bool:
        return self._names.issuperset(_NAME.findall(term))

    def entails(self, term: str, given: Sequence[str] | None = None) -> bool:
        """From the premises, unless other terms are `given`."""
        return self._is_impossible(*(self._premises if given is None else given), f"(not {term})")

    def proves(self, said: Assertion) -> bool:
        is_exact = said.refuted_by != "inequivalence" or self._gives_the_premises(said.term)
        return self.entails(said.term) and is_exact

    def refutes(self, said: Assertion) -> bool:
        term = said.rounded or said.term
        if said.refuted_by in ("nothing", "contradiction"):
            return said.refuted_by == "contradiction" and self._is_impossible(*self._premises, term)
        with suppress(Rejected):
            if not self._session.entails(self._premises, term):
                return True
            if said.refuted_by == "inequivalence" and not said.rounded:
                return not self._session.entails((term,), conjunction(self._premises))
        return False

    def _gives_the_premises(self, term: str) -> bool:
        return self.entails(conjunction(self._premises), [term])

    def _is_impossible(self, *terms: str) -> bool:
        with suppress(Rejected):
            return not self._session.satisfiable(terms)
        return False


def conjunction(terms: Sequence[str]) -> str:
    return f"(and {' '.join(terms)})" if terms[1:] else next(iter(terms), "true")
