"""`evaluate`: a scorer on a benchmark, from the files to the report."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

from synth.core.config import Whole, validated
from synth.core.display import Evaluation
from synth.core.errors import OptionError
from synth.io.llm.options import back_end_settings
from synth.io.overlap import Paths, paths, shared_problems
from synth.io.storage.places import delivered
from synth.io.tables.in_memory import InMemory, takes_rows
from synth.io.tables.label_formats import SOFT, SOFT_THRESHOLD
from synth.io.tables.labelled import LabelledChain
from synth.scoring.evaluation.data import Benchmark, load
from synth.scoring.evaluation.filters import Filters, filtered
from synth.scoring.evaluation.outcomes import Outcomes, known_first_error
from synth.scoring.evaluation.reports import Measured, groups_of_rows
from synth.scoring.evaluation.saving import require_free, save
from synth.scoring.evaluation.thresholds import tuned
from synth.scoring.scorers.base import Blaming
from synth.scoring.scorers.running import Checked, are_probabilities, run_scorer
from synth.scoring.scorers.score_files import NOT_COVERED, ScoreFile
from synth.scoring.scorers.specs import ORACLE, ScorerLike, opened

REPORT_VERSION = 1
DEFAULT_THRESHOLD = 0.5
_EXAMPLES = 5
_MOST_LEFT_OUT = 1000

Progress = Callable[[int, int], object] | None
# Under one name may stand several runs, such as checkpoints from several seeds.
Named = Mapping[str, ScorerLike | Sequence[ScorerLike]]
Scorers = ScorerLike | Named | Sequence[ScorerLike | Named]


class _Options(BaseModel):
    threshold: Annotated[float, Field(allow_inf_nan=False)] | None
    seed: Annotated[Whole, Field(ge=0)]


@dataclass(frozen=True)
class _Scored:
    name: str
    scores: list[Checked]
    threshold: float
    warnings: Sequence[str] = ()

    @property
    def covered(self) -> list[int]:
        return [row for row, own in enumerate(self.scores) if own != NOT_COVERED]

    def outcomes(self, data: Benchmark, rows: Sequence[int]) -> Outcomes:
        chains, scores = [data.chains[row] for row in rows], [self.scores[row] for row in rows]
        return Outcomes(chains, scores, self.threshold)


class _Entrant(NamedTuple):
    name: str
    runs: list[_Scored]

    @property
    def covered(self) -> set[int]:
        return set.intersection(*({*own.covered} for own in self.runs))

    def measured(self, data: Benchmark, rows: set[int], seed: int, number: int) -> Measured:
        if not (order := sorted(rows)):
            raise OptionError("scorer", "two of the scorers cover no row in common")
        outcomes = [own.outcomes(data, order) for own in self.runs]
        return Measured([data.chains[row] for row in order], outcomes, seed, number)


@takes_rows("data", "tune_on", "train")
def evaluate(
    data: str | PathLike[str] | InMemory,
    scorer: Scorers,
    *,
    split: str | None = None,
    domain: str | Sequence[str] | None = None,
    error_type: str | Sequence[str] | None = None,
    origin: str | Sequence[str] | None = None,
    compare: Scorers = (),
    threshold: float | None = None,
    tune_on: str | PathLike[str] | InMemory | None = None,
    train: Paths | InMemory = (),
    out: str | PathLike[str] | None = None,
    seed: int = 0,
    progress: Progress = None,
    **back_end: Any,
) -> Evaluation:
    """How well `scorer` finds the first error in `data`. docs/evaluation.md describes the report.

    A scorer is a spec such as "qwen:NAME", a `Scorer`, or a function of a problem and its steps.
    Give a list to compare several, or a dict to name them; a name's list of runs is averaged.
    The result's `rows` has every row's outcome, which `out` also gets, with plots.
    `back_end` has the options that say where a language model runs, and `cache`.
    """
    options = validated(_Options, {"threshold": threshold, "seed": seed})
    settings = back_end_settings(back_end)
    if not (asked := [*_by_name(scorer), *_by_name(compare or ())]):
        raise OptionError("scorer", "give at least one")
    if tune_on is not None and threshold is not None:
        raise OptionError("threshold", "cannot be both given and tuned")
    filters = validated(Filters, {"domain": domain, "error_type": error_type, "origin": origin})
    if isinstance(data, list | tuple):
        raise OptionError("data", "give one set of rows, with at least one row")
    whole = load(fspath(data), split)
    benchmark = filtered(whole, filters)
    tuning = None if tune_on is None else load(fspath(tune_on), option="tune_on")
    if tuning and tuning.fingerprint == whole.fingerprint:
        raise OptionError("tune_on", "must be another set than the one that is evaluated")
    warnings = benchmark.notes + (tuning.notes if tuning else [])
    warnings += _overlaps(benchmark, tuning, train)
    fixed = DEFAULT_THRESHOLD if options.threshold is None else options.threshold
    with nullcontext() if out is None else delivered(out) as folder:
        if folder:
            require_free(folder)
        entrants = []
        for name, specs in asked:
            runs = [_score(own, benchmark, tuning, fixed, settings, progress) for own in specs]
            entrants.append(_Entrant(name or runs[0].name, runs))
        report = Evaluation(_compared(benchmark, tuning, entrants, options.seed))
        report["warnings"] = warnings + report["warnings"]
        report["data"]["filters"] = filters.model_dump(mode="json", exclude_none=True)
        report.rows = [row for own in entrants for row in _row_results(benchmark, own)]
        if folder:
            save(report, folder)
    return report


def _by_name(given: Scorers) -> Iterator[tuple[str | None, Sequence[ScorerLike]]]:
    own: Any
    for own in given if isinstance(given, list | tuple) else [given]:
        for name, runs in own.items() if isinstance(own, Mapping) else [(None, [own])]:
            if not (runs := runs if isinstance(runs, list | tuple) else [runs]):
                raise OptionError("scorer", f"{name} has no run")
            yield None if name is None else str(name), runs


def _compared(
    data: Benchmark, tuning: Benchmark | None, entrants: Sequence[_Entrant], seed: int
) -> dict[str, Any]:
    """The first scorer's report. Each of the others is set against it, on the rows of both."""
    alone = [own.measured(data, own.covered, seed, n) for n, own in enumerate(entrants)]
    report, *others = (_report(data, tuning, *own) for own in zip(entrants, alone, strict=True))
    comparisons = []
    for number, other in enumerate(others, start=1):
        rows = entrants[0].covered & entrants[number].covered
        ours, theirs = (
            alone[n] if entrants[n].covered == rows else entrants[n].measured(data, rows, seed, n)
            for n in (0, number)
        )
        comparisons.append({"rows": len(rows), "difference": ours.less(theirs), "other": other})
    return report | {"comparison": next(iter(comparisons), None), "comparisons": comparisons}


def _row_results(data: Benchmark, entrant: _Entrant) -> Iterator[dict[str, Any]]:
    groups = [*groups_of_rows(data.chains)]
    for number, run in enumerate(entrant.runs):
        outcomes = run.outcomes(data, range(len(data.chains)))
        for row, chain in enumerate(data.chains):
            truth, scores = known_first_error(chain), run.scores[row]
            outcome = "unknown" if truth is None else outcomes.misses[row] or "right"
            yield {
                "scorer": entrant.name,
                "run": number,
                "id": chain.id,
                "pair_id": chain.pair_id,
                **groups[row],
                "steps": len(chain.steps),
                "first_error": truth,
                "predicted": outcomes.said[row],
                "outcome": NOT_COVERED if scores == NOT_COVERED else outcome,
                "scores": None if isinstance(scores, str) else [*scores],
                "unscored": scores if isinstance(scores, str) else None,
            }


def _overlaps(benchmark: Benchmark, tuning: Benchmark | None, train: Paths) -> list[str]:
    found, problems = list[str](), dict(benchmark.problems)
    if tuning and (shared := len(problems.keys() & dict(tuning.problems).keys())):
        found.append(f"{shared:,} of its {len(problems):,} problems are also in the tuning set")
    if shared := shared_problems(benchmark.problems, paths(train), found.append):
        found.append(f"{shared:,} of its {len(problems):,} problems are also in the training data")
    return found


def _score(
    spec: ScorerLike,
    benchmark: Benchmark,
    tuning: Benchmark | None,
    threshold: float,
    settings: Mapping[str, Any],
    progress: Progress,
) -> _Scored:
    if spec == ORACLE:
        return _Scored(ORACLE, [_gold(own, threshold) for own in benchmark.chains], threshold)
    with opened(spec, settings) as scorer:
        cache = settings.get("cache")
        if isinstance(scorer, ScoreFile):
            _check_files(scorer, benchmark, tuning)
        if tuning:
            own = scorer.tuning if isinstance(scorer, ScoreFile) else scorer
            threshold = tuned(tuning.chains, run_scorer(own, tuning.solutions, cache, progress))
        scores = run_scorer(scorer, benchmark.solutions, cache, progress)
    warnings = [*scorer.warnings]
    if not tuning and threshold == DEFAULT_THRESHOLD and not are_probabilities(scores):
        warnings.append(f"{scorer.name} gives scores outside 0 to 1; give or tune a threshold")
    return _Scored(scorer.name, scores, threshold, warnings)


def _gold(chain: LabelledChain, threshold: float) -> Blaming:
    scores = (
        threshold if step in chain.neutral_steps else float(label is not False)
        for step, label in enumerate(chain.labels)
    )
    return Blaming(scores, chain.blame)


def _check_files(scorer: ScoreFile, benchmark: Benchmark, tuning: Benchmark | None) -> None:
    if not tuning and scorer.tuning is not scorer:
        raise OptionError("tune_on", "name the set that the tuning scores belong to")
    if tuning and scorer.tuning is scorer:
        evaluated = {own.id: own for own in benchmark.solutions}
        if any(evaluated.get(own.id, own) != own for own in tuning.solutions):
            advice = f"give its scores apart, as in scores:{scorer.name},tune=FILE"
            raise OptionError("tune_on", f"its ids also name other rows of the data, so {advice}")
    if tuning:
        scorer.tuning.match(tuning.ids, tuning.skipped, benchmark.ids)
    scorer.match(benchmark.ids, benchmark.skipped, tuning.ids if tuning else ())


def _report(
    data: Benchmark, tuning: Benchmark | None, entrant: _Entrant, measured: Measured
) -> dict[str, Any]:
    rows, runs = sorted(entrant.covered), entrant.runs
    reasons = {row: own for row in rows for run in runs if isinstance(own := run.scores[row], str)}
    failed = [(reason, data.chains[row].id) for row, reason in reasons.items()]
    threshold = fmean(run.threshold for run in runs)
    is_soft = any(chain.note == SOFT for chain in data.chains)
    return {
        "version": REPORT_VERSION,
        "data": {
            "name": data.name,
            "fingerprint": data.fingerprint,
            "rows": len(data.chains),
            "unreadable": len(data.skipped),
            "left_out": [*map(asdict, data.skipped[:_MOST_LEFT_OUT])],
            "soft_label_threshold": SOFT_THRESHOLD if is_soft else None,
            "errors_past_end": sum(chain.errors_past_end for chain in data.chains),
        },
        "scorer": entrant.name,
        "runs": [
            {"scorer": run.name, "threshold": run.threshold, **measured.run_figures(number)}
            for number, run in enumerate(runs)
        ],
        "threshold": {"value": threshold, "tuned_on": tuning and tuning.name},
        "coverage": {
            "rows": len(rows),
            "share": 100 * len(rows) / (len(data.chains) + len(data.skipped)),
        },
        "unscored": {
            reason: {
                "rows": count,
                "ids": [own for why, own in failed if why == reason][:_EXAMPLES],
            }
            for reason, count in Counter(reason for reason, _ in failed).most_common()
        },
        **measured.summary(),
        "missed": measured.missed([runs[0].scores[row] for row in rows]),
        "warnings": [*dict.fromkeys(warning for run in runs for warning in run.warnings)],
    }
