"""The flags that commands share, and where each option came from."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import click

from synth.core.errors import InputError, OptionError

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
PATH = click.Path(path_type=Path)


def together(*options: Decorator) -> Decorator:
    """Several options as one, in the order given."""
    return lambda command: reduce(lambda done, option: option(done), reversed(options), command)


json_flag = click.option("--json", "as_json", is_flag=True, help="Print only JSON on stdout.")
workers_option = click.option(
    "--workers", type=click.IntRange(min=1), help="Worker processes.  [default: one for each core]"
)


def train_option(described: str) -> Decorator:
    return click.option("--train", multiple=True, type=PATH, metavar="DATA", help=described)


def after_error_option(default: str) -> Decorator:
    described = "Later steps are: cut, mask (unlabelled), wrong, alone (sound) or dependent."
    return click.option("--after-error", metavar="NAME", help=f"{described}  [default: {default}]")


def separator_option(default: str) -> Decorator:
    def read(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
        from synth.core.config import unescaped

        return text and unescaped(text)

    return click.option("--separator", callback=read, help=f"Ends a step.  [default: {default}]")


splits_option = click.option(
    "--split",
    "splits",
    multiple=True,
    metavar="NAME=WEIGHT",
    help="Repeatable. Splits never share a problem.  [default: train]",
)
shard_size_option = click.option(
    "--shard-size", type=int, metavar="PAIRS", help="Pairs in a shard.  [default: 10000]"
)

cluster_options = together(
    click.option("--executor", metavar="local|ray", help="Where the work runs.  [default: local]"),
    click.option("--rank", type=int, help="Make only this rank's shards; then run `synth merge`."),
    click.option("--world-size", type=int, help="How many ranks share the folder."),
)

row_options = together(
    click.option("--seed", type=int, help="Same config and seed, same rows.  [default: 0]"),
    click.option(
        "--config",
        type=PATH,
        metavar="FILE",
        help="TOML or YAML file of options, or a dataset's manifest.json; flags override it.",
    ),
    click.option("--preset", metavar="NAME", help="'paper': logic with eleven error types."),
    click.option(
        "--domain",
        "domains",
        multiple=True,
        metavar="NAME[=WEIGHT]",
        help="Repeatable; see `synth list`.  [default: all but tool_use, equally]",
    ),
    click.option(
        "--error-type",
        "error_types",
        multiple=True,
        metavar="NAME",
        help="Repeatable; see `synth list`.  [default: all but the structural ones]",
    ),
    *(
        click.option(f"--exclude-{what}", key, multiple=True, metavar="NAME", help=described)
        for what, key, described in [
            ("domain", "exclude_domains", "Repeatable: leave it out of the mix."),
            ("error-type", "exclude_error_types", "Repeatable: leave it out; the rest stay as is."),
        ]
    ),
    click.option(
        "--emphasis",
        multiple=True,
        metavar="NAME=FACTOR",
        help="Repeatable: makes an error type so many times as likely.",
    ),
    click.option("--steps", metavar="MIN:MAX", help="Chain length, 2 to 30.  [default: 3:8]"),
    click.option(
        "--error-step",
        metavar="K|NAME",
        help="A 0-based step, or uniform, first, last, early, middle, late or realistic.  "
        "[default: uniform]",
    ),
    click.option(
        "--distractors", metavar="MIN:MAX", help="Irrelevant premises, 0 to 10.  [default: 1:3]"
    ),
    click.option(
        "--difficulty",
        metavar="MIN:MAX",
        help="Level of competition problems, 1 to 5.  [default: 1:5]",
    ),
    click.option(
        "--curriculum",
        type=int,
        metavar="PAIRS",
        help="Rise through five levels of length and difficulty, with so many pairs in each.",
    ),
    click.option(
        "--right-answer-rate",
        type=float,
        metavar="SHARE",
        help="Corrupted chains that still reach the right answer.  "
        "[default: 0.15 in logic, 0.1 in ordering, 0 in word problems]",
    ),
    click.option(
        "--voice",
        "voices",
        multiple=True,
        metavar="NAME",
        help="Repeatable: chat, plain, terse, conversational, numbered or latex.  "
        "[default: chat in mathematics and word problems, and all the others elsewhere]",
    ),
    click.option(
        "--templates",
        type=PATH,
        metavar="DIR",
        help="Your own phrasings and themes.",
    ),
    click.option(
        "--reserved",
        is_flag=True,
        default=None,
        help="Use the themes and phrasings that are kept out of training data.",
    ),
    click.option(
        "--verbalizer",
        metavar="template|llm",
        help="With llm, --model rewords the templates' text.  [default: template]",
    ),
    click.option(
        "--from",
        "source",
        type=PATH,
        metavar="FILE",
        help="Worked solutions, rollouts, or logic problems as in FOLIO or ProverQA. JSON Lines, "
        "JSON, CSV or Parquet. A --model finishes the chains that cannot be recomputed.",
    ),
    *(
        click.option(flag, metavar="NAME", help=f"With --from: {held}.  [default: a usual name]")
        for flag, held in [
            ("--question-column", "the problem"),
            ("--answer-column", "the solution, or a list of them"),
            ("--gold-column", "the right answer, or a reference solution"),
        ]
    ),
)

terms_options = together(
    click.option("--license", metavar="NAME", help="For the card, such as mit or cc-by-4.0."),
    click.option("--citation", metavar="TEXT", help="For the card: how to cite the dataset."),
)
source_terms_options = together(
    click.option("--source-license", metavar="NAME", help="For the card: the source file's."),
    click.option("--credit", metavar="TEXT", help="For the card: the source file's authors."),
)


def refuse_repeats(command: click.Command, arguments: list[str]) -> None:
    """Of a flag that takes one value, click would keep the last and drop the rest in silence."""
    parser = command.make_parser(click.Context(command, resilient_parsing=True))
    _, _, in_order = parser.parse_args(list(arguments))
    for flag, times in Counter(in_order).items():
        is_switch = getattr(flag, "is_flag", False) and not flag.secondary_opts
        if times > 1 and not (flag.multiple or is_switch):
            raise InputError(f"{flag.opts[0]}: is given {times} times, and takes one value")


def given(flags: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value not in (None, ())}


@contextmanager
def merged_options(flags: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The config file under the flags. An option at fault is named as the user gave it."""
    from synth.io.storage.remaking import with_config

    path = flags.pop("config")
    try:
        yield with_config(path, given(flags))
    except OptionError as error:
        name = error.option.partition(".")[0]
        place = f"{path}: {error.option}" if path and name not in given(flags) else _flag(name)
        raise InputError(f"{place}: {error.cause}") from None


@contextmanager
def named_by_flag() -> Iterator[None]:
    try:
        yield
    except OptionError as error:
        raise InputError(f"{_flag(error.option.partition('.')[0])}: {error.cause}") from None


def _flag(option: str) -> str:
    parameters = click.get_current_context().command.params
    return next((p.opts[0] for p in parameters if p.name == option), option)
