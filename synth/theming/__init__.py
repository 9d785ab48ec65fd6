"""Themes written by a language model: asked for in pieces, checked, tried and saved."""

from synth.theming.run import write_themes

__all__ = ["write_themes"]
