"""`evaluate`: a scorer on a benchmark, from the files to the report."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from typing import Annotated, Any

from pydantic import BaseModel, Field

from synth.core.config import Whole, validated
from synth.core.display import Evaluation
from synth.core.errors import OptionError
from synth.io.llm.options import back_end_settings
from synth.io.overlap import Paths, paths, shared_problems
from synth.io.tables.label_formats import SOFT, SOFT_THRESHOLD
from synth.io.tables.labelled import LabelledChain
from synth.scoring.evaluation.data import Benchmark, load
from synth.scoring.evaluation.filters import Filters, filtered
from synth.scoring.evaluation.outcomes import Outcomes
from synth.scoring.evaluation.reports import cases, differences, summary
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


def evaluate(
    data: str | PathLike[str],
    scorer: ScorerLike,
    *,
    split: str | None = None,
    domain: str | Sequence[str] | None = None,
    error_type: str | Sequence[str] | None = None,
    origin: str | Sequence[str] | None = None,
    compare: ScorerLike | None = None,
    threshold: float | None = None,
    tune_on: str | PathLike[str] | None = None,
    train: Paths = (),
    seed: int = 0,
    progress: Progress = None,
    **back_end: Any,
) -> dict[str, Any]:
    """How well `scorer` finds the first error in `data`. docs/evaluation.md describes the report.

    A scorer is a spec such as "qwen:NAME", a `Scorer`, or a function of a problem and its steps.
    `back_end` has the options that say where a language model runs, and `cache`.
    """
    options = validated(_Options, {"threshold": threshold, "seed": seed})
    settings = back_end_settings(back_end)
    if tune_on is not None and threshold is not None:
        raise OptionError("threshold", "cannot be both given and tuned")
    filters = validated(Filters, {"domain": domain, "error_type": error_type, "origin": origin})
    whole = load(fspath(data), split)
    benchmark = filtered(whole, filters)
    tuning = None if tune_on is None else load(fspath(tune_on), option="tune_on")
    if tuning and tuning.fingerprint == whole.fingerprint:
        raise OptionError("tune_on", "must be another set than the one that is evaluated")
    warnings = benchmark.notes + (tuning.notes if tuning else [])
    warnings += _overlaps(benchmark, tuning, train)
    fixed = DEFAULT_THRESHOLD if options.threshold is None else options.threshold
    scored = [
        _score(own, benchmark, tuning, fixed, settings, progress)
        for own in (scorer, compare)
        if own is not None
    ]
    report, *others = (_report(benchmark, tuning, own, options.seed) for own in scored)
    report["warnings"] = warnings + report["warnings"]
    report["data"]["filters"] = filters.model_dump(mode="json", exclude_none=True)
    report["comparison"] = None
    if others:
        if not (rows := sorted({*scored[0].covered} & {*scored[1].covered})):
            raise OptionError("scorer", "the two scorers cover no row in common")
        chains = [benchmark.chains[row] for row in rows]
        first, second = (own.outcomes(benchmark, rows) for own in scored)
        found = differences(chains, first, second, options.seed)
        report["comparison"] = {"rows": len(rows), "difference": found, "other": others[0]}
    return Evaluation(report)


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
    data: Benchmark, tuning: Benchmark | None, scored: _Scored, seed: int
) -> dict[str, Any]:
    rows = scored.covered
    chains, outcomes = [data.chains[row] for row in rows], scored.outcomes(data, rows)
    failed = [
        (own, data.chains[row].id) for row in rows if isinstance(own := scored.scores[row], str)
    ]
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
        "scorer": scored.name,
        "threshold": {"value": scored.threshold, "tuned_on": tuning and tuning.name},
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
        **summary(chains, outcomes, seed),
        **cases(chains, [scored.scores[row] for row in rows], outcomes, seed),
        "warnings": [*scored.warnings],
    }
