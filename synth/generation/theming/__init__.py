"""Themes written by a language model: asked for in pieces, checked, tried and saved."""

from synth.generation.theming.author import write_themes

__all__ = ["write_themes"]
