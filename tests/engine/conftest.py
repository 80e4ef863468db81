import pytest

from engine.develop.developer import Developer
from tests.support.processors import torch_developer


@pytest.fixture(scope="session")
def developer():
    return Developer("cpu")


@pytest.fixture(scope="session")
def in_torch():
    return torch_developer()
