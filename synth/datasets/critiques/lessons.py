"""A pair as two cases for a critic: the same place in each chain, so the verdicts are balanced."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from synth.core.chains import Chain, Pair
from synth.core.seeding import seeded
from synth.datasets.critiques.episodes import EpisodeWriter
from synth.datasets.critiques.facts import facts_of, fault_of
from synth.datasets.critiques.writer import Writer
from synth.scoring.scorers.prompts import asking

# Of so many wordings of each, the true and the false critique nearest in length are kept.
_DRAFTS = 8


class Lesson(NamedTuple):
    """`critique` is true, and `rejected` reaches the other verdict."""

    id: str
    prompt: str
    verdict: str
    critique: str = ""
    rejected: str = ""


def question(chain: Chain, protocol: str, step: int, visible: int | None = None) -> Lesson:
    """With the very prompts that the scorers use."""
    problem, steps, is_sound = chain.prompt, chain.completions, chain.labels[step]
    if protocol == "critic":
        prompt, verdict = asking("critic", problem, steps), str(chain.first_error)
    elif protocol == "r-prm":
        prompt = asking("r_prm", problem, steps[:step], steps[step])
        verdict = "Yes" if is_sound else "No"
    else:
        earlier = [*zip(steps[:step], chain.labels, strict=False)]
        prompt = asking("gprm", problem, earlier, steps[step], steps[step + 1 : visible])
        verdict = "CORRECT" if is_sound else "INCORRECT"
    return Lesson(chain.id, prompt.content, verdict)


def questions(pair: Pair, protocol: str) -> Iterator[Lesson]:
    for chain in (pair.correct, pair.corrupted):
        yield question(chain, protocol, pair.corrupted.first_error, _visible(pair))


def critiques(pair: Pair, protocol: str, *, with_rejected: bool = False) -> Iterator[Lesson]:
    step, writer_for = pair.corrupted.first_error, _writers(pair)
    rng, (right, wrong) = seeded("critique", pair.correct.pair_id), range(2)

    def write(judged: int, believed: int) -> str:
        writer = writer_for(judged, believed, rng.getrandbits(48))
        if protocol == "critic":
            return writer.critic()
        return writer.r_prm(step) if protocol == "r-prm" else writer.gprm(step, _visible(pair))

    for lesson, judged in zip(questions(pair, protocol), (right, wrong), strict=True):
        if with_rejected:
            true_drafts = [write(judged, right) for _ in range(_DRAFTS)]
            false_drafts = [write(judged, wrong) for _ in range(_DRAFTS)]
            true, false = min(product(true_drafts, false_drafts), key=_difference_in_length)
            yield lesson._replace(critique=true, rejected=false)
        else:
            yield lesson._replace(critique=write(judged, right))


def _writers(pair: Pair) -> Callable[[int, int, int], Writer | EpisodeWriter]:
    """Given the judged twin, the believed one and a seed. The correct twin is 0."""
    chains, fault = (pair.correct, pair.corrupted), fault_of(pair.corrupted)
    if pair.correct.formal.text_check == "episode":
        return lambda own, other, seed: EpisodeWriter(pair, chains[own], chains[other], fault, seed)
    facts, structural = facts_of(pair), bool(fault) and pair.corrupted.error_kind == "structural"
    return lambda own, other, seed: Writer(facts[own], facts[other], fault, structural, seed)


def _difference_in_length(texts: tuple[str, str]) -> int:
    return abs(len(texts[0]) - len(texts[1]))


def _visible(pair: Pair) -> int:
    """As many steps of each chain. If their lengths differ, neither shows its ending."""
    shorter, longer = sorted(len(own.completions) for own in (pair.correct, pair.corrupted))
    return longer if shorter == longer else max(shorter - 1, pair.corrupted.first_error + 1)
