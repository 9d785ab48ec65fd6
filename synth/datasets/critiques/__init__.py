"""Critiques written from what a row proves, with no teacher model."""
