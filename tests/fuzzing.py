"""Hypothesis's settings: seeded, and with none of the checks that read the clock."""

from hypothesis import HealthCheck, settings

quick = settings(
    max_examples=150, derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
