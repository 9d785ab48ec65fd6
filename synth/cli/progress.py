"""A progress bar on stderr, with the rate and the time left."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

_LOG_EVERY_SECONDS = 15


@contextmanager
def progress_bar(label: str, unit: str = "pairs") -> Iterator[Callable[[int, int | None], None]]:
    """Yields a function of the units done and in all. A log file gets a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = TextColumn(label), BarColumn(), TextColumn("{task.description}")
    started = logged = time.monotonic()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("starting", total=None)

        def show(done: int, total: int | None) -> None:
            nonlocal logged
            now = time.monotonic()
            status = _status(done, total, unit, now - started)
            bar.update(task, completed=done, total=total, description=status)
            if bar.disable and (now - logged > _LOG_EVERY_SECONDS or done == total):
                click.echo(f"{label} {status}", err=True)
                logged = now

        yield show


def _status(done: int, total: int | None, unit: str, seconds: float) -> str:
    rate = done / max(seconds, 1e-3)
    speed = f"{rate:,.0f} a second" if rate >= 1 else f"{rate * 60:.1f} a minute"
    if not total or not rate:
        return f"{done:,} {unit}, {speed}"
    minutes, rest = divmod(round((total - done) / rate), 60)
    return f"{done:,} of {total:,} {unit}, {speed}, {minutes}:{rest:02} left"
