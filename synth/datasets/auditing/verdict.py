"""From figures to a verdict. Noise alone must not fail a dataset, nor a small sample pass one."""

from collections.abc import Iterable, Iterator

from synth.datasets.auditing.report import Estimate, Findings, Verdict

DEFAULT_LIMITS = (0.56, 8.0)
# Fewer tells can be closed where an error has a form of its own, or the wording is other people's.
WIDER_LIMITS = (0.60, 12.0)
WIDER_DOMAINS = ("algebra", "arithmetic", "ordering")
MIN_PROBLEMS = 20  # to train probes at all
MIN_PROBLEMS_TO_PASS = 1000  # probes trained on less miss leaks that a reward model would find
# More than the usual 2: four figures are tried, and the bootstrap does not see the models vary.
_STANDARD_ERRORS_TO_FAIL = 4.0

Objection = tuple[Verdict, str]


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    order: list[Verdict] = ["pass", "inconclusive", "fail"]
    return max(verdicts, key=order.index, default=order[0])


def objections(
    findings: Findings, problems: int, max_auc: float, max_lift: float
) -> Iterator[Objection]:
    """Everything that keeps a domain from passing. `problems` counts those with an error."""
    if problems < MIN_PROBLEMS_TO_PASS:
        needs = f"probes need {MIN_PROBLEMS} and " if problems < MIN_PROBLEMS else ""
        yield (
            "inconclusive",
            f"{problems} distinct problems with an error were sampled; "
            f"{needs}a pass needs {MIN_PROBLEMS_TO_PASS:,}",
        )
    deciding = {name: result for name, result in findings.probes.items() if result.deciding}
    if any(result.auc is None for result in deciding.values()):
        yield "inconclusive", "there are too few correct chains to measure an AUC"
    for name, result in deciding.items():
        if auc := result.auc:
            figure = f"the {name} probe has AUC {auc.value:.3f} ({auc.low:.3f} to {auc.high:.3f})"
            yield from _against_limit(figure, auc, 0.5, max_auc)
            if auc.high < 0.5 and auc.value < 1 - max_auc:
                cause = "noise, or near-identical chains with opposite labels in different folds"
                yield "inconclusive", f"{figure}, well below 0.5: {cause}"
        if lift := result.lift:
            figure = (
                f"the {name} probe finds the first error {lift.value:+.1f} points from chance "
                f"({lift.low:+.1f} to {lift.high:+.1f})"
            )
            for verdict, reason in _against_limit(figure, lift, 0.0, max_lift):
                yield verdict, reason + _share_of_position(findings, max_lift)


def _share_of_position(findings: Findings, max_lift: float) -> str:
    lift = findings.probes["position"].lift if "position" in findings.probes else None
    if lift and lift.value > max_lift:
        return f"; the step's place alone gives {lift.value:+.1f}"
    return ""


def _against_limit(
    figure: str, found: Estimate, chance: float, limit: float
) -> Iterator[Objection]:
    if found.value > limit and found.value - chance > _STANDARD_ERRORS_TO_FAIL * found.error:
        yield "fail", f"{figure}, over the limit of {limit:g}"
    elif max(found.value, found.high) > limit:
        yield "inconclusive", f"{figure}, too uncertain to hold against the limit of {limit:g}"
