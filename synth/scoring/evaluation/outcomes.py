"""What a scorer made of each row, as arrays from which any resample's figures can be summed."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from synth.core.statistics import Floats, Ints, stratified_auc, weighted_auc
from synth.io.tables.label_formats import PRMBENCH, UNCHANGED
from synth.io.tables.labelled import LabelledChain
from synth.scoring.evaluation.agents import AGENT_METRICS, parts_blamed, trials
from synth.scoring.scorers.running import Checked

_FOR_ANY = ("error_acc", "correct_acc", "f1", "step_auroc", "pair_acc", "mirror_acc", "prm_score")
METRICS = (*_FOR_ANY, *AGENT_METRICS, "same_length_auroc")
# Steps are of like length in a band whose ends differ by this factor.
_BAND = 1.25
MISSES = ("early", "late", "not_found", "false_alarm", "unscored")
# Each row's counts. A share is a column over the one that follows it.
_COLUMNS = """found erroneous passed clean pairs_won pairs mirrors_won mirrors
    good_kept good_flagged bad_flagged bad_kept"""
_AGENT_COLUMNS = [f"{metric}_{count}" for metric in AGENT_METRICS for count in ("right", "asked")]
_COLUMN = {name: place for place, name in enumerate([*_COLUMNS.split(), *_AGENT_COLUMNS])}


class Outcomes:
    """A row without scores counts against the scorer in every figure but the AUROC."""

    def __init__(
        self, chains: Sequence[LabelledChain], scores: Sequence[Checked], threshold: float
    ) -> None:
        self._counts = np.zeros((len(chains), len(_COLUMN)))
        self.misses: list[str | None] = []
        # The first flagged step: -1 if there is none, and None for a row without scores.
        self.said: list[int | None] = []
        steps: list[tuple[int, float, bool, int]] = []
        parts = parts_blamed(scores)
        for row, (chain, own) in enumerate(zip(chains, scores, strict=True)):
            flagged = (
                None if isinstance(own, str) else [_is_flagged(s, threshold, chain) for s in own]
            )
            said = None if flagged is None else flagged.index(True) if True in flagged else -1
            self.said.append(said)
            self.misses.append(self._count_first_error(row, chain, said))
            if chain.format == PRMBENCH and chain.error_type != UNCHANGED:
                self._count_steps(row, chain, flagged)
            for metric, is_right in trials(chain, own, threshold, parts):
                self._add(row, **{f"{metric}_right": is_right, f"{metric}_asked": 1})
            if isinstance(own, list) and (chain.first_error >= 0 or not chain.errors_past_end):
                labels = chain.labels[: chain.first_error + 1 or None]
                judged = zip(own, labels, map(len, chain.steps), strict=False)
                steps += [(row, score, good, n) for score, good, n in judged if good is not None]
        self._count_pairs(chains, scores)
        table = np.array(steps, dtype=float).reshape(-1, 4)
        self._step_rows, self._step_scores = table[:, 0].astype(int), table[:, 1]
        self._step_good = table[:, 2].astype(bool)
        self._auc = weighted_auc(self._step_scores, self._step_good)
        bands = (np.log1p(table[:, 3]) / np.log(_BAND)).astype(int)
        self._same_length_auc = stratified_auc(self._step_scores, self._step_good, bands)

    def figures(self, weights: Floats) -> Floats:
        """`METRICS` from 0 to 1, with each row counted `weights` times; NaN where undefined."""
        totals: Floats = _figures((weights @ self._counts)[None])[0]
        totals[METRICS.index("step_auroc")] = self._auc(weights[self._step_rows])
        totals[METRICS.index("same_length_auroc")] = self._same_length_auc(weights[self._step_rows])
        return totals

    def figures_of(self, rows: Ints, weights: Floats) -> Floats:
        """For some rows, under each line of `weights`. It leaves the AUROC out, which is slow."""
        return _figures(weights @ self._counts[rows])

    def evidence(self, rows: Ints, problems: Ints) -> list[int]:
        """For each of `METRICS`, how many distinct problems among these rows it rests on."""
        wrong, clean, pairs, mirrors, *agents = (
            len(np.unique(problems[rows][self._counts[rows, _COLUMN[name]] > 0]))
            for name in ("erroneous", "clean", "pairs", "mirrors", *_AGENT_COLUMNS[1::2])
        )
        for_any = [wrong, clean, min(wrong, clean), wrong, pairs, mirrors, max(wrong, clean)]
        return [*for_any, *agents, wrong]

    def auroc_of(self, rows: Ints) -> float:
        return self._auc(np.isin(self._step_rows, rows).astype(float))

    def _add(self, row: int, **counts: float) -> None:
        for name, count in counts.items():
            self._counts[row, _COLUMN[name]] += count

    def _count_first_error(self, row: int, chain: LabelledChain, said: int | None) -> str | None:
        if (truth := known_first_error(chain)) is None:
            return None
        if truth < 0:
            self._add(row, clean=1, passed=said == truth)
        else:
            self._add(row, erroneous=1, found=said == truth)
        if said is None or said == truth:
            return "unscored" if said is None else None
        if -1 in (truth, said):
            return "false_alarm" if truth < 0 else "not_found"
        return "early" if said < truth else "late"

    def _count_steps(self, row: int, chain: LabelledChain, flagged: list[bool] | None) -> None:
        for good, said in zip(chain.labels, flagged or chain.labels, strict=True):
            self._add(row, **{f"{'good' if good else 'bad'}_{'flagged' if said else 'kept'}": 1})

    def _count_pairs(self, chains: Sequence[LabelledChain], scores: Sequence[Checked]) -> None:
        """A pair is won if the correct chain's lowest score is the higher. A tie is half."""
        rows = defaultdict(list)
        for row, chain in enumerate(chains):
            rows[chain.pair_id].append(row)
        pairs = {
            pair_id: sorted(own, key=lambda row: chains[row].first_error)
            for pair_id, own in rows.items()
            if pair_id
            and Counter(chains[row].first_error < 0 for row in own) == {True: 1, False: 1}
        }
        for right, wrong in pairs.values():
            first, second, won = scores[right], scores[wrong], 0.0
            if isinstance(first, list) and isinstance(second, list):
                won = (np.sign(min(first) - min(second)) + 1) / 2
            self._add(wrong, pairs=1, pairs_won=won)
            if chains[wrong].mirror_of in pairs:
                self._add(wrong, mirrors=1, mirrors_won=won)


def known_first_error(chain: LabelledChain) -> int | None:
    is_past_end = chain.first_error < 0 and chain.errors_past_end
    return chain.first_error if chain.first_error_is_known and not is_past_end else None


def _is_flagged(score: float, threshold: float, chain: LabelledChain) -> bool:
    """The two benchmarks differ on a score that equals the threshold."""
    return score <= threshold if chain.format == PRMBENCH else score < threshold


def _figures(totals: Floats) -> Floats:
    found, erroneous, passed, clean, won, pairs, mirrors_won, mirrors, *steps = totals.T
    good_kept, good_flagged, bad_flagged, bad_kept, *agents = steps
    with np.errstate(invalid="ignore"):
        on_errors, on_clean = found / erroneous, passed / clean
        f1 = np.where(
            on_errors + on_clean == 0, 0, 2 * on_errors * on_clean / (on_errors + on_clean)
        )
        on_good, on_bad = (
            2 * n / (2 * n + good_flagged + bad_kept) for n in (good_kept, bad_flagged)
        )
        # Where no step is bad, as in multi_solutions, only the first F1 counts.
        prm_score = np.where(bad_flagged + bad_kept > 0, (on_good + on_bad) / 2, on_good)
        shares = won / pairs, mirrors_won / mirrors
        own = np.divide(agents[::2], agents[1::2])
    no_auroc = np.full_like(f1, np.nan)
    return np.stack([on_errors, on_clean, f1, no_auroc, *shares, prm_score, *own, no_auroc], axis=1)
