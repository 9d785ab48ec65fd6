"""The `--templates` folder that written themes go into. No file in it is ever replaced."""

import json
import re
import tempfile
from itertools import product
from pathlib import Path

import tomli_w

from synth.core.errors import InputError, Redraw, SynthError
from synth.core.files import write_atomically
from synth.core.seeding import digest
from synth.domains.wording.library import Library, Theme
from synth.generation.registry import DOMAINS
from synth.generation.theming.prompts import Prompts, has_prompt
from synth.generation.theming.trial import try_theme


class ThemeFolder:
    def __init__(self, root: Path, model: str) -> None:
        self._root = root
        self._model = model
        # Checked before any token is spent, as `generate` would check it afterwards.
        try:
            root.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=root).close()
        except OSError as error:
            raise InputError(f"{root}: cannot hold themes: {error.strerror}") from None
        in_use = any(path.suffix in (".toml", ".j2") for path in root.rglob("*"))
        library = Library(root if in_use else None, list(DOMAINS))
        self._known: dict[str, list[Theme]] = {name: [] for name in DOMAINS}
        for domain, reserved in product(filter(has_prompt, DOMAINS.values()), (False, True)):
            files = domain.template_files
            found = library.vocabularies(
                domain.name, files.theme, files.everyday, reserved=reserved
            )
            self._known[domain.name] += [vocabulary.theme for vocabulary in found.values()]
        self.added: list[Path] = []

    def add(self, prompts: Prompts, topic: str, theme: Theme) -> None:
        """Saves the theme, or raises `Redraw`."""
        fields = theme.model_dump(mode="json", exclude_defaults=True)
        # Named by its content, a theme cannot hide a built-in one, and a resumed run finds it.
        slug = "_".join(re.findall(r"[a-z0-9]+", re.sub(r"^(an?|the) |'", "", topic.lower())))
        name = f"{slug[:40] or 'theme'}_{digest(fields)[:8]}.toml"
        path = self._root / prompts.domain.name / "themes" / name
        if path in self.added:
            raise Redraw("repeats_a_theme")
        if not path.exists():
            known = self._known[prompts.domain.name]
            if any(_repeats(prompts, theme, other) for other in known):
                raise Redraw("repeats_a_theme")
            try_theme(prompts, theme)
            credit = f"# Written by {json.dumps(self._model)} on the topic {json.dumps(topic)}.\n"
            _write_whole(path, credit + tomli_w.dumps(fields))
            known.append(theme)
        self.added.append(path)


def _repeats(prompts: Prompts, theme: Theme, other: Theme) -> bool:
    listing = prompts.recipe.listing
    if listing is None:
        return set(theme.settings) <= set(other.settings)
    own, others = ({*map(listing.name, getattr(t, listing.field))} for t in (theme, other))
    return 2 * len(own & others) > len(own)


def _write_whole(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
    except OSError as error:
        raise SynthError(f"{path}: {error.strerror}") from None
