"""Cross-validation: every chain is scored by models that never saw its group."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from synth.core.statistics import Floats, Ints, Mask
from synth.datasets.auditing.features import Features
from synth.datasets.auditing.learners import Learner
from synth.datasets.auditing.sample import Sample
from synth.datasets.auditing.statistics import auc

FOLDS = 5
_TUNING_ONE_IN = 7
_SOUND_STEPS_PER_ERROR = 4
_MIN_SOUND_STEPS = 10_000


@dataclass(frozen=True)
class Probe:
    """A learner and what it may look at, for each task that it attempts."""

    learner: Learner
    chains: Features | None
    steps: Features | None


@dataclass(frozen=True)
class Scores:
    """One entry a chain; None for a task that was not attempted."""

    suspicion: Floats | None  # higher: more likely corrupted
    hits: Floats | None  # the credit for naming the first error


@dataclass(frozen=True)
class Fold:
    """Three disjoint sets of chains. The model's strength is chosen on `tuning`."""

    training: Mask
    tuning: Mask
    test: Mask


def make_folds(sample: Sample, rng: np.random.Generator) -> list[Fold]:
    """Deal out whole groups, those with a like share of corrupted chains in turn."""
    share = np.bincount(sample.group, sample.corrupted) / np.bincount(sample.group)
    turn = np.argsort(np.lexsort((rng.random(len(share)), share)))[sample.group]
    tuning = turn % _TUNING_ONE_IN == 0
    tests = [turn % FOLDS == fold for fold in range(FOLDS)]
    return [Fold(~test & ~tuning, ~test & tuning, test) for test in tests]


def top1_hits(sample: Sample, step_scores: Floats) -> Floats:
    """1 where the top step is the first error. Tied steps share the credit."""
    top = step_scores == np.maximum.reduceat(step_scores, sample.starts)[sample.chain_of_step]
    found = np.add.reduceat((top & sample.is_first_error).astype(float), sample.starts)
    return np.asarray(found / np.add.reduceat(top.astype(float), sample.starts))


def cross_validate(
    probe: Probe, sample: Sample, folds: list[Fold], rng: np.random.Generator
) -> Scores:
    suspicion, hits = np.zeros(len(sample.steps)), np.zeros(len(sample.steps))
    for fold in folds:
        from_steps = None
        if probe.steps:
            step_scores = _score_steps(probe.learner, probe.steps, sample, fold, rng)
            hits[fold.test] = top1_hits(sample, step_scores)[fold.test]
            from_steps = np.logaddexp.reduceat(step_scores, sample.starts)
        if probe.chains:
            training, unseen = np.flatnonzero(fold.training), ~fold.training
            scores = _fit(probe.learner, probe.chains, sample.corrupted, training, unseen)
            best = max(
                _chain_candidates(scores, from_steps, fold),
                key=lambda s: auc(s[fold.tuning], sample.corrupted[fold.tuning]),
            )
            # Ranks, since each fold's model has its own offset and scale. Pooled raw, the offsets
            # run against the labels and pull the AUC below 0.5.
            suspicion[fold.test] = (rankdata(best[fold.test]) - 0.5) / fold.test.sum()
    return Scores(suspicion if probe.chains else None, hits if probe.steps else None)


def _fit(
    learner: Learner, features: Features, labels: Mask, training: Ints, unseen: Mask
) -> list[Floats]:
    """Scores for all rows at each strength; only the `unseen` ones are filled in."""
    if len(np.unique(labels[training])) < 2:
        return [np.zeros(len(labels))]
    found = learner(features.matrix[training], labels[training], features.matrix[unseen])
    scores = np.zeros((len(found), len(labels)))
    scores[:, unseen] = found
    return list(scores)


def _score_steps(
    learner: Learner, features: Features, sample: Sample, fold: Fold, rng: np.random.Generator
) -> Floats:
    training = _training_steps(sample, fold.training, rng)
    unseen = ~fold.training[sample.chain_of_step]
    scores = _fit(learner, features, sample.is_first_error, training, unseen)
    return max(scores, key=lambda found: float(top1_hits(sample, found)[fold.tuning].sum()))


def _training_steps(sample: Sample, chains: Mask, rng: np.random.Generator) -> Ints:
    """Each first error, the sound step that it replaced, and a bounded draw of the others."""
    available = chains[sample.chain_of_step]
    errors = np.flatnonzero(available & sample.is_first_error)
    paired = np.flatnonzero(chains & (sample.twin >= 0))
    twins, step = sample.twin[paired], sample.first_error[paired]
    replaced = (sample.starts[twins] + step)[step < sample.lengths[twins]]
    others = rng.permutation(np.flatnonzero(available & ~sample.is_first_error))
    limit = max(_MIN_SOUND_STEPS, _SOUND_STEPS_PER_ERROR * len(errors))
    return np.unique(np.concatenate([errors, replaced, others[:limit]]))


def _chain_candidates(
    scores: list[Floats], from_steps: Floats | None, fold: Fold
) -> Iterator[Floats]:
    """A tell in one step drowns in a whole chain's counts, so the step model has a say too."""
    if from_steps is not None:
        for whole in scores:
            yield _standardised(whole, fold.tuning) + _standardised(from_steps, fold.tuning)
        yield from_steps
    yield from scores


def _standardised(scores: Floats, reference: Mask) -> Floats:
    return scores / (float(scores[reference].std()) or 1.0)
