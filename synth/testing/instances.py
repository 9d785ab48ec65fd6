"""A chain with the check `exact`, rewritten in plain SMT-LIB for the second solver.

Each use of a theorem becomes a constant. A square root is defined by its square, and π by bounds.
Of any other theorem the solver is told the instances at the true and at the claimed values.
"""

from contextlib import suppress
from dataclasses import replace

from synth.core.chains import Chain
from synth.formulas.reals import PI
from synth.formulas.tree import Unknown
from synth.verifiers.exact import Node, parsed, real_term, stated_values, value_of
from synth.verifiers.formal import number_term
from synth.verifiers.results import answer_value
from synth.verifiers.theorems import THEOREMS

_BOUNDS_OF_PI = "(< 3.1415926535 pi_value 3.1415926536)"


def with_instances(chain: Chain) -> Chain:
    formal = chain.formal
    claimed = stated_values([*formal.premises, *formal.claims])
    true = claimed | stated_values([formal.countermodel or "true"])
    constants: dict[Node, str] = {}
    facts = [_BOUNDS_OF_PI]

    def plain(node: Node) -> str:
        if isinstance(node, str | bool):
            return node if isinstance(node, str) else str(node).lower()
        if not isinstance(node, tuple):
            return "pi_value" if node == PI else number_term(node)
        if node[0] not in THEOREMS:
            return f"({node[0]} {' '.join(map(plain, node[1:]))})"
        if node not in constants:
            constants[node] = f"use_{len(constants)}"
            facts.extend(known_of(node, constants[node]))
        return constants[node]

    def known_of(use: Node, name: str) -> list[str]:
        arguments = [*map(plain, use[1:])]
        if use[0] == "sqrt":
            square = f"(and (>= {name} 0.0) (= (* {name} {name}) {arguments[0]}))"
            return [f"(=> (>= {arguments[0]} 0.0) {square})"]
        instances = []
        for values in true, true | claimed:
            with suppress(Unknown):
                *at, result = [term(real_term(value_of(own, values))) for own in (*use[1:], use)]
                matches = " ".join(f"(= {a} {b})" for a, b in zip(arguments, at, strict=True))
                instances.append(f"(=> (and true {matches}) (= {name} {result}))")
        return instances

    def term(text: str) -> str:
        return plain(parsed(text))

    answer = answer_value(chain.answer or "")
    rewritten = replace(
        formal,
        premises=[*map(term, formal.premises)],
        claims=[*map(term, formal.claims)],
        countermodel=formal.countermodel and term(formal.countermodel),
        goal="false" if answer is None else term(f"(= {formal.goal} {real_term(answer)})"),
        background=[*map(term, formal.background), *facts],
    )
    added = "".join(f"(declare-const {own} Real)" for own in ("pi_value", *constants.values()))
    rewritten = replace(rewritten, declarations=formal.declarations + added)
    return replace(chain, formal=rewritten, answer=chain.answer and "True")
