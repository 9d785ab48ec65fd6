"""The problems that a diagnostic set must avoid, in whatever words the training data has them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from synth.core.chains import Chain
from synth.core.config import DEFAULT_STEPS
from synth.core.episodes import request_in
from synth.core.errors import OptionError
from synth.core.seeding import hash_of
from synth.io.overlap import (
    FEWEST_SENTENCES,
    fingerprint,
    sentences,
    signatures,
    training_chains,
    wordings,
)
from synth.io.storage.splits import dataset_at
from synth.io.tables.labelled import LabelledChain

# In the other domains, the numbers only count the premises.
_MADE_OF_NUMBERS = ("algebra", "arithmetic", "word_problem")
_WORDS = {"twice": "2", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6"}
_WORDS |= {"half": "2", "third": "3", "quarter": "4", "fifth": "5"}
_NUMBER_WORD = re.compile(rf"\b({'|'.join(_WORDS)})s?\b")
_POWER = re.compile("[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_PLAIN = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−–", "-0123456789--")
_HYPHEN = re.compile(r"(?<=[a-z]{2})-(?=[a-z]{2})")
_NUMBER_OR_MINUS = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|-")


@dataclass
class Training:
    """`taken` has signatures, `longest` the steps of a chain, `inputs` each set's fingerprint."""

    taken: set[int] = field(default_factory=set)
    longest: int = DEFAULT_STEPS[1]
    inputs: dict[str, str] = field(default_factory=dict)

    def add(self, path: Path) -> None:
        self.inputs[f"train {len(self.inputs) + 1}"] = fingerprint(self._noted(path))

    def _noted(self, path: Path) -> Iterator[LabelledChain]:
        is_ours, previous = bool(dataset_at(path)), None
        for chain in every_chain(path):
            if chain.problem != previous:
                self.taken.update(_signatures_of(chain, is_ours))
            previous, self.longest = chain.problem, max(self.longest, len(chain.steps))
            yield chain


def every_chain(path: Path) -> Iterator[LabelledChain]:
    def refuse(cause: str) -> None:
        raise OptionError("train", cause)

    return training_chains(path, refuse)


def likenesses(chain: Chain) -> list[int]:
    """What this problem has in common with any other wording of it, and with a few others."""
    found = list(_long_paragraphs(chain.prompt))
    return [*found, _numbers(chain.prompt)] if chain.domain in _MADE_OF_NUMBERS else found


def _signatures_of(chain: LabelledChain, is_ours: bool) -> Iterator[int]:
    texts = wordings(chain)
    for text in texts:
        yield from signatures(text, chain.problem_key)
    # The key of a problem that we made already stands for all its wordings.
    if not is_ours or chain.verbalizer == "source":
        yield from _long_paragraphs(texts[0])
        # An instruction may stand before or after the problem.
        yield from map(_numbers, texts + (chain.problem.split("\n\n") if chain.steps else []))


def _long_paragraphs(text: str) -> Iterator[int]:
    """Each list of premises, whatever their order and the question. An agent's rules are none."""
    for paragraph in (request_in(text) or text).split("\n\n"):
        if len(own := sentences(paragraph)) >= FEWEST_SENTENCES:
            yield hash_of(" ".join(sorted(own)))


def _numbers(text: str) -> int:
    """The numbers and minus signs, in any order and notation. A 0 or a 1 may go unsaid."""
    text = _POWER.sub(r"^\g<0>", text.casefold()).translate(_PLAIN)
    text = _NUMBER_WORD.sub(lambda word: _WORDS[word[1]], _HYPHEN.sub(" ", text))
    found = _NUMBER_OR_MINUS.findall(text)
    numbers = sorted(float(own.replace(",", "")) for own in found if own != "-")
    return hash_of(str([found.count("-"), *(own for own in numbers if own not in (0, 1))]))
