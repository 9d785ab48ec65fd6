"""A real solution's steps in words: the author's own, around the values that the row claims."""

import json
import re
from collections.abc import Iterable, Sequence

from synth.core.chains import Chain
from synth.domains.parts import Account, Given
from synth.formulas.numerals import numerals, read_number
from synth.formulas.printing import written
from synth.formulas.values import holds
from synth.solutions.answers.steps import split_sentences
from synth.verifiers.text import calculations

_LEAD_IN = re.compile(r"^(?:\s*(?:#{1,6} |[-*•] |\d+[.)] |Step \d+:))+")
_COPYING = "tracing each number to its source"
_WORKING = "working it through"


def accounts(chain: Chain) -> list[Account]:
    found = []
    for step, (text, traced) in enumerate(zip(chain.completions, _quantities(chain), strict=True)):
        claim = quoted(" ".join(_sentences_at(text, (chain.formal.spans or ())[step])))
        if any(own["name"].startswith("result") for own in traced):
            # The trace defines what algebra gives in silence by a sum that nobody would write.
            sums = [own for own in calculations(text) if holds(own) or not chain.labels[step]]
            found.append(Account(claim, " and ".join(map(written, sums)), _WORKING))
        else:
            found.append(Account(claim, move=_COPYING if traced else ""))
    return found


def givens(chain: Chain) -> list[Given]:
    """For each premise that is a number of the problem, the one sentence there that shows it."""
    sentences, found = split_sentences(chain.prompt), []
    for own in (own for step in _quantities(chain) for own in step):
        value = read_number(own["expression"])
        showing = [sentence for sentence in sentences if value in numerals(sentence)]
        found.append(Given(quoted(showing[0]) if len(showing) == 1 else ""))
    return found


def parting(judged: Chain, believed: Chain, step: int) -> tuple[str, str] | None:
    """The first value that differs, as each chain writes it. None where a sign has turned."""
    twins = zip(_quantities(judged)[step], _quantities(believed)[step], strict=True)
    for place, (one, other) in enumerate(twins):
        if one["value"] != other["value"]:
            texts = _shown(judged, step, place), _shown(believed, step, place)
            return None if "-" in one["value"] + other["value"] else texts
    return None


def quoted(text: str) -> str:
    return f'"{" ".join(_LEAD_IN.sub("", text).split()).rstrip(".:")}"'


def last_words(chain: Chain, step: int) -> str:
    return quoted(" ".join(_sentences_at(chain.completions[step], ())))


def _quantities(chain: Chain) -> list[list[dict[str, str]]]:
    return list(json.loads(chain.trace)["steps"])


def _shown(chain: Chain, step: int, place: int) -> str:
    start, end = (chain.formal.spans or ())[step][place]
    return chain.completions[step][start:end]


def _sentences_at(text: str, spans: Iterable[Sequence[int]]) -> list[str]:
    """From the first sentence that holds a span to the last that does, or else the last of all."""
    sentences, starts, end = split_sentences(text), [start for start, _ in spans], 0
    holding = []
    for place, sentence in enumerate(sentences):
        start = text.find(sentence, end)
        end = start + len(sentence)
        holding += [place for own in starts if start <= own < end]
    return [*(sentences[holding[0] : holding[-1] + 1] if holding else sentences[-1:])]
