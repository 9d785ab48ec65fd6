"""Writes docs/gallery.md: one short pair for each error type. A test checks that it is current."""

import re
from pathlib import Path

import synth
from synth.datasets.reporting.pairs import compared
from synth.generation.registry import DOMAINS

PAGE = Path(__file__).parent.parent / "docs/gallery.md"
OPENING = """# Every error type

The shortest of ten pairs of each type, up to its wrong step.
`python scripts/gallery.py` writes this page.
"""


def escaped(text):
    return re.sub(r"([\\*_|<$\[])", r"\\\1", " ".join(text.split()))


def marked(runs):
    def bold(text):
        return re.sub(r"\S(.*\S)?", lambda found: f"<b>{escaped(found[0])}</b>", text)

    def plain(text):
        return re.sub(r"\S(.*\S)?", lambda found: escaped(found[0]), text)

    return "".join((bold if changed else plain)(text) for text, changed in runs)


def length_shown(pair):
    error, steps = pair.corrupted.first_error, pair.corrupted.completions
    return len("".join([pair.correct.prompt, pair.correct.completions[error], *steps[: error + 1]]))


def example(domain, error_type):
    options = {"domain": domain, "error_type": error_type, "voice": "plain", "distractors": "0:1"}
    pair = min(synth.Generator(**options, steps="2:3")[:10], key=length_shown)
    error, steps = pair.corrupted.first_error, pair.correct.completions
    sound, wrong = compared(steps[error], pair.corrupted.completions[error])
    lines = [f"> {escaped(pair.correct.prompt)}", ""]
    lines += [f"- {escaped(step)}" for step in steps[:error]]
    return "\n".join([*lines, f"- Sound: {marked(sound)}", f"- Wrong: {marked(wrong)}"])


def gallery():
    parts = [OPENING]
    for domain, entry in synth.catalog()["domains"].items():
        if domain not in DOMAINS:  # An episode is too long to show for each error type.
            continue
        parts.append(f"## `{domain}`\n")
        for name in entry["error_types"]:
            what = escaped(entry["descriptions"][name])
            parts.append(f"### `{name}`: {what}\n\n{example(domain, name)}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(gallery(), encoding="utf-8")
