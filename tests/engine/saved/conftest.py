import pytest

from engine.saved import places


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(places, "user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"
