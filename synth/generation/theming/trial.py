"""A finished theme's last check: proved pairs are really made with it."""

from collections import Counter
from dataclasses import replace
from typing import Any

from synth.core.config import Config
from synth.core.errors import Redraw, SynthError
from synth.core.seeding import digest
from synth.domains.wording.library import Library, Theme, Vocabulary
from synth.generation.pipeline import Pipeline
from synth.generation.registry import DOMAINS
from synth.generation.theming.prompts import Prompts

TRIAL_PAIRS = 20


class _OneTheme(Library):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__(None, list(DOMAINS))
        self._vocabulary = vocabulary

    def vocabularies(self, *_: Any, **__: Any) -> dict[str, Vocabulary]:
        return {"trial": self._vocabulary}


def try_theme(prompts: Prompts, theme: Theme) -> None:
    library = _OneTheme(replace(prompts.vocabulary, theme=theme))
    pipeline = Pipeline(prompts.domain, Config(), library)
    try:
        for index in range(TRIAL_PAIRS):
            pipeline.pair(digest("trial", index), Counter())
    except (SynthError, ArithmeticError, LookupError, ValueError) as error:
        raise Redraw("makes_no_pairs", str(error)) from None
