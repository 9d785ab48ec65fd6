"""The dataset card. Its header also tells `datasets` which files form which split."""

import json
import re
import shlex
from bisect import bisect
from contextlib import suppress
from difflib import SequenceMatcher

import yaml
from jinja2 import FileSystemLoader, StrictUndefined
from jinja2.sandbox import SandboxedEnvironment

from synth.core.publishing import LOCAL, TERMS
from synth.io.storage.manifest import Manifest
from synth.io.storage.shards import training_split
from synth.templates import BUILT_IN

CARD = "README.md"

_AUDIT = re.compile(r"\n<!-- audit -->.*?<!-- end of audit -->\n", re.DOTALL)
_HEADER = re.compile(r"\s*---\n(.*?\n)---", re.DOTALL)
_MARKUP = re.compile(r"[\\`*_<>\[\]#|&!~$]")
# The hub's names for the number of rows.
_SIZES = ("n<1K", "1K<n<10K", "10K<n<100K", "100K<n<1M", "1M<n<10M", "10M<n<100M", "100M<n<1B")
_SIZE_BOUNDS = [10**power for power in range(3, 9)]


def card_of(manifest: Manifest) -> str:
    options, splits = manifest.config, manifest.counts["split"]
    # JSON is YAML, and escaping backticks keeps a user's text inside the code block.
    lines = [f"{name}: {json.dumps(own)}".replace("`", r"\u0060") for name, own in options.items()]
    return rendered(
        "natural_card.md.jinja" if manifest.is_natural else "card.md.jinja",
        manifest=manifest,
        options=options,
        config="\n".join(lines),
        license=_license(manifest),
        command=_command(manifest),
        size=_SIZES[bisect(_SIZE_BOUNDS, manifest.rows)],
        example_split=training_split(splits) or max(splits, key=splits.__getitem__, default=""),
    )


def _license(manifest: Manifest) -> str:
    """Nothing is assumed of text that others, or a model, have written."""
    options = manifest.config
    default = options.get("source_license", "unknown") if "source" in options else "apache-2.0"
    return str(options.get("license") or ("unknown" if "model" in options else default))


def _command(manifest: Manifest) -> str:
    """What makes the rows again, in the dataset's folder."""
    options = {
        name: own for name, own in manifest.config.items() if name not in (*TERMS, "version")
    }
    if manifest.is_natural:
        source = options.pop("source")
        words = [
            "label",
            f"./{source}",
            "--n",
            manifest.solutions,
            "--shard-size",
            manifest.shard_size,
        ]
        splits = options.pop("splits", {})
        # The problems of a dataset of ours keep their splits.
        if "dataset" not in manifest.inputs and splits:
            options["split"] = ",".join(f"{name}={weight}" for name, weight in splits.items())
    else:
        words = ["generate", "--config", "manifest.json"]
        options = {name: own for name, own in options.items() if str(own).endswith(LOCAL)}
    for name, own in options.items():
        value = f"PATH/TO/{own.removesuffix(LOCAL)}" if str(own).endswith(LOCAL) else own
        words += [f"--{name.replace('_', '-')}", *[value] * (value is not True)]
    # One line, so that no name can end the block of code that it stands in.
    return " ".join(shlex.join(map(str, ["synth", *words, "--out", "rebuilt"])).splitlines())


def _as_code(text: str, language: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}{language}\n{text}\n{fence}"


def brought_up_to_date(card: str, old: str, new: str) -> str:
    """`card` was written as `old`. It takes the changes that give `new`, and keeps its edits."""
    before, after, own = (text.split("\n") for text in (old, new, without_audit(card)))
    blocks = SequenceMatcher(None, before, own, autojunk=False).get_matching_blocks()
    places = {start + k: place + k for start, place, size in blocks for k in range(size)}
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    merged = [[line] for line in own]
    for kind, start, stop, *span in changes:
        lines = after[slice(*span)]
        unedited = [places[line] for line in range(start, stop) if line in places]
        if kind != "equal" and unedited:
            for place in unedited:
                merged[place] = lines if place == unedited[0] else []
        # A run that was killed at its very end has added them already.
        elif kind == "insert" and start - 1 in places and not {*lines} <= {*own}:
            merged[places[start - 1]] += lines
    return _with_splits_of(new, "\n".join(line for lines in merged for line in lines))


def _with_splits_of(new: str, card: str) -> str:
    """An editor may have laid out the header anew, and a split that it lacks would not load."""
    if (header := _HEADER.match(card)) and (ours := _HEADER.match(new)):
        with suppress(yaml.YAMLError, KeyError, TypeError):
            metadata = yaml.safe_load(header[1])
            files = metadata["configs"][0]["data_files"]
            named = {own["split"] for own in files}
            wanted = yaml.safe_load(ours[1])["configs"][0]["data_files"]
            if lacking := [own for own in wanted if own["split"] not in named]:
                files += lacking
                text = yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)
                return card[: header.start(1)] + text + card[header.end(1) :]
    return card


def without_audit(card: str) -> str:
    return _AUDIT.sub("", card)


def rendered(name: str, **values: object) -> str:
    environment = SandboxedEnvironment(
        loader=FileSystemLoader(BUILT_IN),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["as_text"] = lambda text: _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    environment.filters["as_code"] = _as_code
    return environment.get_template(name).render(values)
