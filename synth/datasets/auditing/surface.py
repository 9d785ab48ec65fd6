"""Surface counts: what can be measured in a step or a chain without understanding it."""

import math
import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from synth.core.statistics import Floats
from synth.datasets.auditing.features import Features, tokenize
from synth.datasets.auditing.sample import Sample

_WORD_CLASSES = {
    "negations": "not no never neither nor none cannot false untrue without fails lacks ¬ neg",
    '"and"': "and both ∧",
    '"or"': "or either ∨ ⊕",
    "conditionals": "if then unless whenever implies →",
    "plus signs": "+",
    "minus signs": "- − –",
    "times signs": "* × · times cdot",
    "division signs": "/ ÷ div",
    "equals signs": "=",
    "percent signs": "%",
    "brackets": "( [ {",
    "commas": ", ; :",
    "full stops": ". ! ?",
}
_CLASS_OF = {word: name for name, words in _WORD_CLASSES.items() for word in words.split()}
_NEGATIVE = re.compile(r"(?:^|[^\w)\s])\s?[-−]\$?\d|\s[-−]\$?\d")
_FRACTION = re.compile(r"\d/\d|\\[dt]?frac")
_CLAUSE_END = re.compile(r"[,;:.]\s|\b(?:so|therefore|thus|hence|then|means|follows)\b", re.I)

_COUNTS = (
    *("characters", "tokens", "capitals", "numbers", "digits", "decimals", "fractions"),
    *("negative numbers", "even numbers", "multiples of 5", "multiples of 10", "zeros and ones"),
    *("repeated numbers", "negations in the last clause", *_WORD_CLASSES),
)
_SHAPES = (
    *("odd number of negations", "size of the largest number", "size of the smallest number"),
    *("size of the last number", "last number over the first", "last number is the largest"),
    *("last digit of the last number", "first digit of the last number"),
    *("last number is even", "last number is a multiple of 5", "last number's trailing zeros"),
    *("last number is a decimal", "last digit of the first number"),
)
_LINKS = (
    *("new numbers", "numbers seen before", "numbers never used again"),
    *("last number is used again", "last number was seen before"),
    *("new words", "words never used again", "words shared with the step before"),
)
_CONTRASTED = ("characters", "tokens", "numbers", "negations", "size of the last number")
_OF_LAST_STEP = ("characters", "negations", "negations in the last clause", *_SHAPES)
_EXTREMES = ("characters", "negations", "size of the last number", "new numbers", "new words")
_MEASURES = (*_COUNTS, *_SHAPES, *_LINKS)


@dataclass(frozen=True)
class _Step:
    measures: list[float]
    numbers: list[str]
    words: frozenset[str]


def surface_features(sample: Sample) -> tuple[Features, Features]:
    """The counts for chains and for steps."""
    measures = np.empty((len(sample.position), len(_MEASURES)))
    known: dict[str, _Step] = {}
    for start, texts in zip(sample.starts, sample.steps, strict=True):
        # Twins lie side by side and share steps, so the chain before is the only cache needed.
        known = {text: known.get(text) or _measure(text) for text in texts}
        steps = [known[text] for text in texts]
        rows = [step.measures + links for step, links in zip(steps, _links(steps), strict=True)]
        measures[start : start + len(rows)] = rows
    columns = dict(zip(_MEASURES, measures.T, strict=True))
    return _table(_chain_columns(sample, columns)), _table(_step_columns(sample, columns))


def _table(columns: dict[str, Floats]) -> Features:
    return Features(np.stack(list(columns.values()), axis=1, dtype=np.float32), list(columns))


def _chain_columns(sample: Sample, steps: dict[str, Floats]) -> dict[str, Floats]:
    totals = {name: np.add.reduceat(column, sample.starts) for name, column in steps.items()}
    last = sample.starts + sample.lengths - 1
    return {
        "step count": sample.lengths.astype(float),
        **{name: totals[name] for name in (*_COUNTS, *_LINKS)},
        "odd number of negations": totals["negations"] % 2,
        **{f"{name}, mean": totals[name] / sample.lengths for name in ("characters", *_SHAPES)},
        **{f"{name}, last step": steps[name][last] for name in _OF_LAST_STEP},
        **{f"{n}, highest": np.maximum.reduceat(steps[n], sample.starts) for n in _EXTREMES},
        **{f"{n}, lowest": np.minimum.reduceat(steps[n], sample.starts) for n in _EXTREMES},
    }


def _step_columns(sample: Sample, steps: dict[str, Floats]) -> dict[str, Floats]:
    chain, position = sample.chain_of_step, sample.position.astype(float)
    length = sample.lengths[chain].astype(float)
    columns = {
        **steps,
        "step count": length,
        "position": position,
        "position from the end": length - 1 - position,
        "position as a share": (position + 0.5) / length,
    }
    for name in _CONTRASTED:
        own = steps[name]
        mean = np.add.reduceat(own, sample.starts)[chain] / length
        highest = np.maximum.reduceat(own, sample.starts)[chain]
        lowest = np.minimum.reduceat(own, sample.starts)[chain]
        columns[f"{name}, less the chain's mean"] = own - mean
        columns[f"{name}, less the chain's highest"] = own - highest
        columns[f"{name}, less the chain's lowest"] = own - lowest
        columns[f"{name}, less the step before"] = (own - np.roll(own, 1)) * (position > 0)
        columns[f"{name}, less the next step"] = (own - np.roll(own, -1)) * (position < length - 1)
    return columns


def _negations(tokens: list[str]) -> int:
    return sum(_CLASS_OF.get(t) == "negations" or t.endswith(("n't", "n’t")) for t in tokens)


def _size(number: str) -> float:
    try:
        return math.log10(1 + float(number[:30]))
    except ValueError:  # a date or a version, such as 1.2.3
        return 0.0


def _measure(text: str) -> _Step:
    tokens = tokenize(text)
    numbers = [token.replace(",", "") for token in tokens if token[0].isdecimal()]
    whole = [number for number in numbers if "." not in number]
    classes = Counter(map(_CLASS_OF.get, tokens))
    classes["negations"] = _negations(tokens)
    counts: list[float] = [
        len(text),
        len(tokens),
        sum(map(str.isupper, text)),
        len(numbers),
        sum(map(len, numbers)),
        len(numbers) - len(whole),
        len(_FRACTION.findall(text)),
        len(_NEGATIVE.findall(text)),
        sum(number[-1] in "02468" for number in whole),
        sum(number[-1] in "05" for number in whole),
        sum(number[-1] == "0" for number in whole),
        sum(number in ("0", "1") for number in whole),
        len(numbers) - len(set(numbers)),
        _negations(tokenize(_CLAUSE_END.split(text.strip())[-1])),
        *(classes[name] for name in _WORD_CLASSES),
    ]
    words = frozenset(token for token in tokens if token.isalpha())
    return _Step([*counts, classes["negations"] % 2, *_number_shapes(numbers)], numbers, words)


def _number_shapes(numbers: list[str]) -> list[float]:
    """The last number gets the most attention, being usually the step's result."""
    if not numbers:
        return [-1.0] * (len(_SHAPES) - 1)
    sizes, last = [_size(number) for number in numbers], numbers[-1]
    return [
        max(sizes),
        min(sizes),
        sizes[-1],
        sizes[-1] - sizes[0],
        sizes[-1] == max(sizes),
        int(last[-1]),
        int(last[0]),
        last[-1] in "02468",
        last[-1] in "05",
        len(last) - len(last.rstrip("0")),
        "." in last,
        int(numbers[0][-1]),
    ]


def _links(steps: list[_Step]) -> list[list[float]]:
    """How each step's numbers and words recur in the rest of its chain."""
    first: dict[str, int] = {}
    last: dict[str, int] = {}
    for index, step in enumerate(steps):
        last.update(dict.fromkeys((*step.numbers, *step.words), index))
    for index, step in reversed(list(enumerate(steps))):
        first.update(dict.fromkeys((*step.numbers, *step.words), index))
    rows: list[list[float]] = []
    for index, step in enumerate(steps):
        new_numbers = sum(first[number] == index for number in step.numbers)
        rows.append(
            [
                new_numbers,
                len(step.numbers) - new_numbers,
                sum(last[number] == index for number in step.numbers),
                bool(step.numbers) and last[step.numbers[-1]] > index,
                bool(step.numbers) and first[step.numbers[-1]] < index,
                sum(first[word] == index for word in step.words),
                sum(last[word] == index for word in step.words),
                len(step.words & steps[index - 1].words) if index else 0,
            ]
        )
    return rows
