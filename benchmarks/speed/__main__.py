"""Every speed figure, as ratios from one run: python benchmarks/speed --quick [SECTION ...]

\b
pairs    a pair of each domain beside bare Z3, at the default lengths
long     the same at 30 steps
release  a pair beside one of an earlier commit (needs --release)
peers    reasoning-core and reasoning-gym, where they are installed
start    synth --help, and the first row
scale    generate: ten times the pairs, and two workers against one
files    the same for --from and label (needs --solutions)
models   each model stage beside its requests sent bare (all but wording need --solutions)
"""

from pathlib import Path

import click
import commands
import models
import pairs

SECTIONS = ("pairs", "long", "release", "peers", "start", "scale", "files", "models")
FULL = {"n": 1000, "scale": 10_000, "rows": 700, "asked": 400}
QUICK = {"n": 100, "scale": 150, "rows": 60, "asked": 48}
_A_PATH = click.Path(exists=True, path_type=Path, resolve_path=True)


def _size(name, meaning):
    defaults = f"[default: {FULL[name]}; quick: {QUICK[name]}]"
    return click.option(f"--{name}", type=click.IntRange(10), help=f"{meaning}  {defaults}")


@click.command(help=__doc__)
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS), metavar="[SECTION ...]")
@click.option("--quick", is_flag=True, help="Small sizes. Start-up then weighs on whole commands.")
@_size("n", "Pairs of each domain, and a tenth as many long ones.")
@_size("scale", "Pairs of the smaller whole run.")
@_size("rows", "Rows of the smaller file.")
@_size("asked", "Pairs or rows for each model stage.")
@click.option("--domain", "domains", multiple=True, type=click.Choice(pairs.NAMES))
@click.option("--release", type=_A_PATH, help="A checkout of the commit to compare with.")
@click.option("--solutions", type=_A_PATH, help="JSON Lines of `problem` and `solution`, as MATH.")
@click.option("--endpoint", metavar="URL", help="[default: a stand-in with a fixed latency]")
@click.option("--model", default="stand-in", help="The name that the endpoint serves.")
@click.option("--concurrency", default=16, show_default=True)
@click.option("--max-tokens", default=512, show_default=True, help="Of each reply.")
@click.option("--rounds", default=2, show_default=True, help="Of a stage and its bare requests.")
@click.option("--stage", "only", multiple=True, type=click.Choice(models.STAGES))
def main(sections, quick, domains, release, solutions, **options):
    given = {name: value for name in FULL if (value := options.pop(name))}
    size, named = (QUICK if quick else FULL) | given, domains or pairs.NAMES
    tables = {
        "pairs": pairs.beside_the_floor(named, size["n"]),
        "long": pairs.beside_the_floor(named, size["n"] // 10, steps=30),
        "release": release and pairs.beside_a_release(release, size["n"]),
        "peers": pairs.peers(size["n"] // 5),
        "start": commands.starting(),
        "scale": commands.generating(size["scale"], domains),
        "files": solutions and commands.reading(solutions, size["rows"]),
        "models": models.stages(solutions, size["asked"], **options),
    }
    for name in sections or SECTIONS:
        click.echo(f"\n{name}\n" if tables[name] else f"\n{name}: not run; see --help")
        for place, cells in enumerate(tables[name] or ()):
            click.echo(f"| {' | '.join(cells)} |")
            if not place:
                click.echo("|---" * len(cells) + "|")


main()
