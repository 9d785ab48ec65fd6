"""What tells one dataset from another, and which problems two of them have in common."""

import hashlib
import json
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from os import PathLike
from pathlib import Path
from unicodedata import normalize

from synth.core.episodes import request_in
from synth.core.seeding import hash_of
from synth.io.tables.labelled import LabelledChain, read_problems

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]

_SENTENCE_END = re.compile(r"(?<=[.?!])\s+|\n")
# Another file may word the question or number the premises differently.
_SHARE_OF_SENTENCES = 0.75
FEWEST_SENTENCES = 4
# As a critic's prompt has it.
_QUOTED_PROBLEM = re.compile(r"<problem>\n(.*?)\n</problem>", re.DOTALL)
_MOST_PARAGRAPHS = 12
# What a prompt puts around a problem: a heading, or a sentence in plain words on how to answer.
_WRAPPING = re.compile(
    r"^[#* ]*(?:Question|Problem|Q|Answer|Solution|A)\**:\**"
    r"|\b[A-Z][A-Za-z ,'’]{0,80}?"
    r"(?i:step.by.step|(?:your|the final) (?:final )?(?:answer|response))"
    r"(?:[A-Za-z ,'’\"#<>/]|\$?\\boxed\{\}\$?){0,120}(?:[.!:]|$)",
    re.MULTILINE,
)
_QUOTES = str.maketrans("‘’“”", "''\"\"", "\N{ZERO WIDTH SPACE}")
_log = logging.getLogger("synth")


def paths(given: Paths) -> list[Path]:
    return [Path(given)] if isinstance(given, str | PathLike) else [*map(Path, given)]


def training_chains(
    path: Path, unreadable: Callable[[str], object], kind: str = "training"
) -> Iterator[LabelledChain]:
    """Rows of any kind that show a problem. `unreadable` is told at the end of any others."""
    count, first = 0, ""
    for row in read_problems(path):
        if isinstance(row, LabelledChain):
            yield row
        else:
            count, first = count + 1, first or f"{row.file}, line {row.line}: {row.reason}"
    if count:
        unreadable(f"{count:,} {kind} rows cannot be read, so cannot be compared; first {first}")


def fingerprint(chains: Iterable[LabelledChain]) -> str:
    """Of the ids, texts and labels in their order, however the files are cut or compressed."""
    state = hashlib.blake2b(digest_size=16)
    for chain in chains:
        state.update(json.dumps([chain.id, chain.problem, chain.steps, chain.labels]).encode())
    return state.hexdigest()


def signatures(problem: str, key: str | None) -> list[int]:
    """Two problems that share one of these are the same."""
    bare = _WRAPPING.sub("", problem).strip() or problem
    return [hash_of(_squeezed(text)) for text in (bare, key) if text]


def wordings(chain: LabelledChain) -> list[str]:
    """What may be the problem. In a row without steps, the text may go on with some."""
    if quoted := _QUOTED_PROBLEM.search(chain.problem):
        return [quoted[1]]
    paragraphs = [] if chain.steps else chain.problem.split("\n\n")[:_MOST_PARAGRAPHS]
    return [chain.problem, *accumulate(paragraphs, lambda text, more: f"{text}\n\n{more}")]


class Problems:
    """Problems, each a text with its key, that other texts can be looked up in."""

    def __init__(self, problems: Iterable[tuple[str, str | None]]) -> None:
        self._by_signature: dict[int, list[str]] = defaultdict(list)
        self._by_sentence: dict[str, list[str]] = defaultdict(list)
        self._needed: dict[str, float] = {}
        for problem, key in dict(problems).items():
            own = sentences(problem)
            # Requests to one agent may share all their instructions, and differ in one sentence.
            share = _SHARE_OF_SENTENCES if request_in(problem) is None else 1
            self._needed[problem] = max(FEWEST_SENTENCES, share * len(own))
            for signature in signatures(problem, key):
                self._by_signature[signature].append(problem)
            for sentence in own:
                self._by_sentence[sentence].append(problem)

    def matching(self, texts: Sequence[str], key: str | None) -> set[str]:
        """Those that are the same as one of `texts`, or whose sentences the first mostly has."""
        if not self._needed:
            return set()
        marks = [own for text in texts for own in signatures(text, key)]
        alike = Counter(p for own in sentences(texts[0]) for p in self._by_sentence.get(own, ()))
        return {p for own in marks for p in self._by_signature.get(own, ())} | {
            problem for problem, count in alike.items() if count >= self._needed[problem]
        }


def shared_problems(
    problems: Iterable[tuple[str, str | None]],
    train: Sequence[Path],
    warn: Callable[[str], object] = _log.warning,
) -> int:
    """How many of these problems, each a text with its key, are also in the training data."""
    known, shared, previous = Problems(problems), set[str](), None
    for chain in (chain for path in train for chain in training_chains(path, warn)):
        if chain.problem != previous:
            shared |= known.matching([chain.problem, *wordings(chain)], chain.problem_key)
        previous = chain.problem
    return len(shared)


def sentences(problem: str) -> set[str]:
    # Episodes of one agent share the system's text, so only the user's request counts.
    request = request_in(problem) or problem
    return {own for part in _SENTENCE_END.split(request) if len(own := _squeezed(part)) > 4}


def _squeezed(text: str) -> str:
    return "".join(normalize("NFKC", text).casefold().translate(_QUOTES).split())
