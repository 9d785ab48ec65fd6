"""Scorers: whatever gives each step of a solution a score, higher for a sound one."""
