from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.viewing.budget import BudgetCache

quick = settings(derandomize=True, deadline=None, max_examples=100)


@quick
@given(st.lists(st.integers(1, 80), min_size=1, max_size=12), st.data())
def test_a_cache_holds_to_its_budget_but_never_drops_what_is_most_wanted(weights, data):
    cache = BudgetCache(60)
    cache.held = {key: SimpleNamespace(nbytes=weight) for key, weight in enumerate(weights)}
    wanted = data.draw(st.lists(st.sampled_from(list(cache.held)), min_size=1, unique=True))
    cache.trim(wanted)
    assert wanted[0] in cache.held
    assert cache.nbytes <= 60 or list(cache.held) == wanted[:1]
