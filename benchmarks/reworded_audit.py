"""Whether rewording opens a leak: the audit of the same pairs, before and after a stand-in model.

The stand-in is faithful 85% of the time.

python benchmarks/reworded_audit.py --n 4000
"""

import sys
import tempfile
from pathlib import Path

import click

import synth

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from stand_in import StandIn, paraphraser


@click.command(help=__doc__)
@click.option("--n", default=4000, show_default=True)
@click.option("--domain", "domains", multiple=True, default=["logic", "word_problem", "geometry"])
@click.option("--workers", default=2, show_default=True)
def main(n, domains, workers):
    with (
        StandIn(paraphraser, keeps_bodies=False) as server,
        tempfile.TemporaryDirectory() as scratch,
    ):
        plain, reworded = Path(scratch, "plain"), Path(scratch, "reworded")
        synth.Generator(domain=domains).write(plain, n, workers=workers)
        options = {"model": "stand-in", "endpoint": server.url, "cache": scratch}
        click.echo(synth.verbalize(plain, reworded, **options)["rewording"])
        click.echo(f"verified: {synth.verify(reworded, workers=workers).ok}")
        for folder in (plain, reworded):
            for name, domain in synth.audit(folder).domains.items():
                probes = [probe for probe in domain.overall.probes.values() if probe.deciding]
                auc = max((probe.auc for probe in probes), key=lambda figure: figure.value)
                lift = max((probe.lift for probe in probes), key=lambda figure: figure.value)
                click.echo(
                    f"{folder.name} {name}: AUC {auc.value:.3f} ({auc.low:.3f}, {auc.high:.3f}), "
                    f"lift {lift.value:.1f} ({lift.low:.1f}, {lift.high:.1f}); "
                    f"leaks: {[leak.feature for leak in domain.overall.leaks]}"
                )


if __name__ == "__main__":
    main()
