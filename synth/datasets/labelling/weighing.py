"""From the opinions of all kinds of evidence to one label for each step."""

from collections.abc import Mapping

from synth.datasets.labelling.cases import CONSENSUS, JUDGE, PROOF, REFERENCE, ROLLOUTS, Labels

NO_EVIDENCE = "none"


def weighed(opinions: Mapping[str, Labels]) -> tuple[Labels, list[str]]:
    """The labels, and the evidence for each. Stronger evidence is taken first."""
    labels = [*opinions[PROOF]]
    evidence = [NO_EVIDENCE if label is None else PROOF for label in labels]

    def take(kind: str, opinion: Labels) -> None:
        for step, label in enumerate(opinion):
            if labels[step] is None and label is not None and False not in labels[:step]:
                labels[step], evidence[step] = label, kind

    def is_heard(kind: str) -> bool:
        """One that is shown wrong about a step is not believed about the others."""
        said = [(own, labels[step]) for step, own in enumerate(opinions.get(kind, ()))]
        adds = any(own is not None and known is None for own, known in said)
        return adds and not any({own, known} == {True, False} for own, known in said)

    if is_heard(REFERENCE):
        take(REFERENCE, opinions[REFERENCE])
    if ROLLOUTS in opinions and JUDGE in opinions:
        if is_heard(ROLLOUTS) and is_heard(JUDGE):
            take(CONSENSUS, agreed(opinions[ROLLOUTS], opinions[JUDGE]))
    else:
        for kind in filter(is_heard, (ROLLOUTS, JUDGE)):
            take(kind, opinions[kind])
    # Benchmarks differ on whether a sound step after an error is right, so it gets no label.
    for step in range(labels.index(False) if False in labels else len(labels), len(labels)):
        if labels[step]:
            labels[step], evidence[step] = None, NO_EVIDENCE
    return labels, evidence


def agreed(first: Labels, second: Labels) -> Labels:
    return [one if one == other else None for one, other in zip(first, second, strict=True)]
