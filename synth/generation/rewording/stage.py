"""Rewording as a stage of a run: batches in, batches out."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator

from synth.core.chains import Pair
from synth.generation.batches import Batch, Outcome
from synth.generation.rewording.rewriter import Rewriter
from synth.io.storage.schema import from_table, to_table


def reworded(
    batches: Iterable[Batch],
    rewriter: Rewriter,
    wanted: int | None,
    size: int,
    show: Callable[[int], object],
) -> Iterator[Batch]:
    """Each outcome gets what the rewriter has counted since the one before."""
    waiting: deque[tuple[str, Outcome]] = deque()

    def pairs() -> Iterator[Pair]:
        for batch in batches:
            for pair, outcome in zip(from_table(batch.table), batch.outcomes, strict=True):
                waiting.append((pair.correct.pair_id, outcome))
                yield pair

    ready, outcomes, counted = list[Pair](), list[Outcome](), Counter[str]()
    for done, pair in enumerate(rewriter.stream(pairs(), wanted), start=1):
        while waiting[0][0] != pair.correct.pair_id:
            outcomes.append(waiting.popleft()[1]._replace(has_pair=False))
        before, counted = counted, rewriter.counts()
        outcomes.append(waiting.popleft()[1]._replace(rewording=counted - before))
        ready.append(pair)
        show(done)
        if len(ready) == size:
            yield Batch(to_table(ready), outcomes)
            ready, outcomes = [], []
    outcomes += [outcome._replace(has_pair=False) for _, outcome in waiting]
    if waiting:
        outcomes[-1] = outcomes[-1]._replace(rewording=rewriter.counts() - counted)
    yield Batch(to_table(ready), outcomes)
