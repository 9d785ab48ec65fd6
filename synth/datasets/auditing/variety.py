"""How varied the wording is."""

from collections import Counter
from itertools import groupby

from synth.datasets.auditing.features import tokenize
from synth.datasets.auditing.report import Variety
from synth.datasets.auditing.sample import Sample

# Names, goods and attributes are rarer than this; the words of a phrasing are not.
_FRAME_WORD_SHARE = 0.01


def measure_variety(sample: Sample) -> Variety:
    # One chain a group, since twins share their wording by design.
    chains = dict(zip(sample.group.tolist(), sample.steps, strict=True))
    steps = [
        ["#" if token[0].isdecimal() else token for token in tokenize(step)]
        for chain in chains.values()
        for step in chain
    ]
    words = Counter(word for step in steps for word in set(step))
    frame = {word for word, count in words.items() if count >= _FRAME_WORD_SHARE * len(steps)}
    patterns = Counter(
        " ".join(word for word, _ in groupby(word if word in frame else "_" for word in step))
        for step in steps
    )
    trigrams = Counter(gram for s in steps for gram in zip(s, s[1:], s[2:], strict=False))
    pattern, count = patterns.most_common(1)[0]
    return Variety(
        steps=len(steps),
        vocabulary=sum(word[0].isalpha() for word in words),
        distinct_trigrams=100 * len(trigrams) / max(1, trigrams.total()),
        distinct_patterns=100 * len(patterns) / len(steps),
        commonest_pattern=pattern[:200],
        commonest_pattern_share=100 * count / len(steps),
    )
