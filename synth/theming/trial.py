"""A finished theme's last check: proved pairs are really made with it."""

from collections import Counter
from dataclasses import replace
from typing import Any

from synth.config import Config
from synth.errors import Redraw, SynthError
from synth.pipeline import Pipeline
from synth.registry import DOMAINS
from synth.seeding import digest
from synth.theming.prompts import Prompts
from synth.wording.library import Library, Theme, Vocabulary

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
