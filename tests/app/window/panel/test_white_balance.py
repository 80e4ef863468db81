import pytest

from engine.adjust.edit import Edit
from engine.adjust.kelvin import LIGHTS
from tests.app.window.driver import scene, write_photo
from tests.support.dng import write_picture_as_dng


@pytest.fixture
def balance(user, tmp_path):
    write_picture_as_dng(tmp_path / "shoot" / "a.dng", scene())
    write_photo(tmp_path / "shoot" / "b.jpg")
    user.drop(tmp_path / "shoot")
    user.press("Home")
    user.rest()
    return user.window.panel.balance


def offered(balance):
    return [balance.choice.itemText(index) for index in range(balance.choice.count())]


def test_presets_set_only_warmth_and_tint_and_other_photos_have_two(user, balance):
    assert offered(balance) == ["As shot", "Auto", *LIGHTS] and balance.choice.currentText() == "Auto"
    for name, light in LIGHTS.items():
        user.pick(balance.choice, name)
        assert user.edit.changed().keys() == {"warmth", "tint"}
        assert balance.kelvin.text() == f"{light.kelvin} K"
    user.pick(balance.choice, "Auto")
    assert user.edit == Edit()
    user.press("Right")
    user.rest()
    assert offered(balance) == ["As shot", "Auto"] and not balance.kelvin.isVisible()
    user.pick(balance.choice, "As shot")
    assert user.edit == Edit(warmth=0.0, tint=0.0)


def test_kelvin_follows_warmth_and_can_be_typed(user, balance):
    user.pick(balance.choice, "As shot")
    as_shot = int(balance.kelvin.text()[:-2])
    user.slide(user.window.panel.rows["warmth"].slider, 30)
    assert int(balance.kelvin.text()[:-2]) > as_shot + 1000 and balance.choice.currentText() == "Custom"
    for text, shown in (("3200", 3200), ("nan", 3200), ("1e9", 25_000), ("4800 K", 4800)):
        balance.kelvin.setFocus()
        user.type(text)
        user.press("Return")
        assert balance.kelvin.text() == f"{shown} K"
    for text in ("0", "-5", "auto"):
        balance.kelvin.setFocus()
        user.type(text)
        user.press("Return")
        assert text == "auto" or int(balance.kelvin.text()[:-2]) < 2400
    assert user.edit == Edit()
