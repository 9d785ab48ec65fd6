"""Runs every probe on a domain's sample and sums up, overall and for each error type."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from synth.core.episodes import is_episode, split_step
from synth.core.statistics import Mask
from synth.datasets.auditing.features import answer_features, place_features, wording_features
from synth.datasets.auditing.leaks import chain_leaks, step_leaks
from synth.datasets.auditing.learners import linear, trees
from synth.datasets.auditing.probes import Probe, Scores, cross_validate, make_folds, top1_hits
from synth.datasets.auditing.report import Findings, ProbeResult
from synth.datasets.auditing.sample import Sample
from synth.datasets.auditing.statistics import auc_estimate, mean_estimate
from synth.datasets.auditing.surface import surface_features
from synth.datasets.auditing.verdict import MIN_PROBLEMS

_DECIDING = ("wording", "surface", "observations")
_MIN_PROBLEMS_OF_A_TYPE = 10
_MAX_ERROR_TYPES = 64


def probe_sample(
    sample: Sample, rng: np.random.Generator, progress: Callable[[str], None]
) -> tuple[Findings, dict[str, Findings]]:
    """The findings for the whole sample, and for each error type from the same scores."""
    everything = np.ones(len(sample.steps), dtype=bool)
    if _problems(sample, sample.corrupted) < MIN_PROBLEMS:
        return _summarise(sample, everything, {}, rng), {}

    progress("counting words and surface features")
    chain_words, step_words = wording_features(sample)
    chain_counts, step_counts = surface_features(sample)
    places, answers = place_features(sample), answer_features(sample)
    step_words += places
    has_correct = _problems(sample, ~sample.corrupted) >= MIN_PROBLEMS
    probes = {
        "wording": Probe(linear, chain_words if has_correct else None, step_words),
        "surface": Probe(trees, chain_counts if has_correct else None, step_counts),
        "answer": Probe(linear, answers if has_correct else None, None),
        "position": Probe(linear, None, places),
    }
    if all(map(is_episode, sample.steps)):
        chain_results, step_results = wording_features(_observations(sample))
        probes["observations"] = Probe(linear, chain_results if has_correct else None, step_results)
    folds = make_folds(sample, rng)
    scores = {}
    for name, probe in probes.items():
        progress(f"training the {name} probe")
        scores[name] = cross_validate(probe, sample, folds, rng)
    characters = np.array([len(step) for steps in sample.steps for step in steps], dtype=float)
    scores["longest_step"] = Scores(None, top1_hits(sample, characters))

    progress("naming leaks")
    of_chains, of_steps = chain_counts + answers + chain_words, step_counts + step_words
    overall = _summarise(sample, everything, scores, rng)
    overall.leaks.extend(chain_leaks(of_chains, sample, everything))
    overall.leaks.extend(step_leaks(of_steps, sample, everything))
    by_type = {}
    for name, chains in _error_types(sample).items():
        enough = _problems(sample, chains & sample.corrupted) >= _MIN_PROBLEMS_OF_A_TYPE
        by_type[name] = findings = _summarise(sample, chains, scores if enough else {}, rng)
        # A type goes with its rule's words, which is no leak unless a probe profits from it.
        deciding = [result for result in findings.probes.values() if result.deciding]
        if any(result.auc and result.auc.low > 0.5 for result in deciding):
            findings.leaks.extend(chain_leaks(of_chains, sample, chains))
        if any(result.lift and result.lift.low > 0 for result in deciding):
            findings.leaks.extend(step_leaks(of_steps, sample, chains))
    return overall, by_type


def _observations(sample: Sample) -> Sample:
    """In place of each turn of an agent, what came back: a tool's result, or the user's reply."""
    replies = [(*[split_step(step)[0] for step in steps[1:]], "") for steps in sample.steps]
    return replace(sample, steps=replies)


def _problems(sample: Sample, chains: Mask) -> int:
    return len(np.unique(sample.group[chains]))


def _error_types(sample: Sample) -> dict[str, Mask]:
    """Each type's corrupted chains with their twins or, if some have none, all correct chains."""
    types = np.array(sample.error_types, dtype=object)
    counts = Counter(name for name in types[sample.corrupted] if name)
    selections = {}
    for name in sorted(name for name, _ in counts.most_common(_MAX_ERROR_TYPES)):
        chains = sample.corrupted & (types == name)
        twins = sample.twin[chains]
        chains[twins[twins >= 0] if (twins >= 0).mean() > 0.5 else ~sample.corrupted] = True
        selections[name] = chains
    return selections


def _summarise(
    sample: Sample, chains: Mask, scores: dict[str, Scores], rng: np.random.Generator
) -> Findings:
    corrupted = chains & sample.corrupted
    return Findings(
        corrupted=int(corrupted.sum()),
        correct=int((chains & ~corrupted).sum()),
        chance=float(np.mean(100 / sample.lengths[corrupted])) if corrupted.any() else None,
        probes={
            name: _result(name, found, sample, chains, rng)
            for name, found in scores.items()
            if found.suspicion is not None or found.hits is not None
        },
        leaks=[],
    )


def _result(
    name: str, scores: Scores, sample: Sample, chains: Mask, rng: np.random.Generator
) -> ProbeResult:
    result = ProbeResult(deciding=name in _DECIDING)
    corrupted = chains & sample.corrupted
    if (suspicion := scores.suspicion) is not None:
        found = auc_estimate(suspicion[chains], corrupted[chains], sample.group[chains], rng)
        result = replace(result, auc=found)
        paired = corrupted & (sample.twin >= 0)
        if _problems(sample, paired) >= _MIN_PROBLEMS_OF_A_TYPE:
            wins = 50 + 50 * np.sign(suspicion[paired] - suspicion[sample.twin[paired]])
            result = replace(result, twin_accuracy=mean_estimate(wins, sample.group[paired], rng))
    if scores.hits is not None:
        hits, chance = 100 * scores.hits[corrupted], 100 / sample.lengths[corrupted]
        group = sample.group[corrupted]
        top1 = mean_estimate(hits, group, rng)
        lift = mean_estimate(hits - chance, group, rng, lowest=-float(chance.mean()))
        result = replace(result, top1=top1, lift=lift)
    return result
