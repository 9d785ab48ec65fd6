"""The agent benchmarks' own metrics."""

from collections.abc import Collection, Iterator, Sequence

from synth.io.tables.agent_formats import AGENT_FORMATS, PROCESS_BENCH, Blame
from synth.io.tables.labelled import LabelledChain
from synth.scoring.scorers.base import Blaming
from synth.scoring.scorers.running import Checked

AGENT_METRICS = (
    "step_acc",
    "step_module_acc",
    "all_correct_acc",
    "agent_acc",
    "first_error_acc",
    "binary_step_acc",
)


def parts_blamed(scores: Sequence[Checked]) -> set[str]:
    """Which of the agent, the module and the type a scorer names for any row."""
    blames = (own.blame._asdict() for own in scores if isinstance(own, Blaming))
    return {part for blame in blames for part, name in blame.items() if name}


def blames_another(chain: LabelledChain) -> bool:
    """Whether the label blames an agent who does not speak at the step that it blames."""
    return bool(chain.speakers) and chain.speakers[chain.first_error] != chain.blame.agent


def trials(
    chain: LabelledChain, scores: Checked, threshold: float, parts: Collection[str]
) -> Iterator[tuple[str, bool]]:
    """Each thing that a metric asks of this row, and whether the scorer got it right."""
    if chain.format not in AGENT_FORMATS:
        return
    # 1 is sound, 0 neutral and -1 wrong. A row without scores gets nothing right.
    said = [] if isinstance(scores, str) else [(s > threshold) - (s < threshold) for s in scores]
    step = said.index(-1) if -1 in said else -1
    is_found = bool(said) and step == chain.first_error
    if chain.format == PROCESS_BENCH:
        yield "first_error_acc", is_found
        for index, label in enumerate(chain.labels):
            if label is not None:
                rating = 0 if index in chain.neutral_steps else 1 if label else -1
                yield "step_acc", bool(said) and said[index] == rating
                yield "binary_step_acc", bool(said) and (said[index] >= 0) == label
        return

    yield "step_acc", is_found
    gold, own = chain.blame, scores.blame if isinstance(scores, Blaming) else Blame()
    if gold.module and "module" in parts:
        yield "step_module_acc", is_found and own.module == gold.module
    if gold.type and "type" in parts:
        yield "all_correct_acc", is_found and (own.module, own.type) == (gold.module, gold.type)
    # Where the label blames another, no scorer that names only a step could be right on both.
    if gold.agent and ("agent" in parts or not blames_another(chain)):
        speaker = chain.speakers[step] if step >= 0 else None
        yield "agent_acc", (own.agent or speaker) == gold.agent
