"""Fitting a head, on vectors that need no model."""

import numpy as np
import pytest

from synth.scoring.training.heads import Steps, fitted

ROWS = 2000


def head(states, lengths, sound, sources):
    return fitted(
        Steps(np.column_stack([states, lengths]).astype(np.float16), sound, sources, [], [])
    )


def test_a_style_that_only_tells_the_inputs_apart_gets_no_weight():
    rng = np.random.default_rng(0)
    sources = np.arange(ROWS) % 2
    sound = rng.random(ROWS) < np.where(sources, 0.9, 0.5)
    states = np.column_stack([sources, sound + rng.normal(size=ROWS)])
    (style, truth, _), _ = head(states, rng.normal(size=ROWS), sound, sources)
    assert abs(style) < truth / 10
    (style, truth, _), _ = head(states, rng.normal(size=ROWS), sound, 0 * sources)
    assert style > truth


@pytest.mark.parametrize("weight", [0, -1])
def test_length_counts_as_much_as_the_data_says_though_the_states_repeat_it(weight):
    rng = np.random.default_rng(0)
    sound = np.arange(ROWS) % 5 > 0
    lengths = weight * sound + rng.normal(size=ROWS)
    weights, _ = head(np.tile(lengths, (20, 1)).T, lengths, sound, np.zeros(ROWS, dtype=int))
    assert weights[-1] == pytest.approx(weight, abs=0.15)


def test_an_input_of_only_sound_steps_does_not_tip_the_balance():
    sources = np.arange(ROWS) % 2
    _, bias = head(np.ones(ROWS), np.ones(ROWS), np.arange(ROWS) % 4 > 0, sources)
    assert bias == pytest.approx(0, abs=1e-3)
