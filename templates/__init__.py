"""Phrasings, themes and word lists. Data only; `synth.wording` loads it."""
