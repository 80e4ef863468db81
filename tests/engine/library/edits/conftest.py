import pytest

from engine.library.places import edits_folder


@pytest.fixture
def data_folder():
    return edits_folder().parent
