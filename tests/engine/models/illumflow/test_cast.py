import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.ops import NUMPY
from engine.models.illumflow.cast import CAST_SIZE, NO_CAST, mend, untinted

quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)
seeds, pivots = st.integers(0, 9999), st.floats(0.01, 0.5)


@quick
@given(seed=seeds, pivot=pivots)
def test_no_cast_changes_nothing_even_outside_the_gamut(seed, pivot):
    colour = np.random.default_rng(seed).uniform(-0.2, 1.2, (3, 50))
    assert np.allclose(mend(NUMPY, colour, pivot, NO_CAST), colour)


@quick
@given(seed=seeds, pivot=pivots)
def test_an_untinted_cast_leaves_grey_grey(seed, pivot):
    cast, greys = np.random.default_rng(seed).normal(0, 0.5, CAST_SIZE), [np.linspace(0, 1, 50)] * 3
    assert np.ptp(mend(NUMPY, greys, pivot, untinted(cast)), axis=0).max() < 1e-9
