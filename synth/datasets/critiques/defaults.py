"""The words for a chain whose domain has no glossary, taken from its own text."""

import re
from collections.abc import Sequence
from contextlib import suppress

from synth.core.chains import Chain
from synth.core.errors import InputError
from synth.datasets.critiques.worked import quoted
from synth.domains.base import Domain, called
from synth.domains.parts import Given, Problem, Step
from synth.domains.traces import read_trace
from synth.domains.wording.phrasebook import Phrasebook, Speaker
from synth.formulas.numerals import numerals
from synth.solutions.answers.steps import split_sentences

_NUMERAL = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_WORD = re.compile(r"\w+")


class _Listener(Speaker):
    """Notes the clauses that a domain makes its step of."""

    clauses: tuple[str, ...] = ()

    def infer(self, reasons: Sequence[str], claim: str, answer: str | None = None) -> str:
        self.clauses = (*self.clauses, *reasons, claim)
        return super().infer(reasons, claim, answer)


def clauses_of(domain: Domain, chain: Chain, phrasebook: Phrasebook) -> list[tuple[str, ...]]:
    """Each step's reasons and then its claim. Nothing for a step that is not made by `infer`."""
    formal, found = chain.formal, [tuple[str, ...]()] * len(chain.completions)
    with suppress(InputError):  # The domain may have changed since it wrote the row.
        trace = read_trace(domain, chain)
        terms = {"declarations": formal.declarations, "goal": formal.goal}
        problem = Problem(chain.prompt, **terms, premises=formal.premises, data=trace.problem)
        for index, (data, text) in enumerate(zip(trace.steps, chain.completions, strict=True)):
            step = Step(
                chain.step_rule[index],
                formal.claims[index],
                uses_premises=formal.uses_premises[index],
                uses_steps=formal.uses_steps[index],
                check=formal.checks[index],
                answer=chain.answer if index == len(found) - 1 else None,
                data=data,
            )
            listener = _Listener(phrasebook, trace.voice, trace.phrasing_seed + 1 + index, index)
            called(domain.word, str, problem, step, listener)
            if all(own.casefold() in text.casefold() for own in listener.clauses):
                found[index] = listener.clauses
    return found


def quotation(chain: Chain, index: int) -> str:
    """The step, without a closing sentence that only gives the answer."""
    *body, last = split_sentences(chain.completions[index]) or [chain.completions[index]]
    is_last = index == len(chain.completions) - 1
    only_answers = body and is_last and "answer" in last.casefold() and "=" not in last
    return quoted(" ".join(body if only_answers else [*body, last]))


def given(chain: Chain, sound: Chain, index: int) -> Given:
    """Of the sentences that show the premise's numbers, the one most like the step that uses it."""
    wanted = {*numerals(" ".join(_NUMERAL.findall(chain.formal.premises[index])))}
    users = [
        text
        for own in (sound, chain)
        for text, cited in zip(own.completions, own.formal.uses_premises, strict=True)
        if index in cited
    ]
    # The words of its constants count too, since `(= box 8)` is about a box.
    words = {*_WORD.findall(" ".join([chain.formal.premises[index], *users[:1]]).casefold())}
    showing = [own for own in split_sentences(chain.prompt) if wanted <= {*numerals(own)}]

    def likeness(sentence: str) -> float:
        own = {*_WORD.findall(sentence.casefold())}
        return len(own & words) / (len(own) or 1)

    return Given(quoted(max(showing, key=likeness)) if wanted and showing else "")
