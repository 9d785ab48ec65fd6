"""The path of a solution: sample it if need be, settle what costs nothing, and ask the models."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import islice

from synth.core.cluster import connected, ray_map
from synth.core.parallel import ordered_map
from synth.datasets.labelling.asking import Models
from synth.datasets.labelling.cases import Case
from synth.datasets.labelling.consulting import consulted
from synth.datasets.labelling.options import Options
from synth.datasets.labelling.rollouts import sampled
from synth.datasets.labelling.settling import settle_all
from synth.datasets.labelling.sources import Source
from synth.generation.parts import Span
from synth.generation.runs import Run
from synth.io.llm.options import ModelOptions

_CASES_PER_JOB = 25


def labelled(
    source: Source,
    spans: Iterable[Span],
    options: Options,
    roles: Mapping[str, ModelOptions],
    run: Run,
) -> Generator[Case, None, None]:
    """The cases at these places, in order, with all their evidence."""
    with ExitStack() as stack:
        if on_ray := run.executor == "ray":
            stack.enter_context(connected())
        models = Models(roles, stack, on_ray=on_ray, run=str(run.out.absolute()))
        wanted = _within(spans, _numbered(source, options.samples))
        cases: Iterator[Case] = (case for case, _ in wanted)
        if source.needs_sampling:
            cases = models.in_order(sampled(case, number, options) for case, number in wanted)
        jobs = iter(lambda: [*islice(cases, _CASES_PER_JOB)], [])
        work = partial(settle_all, loose_references=options.loose_references)
        settled = ray_map(work, jobs) if on_ray else ordered_map(work, jobs, run.workers)
        stack.enter_context(closing(settled))
        yield from models.in_order(consulted(case, options) for job in settled for case in job)


def _numbered(source: Source, samples: int) -> Iterator[tuple[Case, int]]:
    """A problem that is to be sampled stands once for each of its samples."""
    for case in source.cases():
        if not source.needs_sampling:
            yield case, 0
            continue
        for number in range(samples):
            own_id = f"{case.source_id}/{number}"
            yield replace(case, source_id=own_id, opinions={}, notes={}, calls=Counter()), number


def _within(spans: Iterable[Span], items: Iterator[tuple[Case, int]]) -> Iterator[tuple[Case, int]]:
    place = 0
    for start, stop in spans:
        assert stop
        yield from islice(items, start - place, stop - place)
        place = stop
