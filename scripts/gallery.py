"""Writes docs/gallery.md: short pairs that show the error types. A test keeps it current."""

import re
from pathlib import Path

import synth
from synth.datasets.reporting.pairs import compared
from synth.domains.wording.manners import with_dollars
from synth.generation.registry import DOMAINS

PAGE = Path(__file__).parent.parent / "docs/gallery.md"
OPENING = """# A gallery of errors

The shortest of ten pairs of each type, up to its wrong step, in the voice `plain`.
[Competition mathematics](competition.md) has too many types to show, so each of its domains has
three; `synth preview --error-type NAME` shows any other.
`python scripts/gallery.py` writes this page.
"""
CONTEST_TYPES = {
    "number_theory": ("higher_powers_missed", "fermat_for_composite", "product_for_lcm"),
    "counting": ("order_ignored", "replacement_misread", "overlap_by_product"),
    "geometry": ("hypotenuse_mistaken", "ratio_not_squared", "central_for_inscribed"),
    "functions": ("false_root_kept", "vieta_sign_wrong", "endpoint_dropped"),
    "precalculus": ("quadrant_mistaken", "i_squared_positive", "product_miscalculated"),
}


def escaped(text):
    return re.sub(r"([\\*_|<$\[])", r"\\\1", " ".join(text.split()))


def marked(runs):
    def bold(text):
        return re.sub(r"\S(.*\S)?", lambda found: f"<b>{escaped(found[0])}</b>", text)

    def plain(text):
        return re.sub(r"\S(.*\S)?", lambda found: escaped(found[0]), text)

    return "".join((bold if changed else plain)(text) for text, changed in runs)


def with_maths(text):
    """LaTeX is left for the page's reader to set, which it does between dollar signs."""
    return with_dollars(" ".join(text.split()))


def length_shown(pair):
    error, steps = pair.corrupted.first_error, pair.corrupted.completions
    return len("".join([pair.correct.prompt, pair.correct.completions[error], *steps[: error + 1]]))


def short_pairs(**options):
    try:
        return synth.Generator(**options, steps="2:3")[:10]
    except synth.InputError:  # Some errors need a longer chain.
        return synth.Generator(**options)[:10]


def example(domain, error_type):
    pairs = short_pairs(domain=domain, error_type=error_type, voice="plain", distractors="0:1")
    pair = min(pairs, key=length_shown)
    error, steps = pair.corrupted.first_error, pair.correct.completions
    twins = steps[error], pair.corrupted.completions[error]
    shown = with_maths if domain in CONTEST_TYPES else escaped
    sound, wrong = map(shown, twins) if domain in CONTEST_TYPES else map(marked, compared(*twins))
    lines = [f"> {shown(pair.correct.prompt)}", "", *[f"- {shown(own)}" for own in steps[:error]]]
    return "\n".join([*lines, f"- Sound: {sound}", f"- Wrong: {wrong}"])


def gallery():
    parts = [OPENING]
    for domain, entry in synth.catalog()["domains"].items():
        if domain not in DOMAINS:  # An episode is too long to show for each error type.
            continue
        parts.append(f"## `{domain}`\n")
        for name in CONTEST_TYPES.get(domain, entry["error_types"]):
            what = escaped(entry["descriptions"][name])
            parts.append(f"### `{name}`: {what}\n\n{example(domain, name)}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(gallery(), encoding="utf-8")
