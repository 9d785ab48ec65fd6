"""`write_themes`: many drafts side by side, so that each round is one batch for the model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from synth.core.config import OneOrMany, Whole, unknown_name, validated
from synth.core.errors import OptionError
from synth.core.publishing import public_name
from synth.core.seeding import seeded
from synth.domains.wording.library import Library
from synth.generation.registry import DOMAINS
from synth.generation.theming.drafts import Dialogue, Draft, Tally
from synth.generation.theming.folder import ThemeFolder
from synth.generation.theming.prompts import Prompts, has_prompt
from synth.io.llm.base import Request
from synth.io.llm.client import Client, estimate
from synth.io.llm.options import ModelOptions

DRAFTS_PER_THEME = 3
# Rounds start small and double, so that a model that is of no use costs little.
FIRST_BATCH, MAX_BATCH = 32, 512
MIN_JUDGED, MIN_ACCEPTED_SHARE = 60, 0.05

_Topic = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class _Options(ModelOptions):
    out: Path
    n: Annotated[Whole, Field(ge=1, le=10_000)] = 10
    domains: Annotated[tuple[str, ...], OneOrMany] = ()
    topics: Annotated[tuple[_Topic, ...], OneOrMany] = ()
    seed: Whole = 0
    dry_run: bool = False


def write_themes(
    out: str | PathLike[str],
    *,
    model: str,
    progress: Callable[[str], object] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Have `model` write themes into the templates folder `out`, and return a report.

    The options and the report are those of docs/llm.md. The report's `ok` is false if the model
    gave fewer sound themes than were asked for. `progress` is given a line after each round.
    """
    settings = validated(_Options, {"out": out, "model": model, **options})
    plan = _plan(settings)
    report = {"out": str(settings.out), "model": settings.model, "wanted": settings.n}
    if settings.dry_run:
        usage = estimate(
            step for prompts, topic in plan for step in prompts.likely_exchanges(topic)
        )
        return {"ok": True, **report, "estimate": asdict(usage)}

    folder, tally = ThemeFolder(settings.out, public_name(settings.model)), Tally()
    dialogues = (
        _one_theme(prompts, topic, folder, tally, (settings.seed, index))
        for index, (prompts, topic) in enumerate(plan)
    )
    stopped_early = False
    with Client(settings) as client:
        for unfinished in _rounds(client, dialogues):
            judged = tally.accepted + tally.rejected.total()
            if progress:
                progress(
                    f"{len(folder.added):,} of {settings.n:,} themes; "
                    f"{tally.accepted:,} of {judged:,} pieces accepted"
                )
            if unfinished and judged >= MIN_JUDGED and tally.accepted < MIN_ACCEPTED_SHARE * judged:
                stopped_early = True
                break
    return {
        "ok": len(folder.added) == settings.n,
        **report,
        "themes": sorted(map(str, folder.added)),
        "stopped_early": stopped_early,
        "accepted": tally.accepted,
        "rejected": dict(tally.rejected.most_common()),
        "usage": asdict(client.usage),
    }


def _plan(settings: _Options) -> list[tuple[Prompts, str]]:
    """Each theme's domain and topic. Domains take turns, and each goes through its topics."""
    able = [name for name, domain in DOMAINS.items() if has_prompt(domain)]
    for name in settings.domains:
        if name not in able:
            raise OptionError("domains", unknown_name("domain", name, able))
    library = Library(None, list(DOMAINS))
    chosen = [Prompts(DOMAINS[name], library) for name in sorted({*settings.domains} or able)]
    topics = [
        settings.topics or seeded(settings.seed).sample(prompts.topics, len(prompts.topics))
        for prompts in chosen
    ]
    places = (divmod(index, len(chosen)) for index in range(settings.n))
    return [(chosen[which], topics[which][turn % len(topics[which])]) for turn, which in places]


def _one_theme(
    prompts: Prompts, topic: str, folder: ThemeFolder, tally: Tally, seed: Sequence[int]
) -> Dialogue:
    for attempt in range(DRAFTS_PER_THEME):
        with tally.judging():
            theme = yield from Draft(prompts, topic, tally, *seed, attempt).write()
            folder.add(prompts, topic, theme)
            return


def _rounds(client: Client, dialogues: Iterator[Dialogue]) -> Iterator[int]:
    """Moves every dialogue on by one reply, and yields how many are still going."""
    asking: dict[Dialogue, Request] = {d: next(d) for d in islice(dialogues, FIRST_BATCH)}
    while asking:
        answered = zip(asking, client.ask(list(asking.values())), strict=True)
        asking, size = {}, min(2 * len(asking), MAX_BATCH)
        for dialogue, reply in answered:
            with suppress(StopIteration):
                asking[dialogue] = dialogue.send(reply)
        asking |= {d: next(d) for d in islice(dialogues, size - len(asking))}
        yield len(asking)
