"""Does holding out an error type open a leak?

python benchmarks/held_out.py [--pairs N] [--also TYPE] [DOMAIN ...]

An audit for each of the types would take hours. So it audits each domain once, works out from the
types' own figures whose removal would raise the AUC most, and audits new data without that type.
A small p would mean that the other types have not kept their proportions.
"""

import argparse
from collections import Counter

from scipy.stats import chi2_contingency

import synth
from synth.generation.registry import DOMAINS


def audited(domain, size, **options):
    pairs = synth.Generator(domain=domain, seed=23, **options)[:size]
    report = synth.audit(pairs).domains[domain]
    return report, Counter(pair.corrupted.error_type for pair in pairs)


def expected_without(name, report, counts):
    """An AUC is a mean over the corrupted chains, so one type's part can be taken out of it."""
    share, own = counts[name] / counts.total(), report.error_types[name].probes
    # A rare type has no figures of its own, and next to no bearing.
    found = (
        (whole.auc.value - share * own[probe].auc.value) / (1 - share)
        for probe, whole in report.overall.probes.items()
        if whole.deciding and probe in own and own[probe].auc
    )
    return max(found, default=report.overall.best("auc").value)


def figures(report):
    auc, lift = (report.overall.best(name) for name in ("auc", "lift"))
    return f"{auc.value:.3f} ({auc.low:.3f}-{auc.high:.3f}) | {lift.value:.1f}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("domains", nargs="*", default=[*DOMAINS])
    parser.add_argument("--pairs", type=int, default=1500)
    parser.add_argument("--also", action="append", default=[], help="Audit without this type too.")
    asked = parser.parse_args()
    print("| Domain | AUC | Lift | Highest expected AUC | Held out | AUC | Lift | p |", flush=True)
    for domain in asked.domains:
        report, counts = audited(domain, asked.pairs)
        expected = {name: expected_without(name, report, counts) for name in report.error_types}
        worst = max(expected, key=expected.get)
        for name in dict.fromkeys([worst, *(own for own in asked.also if own in counts)]):
            without, left = audited(domain, asked.pairs, exclude_error_type=name)
            assert name not in left
            before = f"{figures(report)} | {expected[worst]:.3f}"
            others = [[own[other] for other in {*counts, *left} - {name}] for own in (counts, left)]
            after = f"{figures(without)} | {chi2_contingency(others).pvalue:.2f}"
            print(f"| `{domain}` | {before} | `{name}` | {after} |", flush=True)


if __name__ == "__main__":
    main()
