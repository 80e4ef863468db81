import pytest

from engine.developer import Developer


@pytest.fixture(scope="session")
def developer():
    return Developer("cpu")
