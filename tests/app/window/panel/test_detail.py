import numpy as np


def test_detail_and_effects_are_live_and_an_export_can_be_sharpened(user, shoot):
    user.drop(shoot)
    user.rest()
    viewer = user.session.viewer
    for name in ("clarity", "sharpen", "vignette", "grain"):
        before = viewer.pictures["edited"].pixels
        user.session.editor.adjust(name, {name: 1.0})
        user.until(lambda: viewer.settled)
        assert not np.array_equal(viewer.pictures["edited"].pixels, before)
    user.press("Ctrl+E")
    form = user.dialog().form
    form.sharpen_for.choose("print")
    assert form.options().sharpen_for == "print"
