"""Phrasings, themes and word lists. Data only; `synth.domains.wording` loads it."""

from pathlib import Path

BUILT_IN = Path(__file__).parent
