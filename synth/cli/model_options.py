"""The flags that choose a language model and its back end."""

from typing import Any

import click

from synth.cli.options import PATH, Decorator, together


def settings_option(flag: str, of_what: str, example: str) -> Decorator:
    """For settings that are passed through to another library."""

    def read(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> Any:
        from synth.core.config import typed_setting

        settings = {}
        for pair in pairs:
            key, has_value, text = pair.partition("=")
            key = key.replace("-", "_")
            if not has_value or not key.isidentifier():
                raise click.BadParameter(f"expected KEY=VALUE, as in {example}")
            settings[key] = typed_setting(text)
            if settings[key] == text and text.startswith(("{", "[")):
                raise click.BadParameter(f"the value of {key} is not valid JSON")
        return settings or None

    described = f"Repeatable: a setting of {of_what}, as JSON or plain text."
    return click.option(flag, multiple=True, metavar="KEY=VALUE", callback=read, help=described)


dry_run_flag = click.option(
    "--dry-run", is_flag=True, default=None, help="Estimate the tokens, and ask nothing."
)

rewording_options = together(
    click.option("--attempts", type=int, help="Times that a pair may be asked for.  [default: 8]"),
    click.option("--temperature", type=float, help="Of the model's sampling.  [default: 0.7]"),
    click.option(
        "--on-reject",
        metavar="keep|drop",
        help="A pair that cannot be reworded keeps its template text, or is dropped.  "
        "[default: keep]",
    ),
)

back_end_options = together(
    click.option(
        "--endpoint",
        "endpoints",
        multiple=True,
        metavar="URL",
        help="Repeatable: an OpenAI-compatible server, with any key in OPENAI_API_KEY. "
        "Without one, vLLM runs in this process.",
    ),
    settings_option("--engine", "in-process vLLM", "tensor_parallel_size=2"),
    click.option("--concurrency", type=int, help="Requests at once to each server.  [default: 16]"),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="Wait for a server.  [default: 120, and more for long replies]",
    ),
    click.option("--retries", type=int, help="Of a request that a server fails.  [default: 5]"),
    click.option(
        "--cache",
        metavar="DIR",
        help="Where replies and scores are kept.  [default: ~/.cache/prm-synth]",
    ),
    click.option(
        "--cache-by-name",
        is_flag=True,
        default=None,
        help="Also use replies that other servers gave under the model's name, as after a move.",
    ),
)


def model_options(*, required: bool) -> Decorator:
    described = "A hub name, a folder, or a served name."
    model = click.option("--model", required=required, metavar="NAME", help=described)
    return together(model, back_end_options)


scorer_options = together(
    click.option(
        "--scorer",
        multiple=True,
        metavar="SPEC",
        help="clean, position, length, longest, calculator, solver, or KIND:NAME with the kind "
        "tokens, frozen, pooling, qwen, shepherd, critic, r-prm, gprm, python or scores. "
        "Options follow as ,KEY=VALUE.",
    ),
    click.option(
        "--scores",
        multiple=True,
        type=PATH,
        metavar="FILE",
        help="Scores from elsewhere: JSON Lines of `id` and `scores`.",
    ),
)
