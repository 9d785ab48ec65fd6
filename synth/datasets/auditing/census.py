"""One pass over every row: duplicates, splits, balance, and a sample for the probes."""

import heapq
from array import array
from collections import Counter
from functools import lru_cache
from itertools import combinations

import numpy as np

from synth.core.errors import InputError
from synth.core.seeding import hash_of
from synth.datasets.auditing.report import Balance, Duplicates, Overlap
from synth.io.tables.labelled import LabelledChain

MAX_DOMAINS = MAX_SPLITS = 64
_MAX_DISTINCT_ANSWERS = 50_000
_ANSWERS_SHOWN = 6
_PLACES = ("first", "early", "middle", "late", "last")


def fingerprint(*texts: str) -> int:
    """A 64-bit hash that ignores letter case and spacing."""
    return hash_of(" ".join(" \0 ".join(texts).casefold().split()))


def problem_text(chain: LabelledChain) -> str:
    """What identifies the problem's wording. Rows without a prompt are not all one problem."""
    return chain.problem or chain.pair_id or "\n".join(chain.steps)


class DomainCensus:
    """Counts a domain's chains and keeps a sample that does not depend on their order."""

    def __init__(self, from_source: bool, sample_size: int) -> None:
        self.from_source = from_source
        self._sample_size = sample_size
        self._heap: list[tuple[tuple[int, ...], int, LabelledChain]] = []
        self._chains: Counter[bool] = Counter()
        self._answers: dict[bool, Counter[str]] = {False: Counter(), True: Counter()}
        self._right_answers: Counter[bool] = Counter()
        self._error_types: Counter[str] = Counter()
        self._positions: Counter[tuple[int, int]] = Counter()
        self._themes: set[str] = set()

    def add(self, chain: LabelledChain, priority: tuple[int, ...]) -> None:
        """Count the chain; those of the highest priority make the sample."""
        first_error = chain.first_error
        corrupted = first_error >= 0
        self._chains[corrupted] += 1
        answers = self._answers[corrupted]
        if chain.answer and (len(answers) < _MAX_DISTINCT_ANSWERS or chain.answer in answers):
            answers[chain.answer] += 1
        if chain.theme:
            self._themes.add(chain.theme)
        if corrupted:
            self._positions[first_error, len(chain.steps)] += 1
            if chain.error_type:
                self._error_types[chain.error_type] += 1
            if chain.answer_is_right is not None:
                self._right_answers[chain.answer_is_right] += 1
        keep = heapq.heappush if len(self._heap) < self._sample_size else heapq.heappushpop
        keep(self._heap, (priority, self._chains.total(), chain))

    def sample(self) -> list[LabelledChain]:
        return [chain for _, _, chain in sorted(self._heap, reverse=True)]

    def balance(self) -> Balance:
        common = (self._answers[False] + self._answers[True]).most_common(_ANSWERS_SHOWN)
        corrupted, judged = self._chains[True], self._right_answers.total()
        right_share = 100 * self._right_answers[True] / judged if judged else None
        steps: Counter[int] = Counter()
        places, uniform = dict.fromkeys(_PLACES, 0.0), dict.fromkeys(_PLACES, 0.0)
        for (step, length), count in sorted(self._positions.items()):
            steps[step] += count
            places[_place(step, length)] += 100 * count / corrupted
            for place, share in _uniform_places(length).items():
                uniform[place] += 100 * share * count / corrupted
        return Balance(
            correct=self._chains[False],
            corrupted=corrupted,
            correct_answers={answer: self._answers[False][answer] for answer, _ in common},
            corrupted_answers={answer: self._answers[True][answer] for answer, _ in common},
            corrupted_with_right_answer=right_share,
            error_types=dict(self._error_types.most_common()),
            error_steps=dict(steps),
            error_places={place: round(share, 2) for place, share in places.items()},
            uniform_places={place: round(share, 2) for place, share in uniform.items()},
            themes=len(self._themes),
        )


def _place(step: int, length: int) -> str:
    if step in (0, length - 1):
        return "last" if step else "first"
    return _PLACES[1 + int(3 * (step - 0.5) / (length - 2))]


@lru_cache(maxsize=1024)
def _uniform_places(length: int) -> dict[str, float]:
    counts = Counter(_place(step, length) for step in range(length))
    return {place: count / length for place, count in counts.items()}


class Census:
    """Beyond the samples, it keeps four hashes a row."""

    def __init__(self, max_pairs: int, seed: int) -> None:
        self.domains: dict[str, DomainCensus] = {}
        self.chains = 0
        # Rows whose labels leave open whether, or where, they first go wrong.
        self.undecided = 0
        self.notes: set[str] = set()
        self._sample_size = 2 * max_pairs
        self._seed = str(seed)
        self._hashes: dict[str | None, array[int]] = {}

    def add(self, chain: LabelledChain) -> None:
        self.chains += 1
        if chain.note:
            self.notes.add(chain.note)
        problem = problem_text(chain)
        key = chain.problem_key or problem
        text = fingerprint(problem, *chain.steps)
        item = fingerprint(chain.pair_id, key) if chain.pair_id else self.chains
        if chain.split not in self._hashes:
            _check_room("split", len(self._hashes), MAX_SPLITS)
            self._hashes[chain.split] = array("Q")
        self._hashes[chain.split].extend((item, fingerprint(key), fingerprint(problem), text))

        if not chain.first_error_is_known:
            self.undecided += 1
            return
        from_source = chain.verbalizer == "source"
        name = (chain.domain or "all") + ("/source" if from_source else "")
        if name not in self.domains:
            _check_room("domain", len(self.domains), MAX_DOMAINS)
            self.domains[name] = DomainCensus(from_source, self._sample_size)
        # Drawn by pair, or failing that by problem, so that twins stay together wherever they lie.
        self.domains[name].add(chain, (fingerprint(self._seed, chain.pair_id or "", key), text))

    def splits(self) -> dict[str, int]:
        return {name: len(rows) // 4 for name, rows in self._hashes.items() if name}

    def duplicates(self) -> Duplicates:
        table = np.concatenate([np.asarray(rows) for rows in self._hashes.values()]).reshape(-1, 4)
        # One row stands for each item, since the two chains of a pair share a problem by design.
        items = table[np.unique(table[:, 0], return_index=True)[1]]
        return Duplicates(
            items=len(items),
            by_problem_key=len(items) - len(np.unique(items[:, 1])),
            by_problem_text=len(items) - len(np.unique(items[:, 2])),
            chains=self.chains,
            by_chain_text=self.chains - len(np.unique(table[:, 3])),
        )

    def overlaps(self) -> list[Overlap]:
        problems = {
            name: [np.unique(np.asarray(self._hashes[name])[column::4]) for column in (1, 2)]
            for name in sorted(self.splits())
        }
        found = []
        for one, other in combinations(problems, 2):
            by_key, by_text = (
                len(np.intersect1d(ours, theirs, assume_unique=True))
                for ours, theirs in zip(problems[one], problems[other], strict=True)
            )
            if by_key or by_text:
                found.append(Overlap((one, other), by_key, by_text))
        return found


def _check_room(column: str, seen: int, limit: int) -> None:
    if seen >= limit:
        raise InputError(f"the column {column!r} has more than {limit} values; rename or drop it")
