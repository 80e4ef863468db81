import os
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.state.opening import listing
from app.state.shoot import reading
from engine.adjust.edit import NEUTRAL, Edit
from engine.files.metadata.facts import read_facts
from tests.app.window.driver import LEFT, PLAIN, pixels_of, write_photo
from tests.support.edits import saved_edit

FOUR_STARS = b"""<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmp:Rating="4"/></rdf:RDF></x:xmpmeta>"""


def test_photos_are_in_capture_order_with_their_ratings_and_can_be_filtered(user, shoot):
    write_photo(shoot / "z.jpg", seed=9, taken="2024:05:01 09:00:00", xmp=FOUR_STARS)
    user.drop(shoot)
    assert user.names == ["z.jpg", "0.jpg", "1.jpg", "2.jpg", "3.jpg", "4.jpg"]
    user.press("End 3 Left 5")
    user.window.toolbar.filter.setFocus()
    user.press("Down Down Down Down")
    assert user.names == ["z.jpg", "3.jpg", "4.jpg"]
    user.press("X")
    assert (user.names, user.shoot.current.name) == (["z.jpg", "4.jpg"], "4.jpg")
    user.press("Ctrl+Z")
    assert (user.names, user.shoot.current.name) == (["z.jpg", "3.jpg", "4.jpg"], "3.jpg")


@pytest.mark.parametrize(("count", "one_by_one"), [(1, False), (1, True), (listing.MANY_PAIRS, False)])
def test_a_raw_and_its_jpeg_show_as_one(user, tmp_path, monkeypatch, count, one_by_one):
    for number in range(count + 1):
        # The last two share only their name. Files are told apart by content, so a JPEG can play the RAW.
        for suffix, hour in (("NEF", 10), ("JPG", 10 if number < count else 11)):
            write_photo(
                tmp_path / "pairs" / f"{number}.{suffix}",
                taken=f"2024:05:01 {hour}:{number:02}:00",
                format="JPEG",
            )
    checked, scan = threading.Event(), listing.scan
    monkeypatch.setattr(listing, "scan", lambda paths: checked.wait() and scan(paths))
    user.drop(*(sorted((tmp_path / "pairs").iterdir()) if one_by_one else [tmp_path / "pairs"]), wait=False)
    if count > 1:
        user.until(lambda: len(user.names) == count + 1)  # before any pair has been checked
        user.press("5")
    checked.set()
    user.rest()
    assert user.names == [*(f"{number}.NEF + JPG" for number in range(count)), f"{count}.NEF", f"{count}.JPG"]
    assert user.shoot.shown[0].rating == (5 if count > 1 else 0)


def test_a_pair_takes_the_rating_that_its_jpeg_was_given_alone(user, tmp_path):
    raw, jpeg = (
        write_photo(tmp_path / "pair" / name, taken="2024:05:01 10:00:00", format="JPEG")
        for name in ("a.NEF", "a.JPG")
    )
    user.drop(jpeg)
    user.press("3")
    user.saved()
    user.drop(raw.parent)
    user.export(tmp_path / "out")
    assert user.shoot.current.rating == read_facts(tmp_path / "out" / "a.jpg").rating == 3


def test_the_grid_selects_with_the_pointer_and_rates_the_selection(user, shoot):
    user.drop(shoot)
    user.press("G")
    user.rest()
    grid = user.window.grid
    for row, modifiers in (
        (1, PLAIN),
        (3, Qt.KeyboardModifier.ShiftModifier),
        (2, Qt.KeyboardModifier.ControlModifier),
    ):
        user.click(grid.viewport(), grid.visualRect(grid.model().index(row)).center(), modifiers)
    user.press("2")
    assert [entry.rating for entry in user.shoot.shown] == [0, 2, 0, 2, 0]
    assert all(user.session.thumbnails.of(entry) for entry in user.shoot.shown)
    user.press("E 4")
    assert user.window.canvas.isVisible()
    assert sorted(entry.rating for entry in user.shoot.shown) == [0, 0, 0, 2, 4]


def test_a_right_click_offers_the_commands_for_that_photo(user, shoot):
    user.drop(shoot)
    user.press("Ctrl+A")
    strip = user.window.filmstrip
    at = strip.viewport().mapTo(user.window, strip.visualRect(strip.model().index(2)).center())
    QTest.mouseClick(user.window.windowHandle(), Qt.MouseButton.RightButton, PLAIN, at)
    user.until(QApplication.activePopupWidget)
    menu = QApplication.activePopupWidget()
    user.click(menu, menu.actionGeometry(user.window.commands["reject"]).center())
    assert [entry.name for entry in user.shoot.shown if entry.rejected] == ["2.jpg"]


def test_neighbours_are_read_ahead(user, shoot):
    user.drop(shoot)
    user.press("Right")
    assert user.session.viewer.pictures  # with no turn of the event loop


def test_racing_through_200_photos_never_mixes_them_up(user, tmp_path):
    """Each photo's number is written across it in black and white bars, which any edit leaves legible."""
    for number in range(200):
        bars = np.array([0, 1, *((number >> bit) & 1 for bit in range(8))], np.uint8) * 150 + 20
        write_photo(tmp_path / "race" / f"{number}.jpg", np.tile(bars.repeat(16)[:, None], (96, 1, 3)))
    user.drop(tmp_path / "race")
    developments, thumbnails = user.session.developments.cache, user.session.thumbnails.cache
    developments.budget, thumbnails.budget = 6 * user.session.developments.current.nbytes, 30 * 160 * 96 * 3
    slider, canvas, dragged_to, seen = user.window.panel.exposure.slider, user.window.canvas, {}, set()

    def check():
        line = pixels_of(canvas, QRect(0, canvas.height() // 2 - 20, canvas.width(), 1))[0, 1:-1, 1].astype(
            int
        )
        lit = np.flatnonzero(line > line[0] + 25)
        if lit.size:
            # The second bar is always white, and the picture is centred.
            bar = (line.size / 2 - lit[0]) / 4
            bits = [line[round(lit[0] + (bit + 1.5) * bar)] > line.max() * 0.7 for bit in range(8)]
            number = sum(int(on) << bit for bit, on in enumerate(bits))
            assert user.window.toolbar.name.text() == f"{number}.jpg"
            seen.add(number)
        assert user.edit.t == dragged_to.get(user.shoot.current.name)
        assert developments.nbytes <= 1.5 * developments.budget and thumbnails.nbytes <= thumbnails.budget

    for number in range(200):
        if number % 10 == 0:
            QTest.mouseRelease(slider, LEFT)
            QTest.mousePress(slider, LEFT, PLAIN, user.spot(slider, -30))
        QTest.mouseMove(slider, user.spot(slider, number % 50 - 10))
        if number % 10 == 0:
            dragged_to[f"{number}.jpg"] = slider.value() / 100
        if number % 13 == 0:
            user.until(lambda: user.session.viewer.pictures)
        check()
        user.press("Right")
        check()
        QApplication.processEvents()
    QTest.mouseRelease(slider, LEFT)
    user.saved()
    assert len(seen) > 15 and len(developments.held) < 20 and developments.nbytes <= developments.budget
    saved = {entry.name: edit.t for entry in user.shoot.shown if (edit := saved_edit(entry.path))}
    assert saved == dragged_to


def test_5000_photos_are_usable_before_the_rest_are_read(user, tmp_path, monkeypatch):
    first = write_photo(tmp_path / "many" / "0.jpg")
    for number in range(1, 5000):
        first.with_stem(str(number)).hardlink_to(first)
    go_on, read_details = threading.Event(), reading.read_details

    def slow_in_the_middle(source):
        if 100 < int(source.path.stem) < 4900:
            go_on.wait()
        return read_details(source)

    monkeypatch.setattr(reading, "read_details", slow_in_the_middle)
    try:
        user.drop(first.parent, wait=False)
        user.until(lambda: len(user.names) == 5000)
        user.press("End 5")
        assert user.screen().std() > 5
        user.until(lambda: saved_edit(first.with_stem("4999")) == Edit(rating=5))
        assert len(user.session.thumbnails.cache.held) < 50
    finally:
        user.session.workers.stop()
        go_on.set()


def test_a_bad_or_vanished_file_shows_a_message_in_its_place(user, shoot):
    (shoot / "9.jpg").write_bytes(b"not a photo")
    user.drop(shoot)
    assert "not a JPEG" in user.shoot.shown[-1].failure
    (shoot / "4.jpg").rename(shoot / "4.away")
    user.press("End Left")
    user.rest()
    assert user.shoot.current.failure == "the file is no longer there"
    shown = pixels_of(user.window.canvas).astype(int)
    assert shown.max() > 150 and np.ptp(shown.mean((0, 1))) < 1  # words, and no photo
    (shoot / "4.away").rename(shoot / "4.jpg")
    user.press("Left Right")
    assert user.screen().std() > 5


def test_a_photo_that_was_replaced_is_not_shown_with_the_old_edit(user, shoot):
    user.session.preferences.set(watch_folders=False)  # or the new picture would take its place
    user.drop(shoot)
    write_photo(shoot / "4.jpg", seed=99)
    user.press("End")
    user.rest()
    assert "has changed" in user.shoot.current.failure


def test_a_drive_that_hangs_holds_up_nothing_else(user, shoot, tmp_path, monkeypatch):
    back, read_pixels = threading.Event(), reading.read_pixels

    def hang(source, *rest):
        if source.path.parent == shoot:
            back.wait()
        return read_pixels(source, *rest)

    monkeypatch.setattr(reading, "read_pixels", hang)
    try:
        user.drop(shoot, wait=False)
        user.until(lambda: user.session.loader.developer and user.names and user.shoot.shown[-1].details)
        user.press("Right Right G E")
        assert user.shoot.current.name == "2.jpg"
        user.drop(write_photo(tmp_path / "elsewhere.jpg"), wait=False)
        user.until(lambda: user.names == ["elsewhere.jpg"])
        assert user.screen().std() > 5
    finally:
        back.set()


def test_the_interface_thread_never_touches_the_photos_drive(user, shoot, tmp_path, monkeypatch):
    touched, watching = [], [True]

    def watch(_event, arguments):
        if watching and threading.current_thread() is threading.main_thread():
            touched.extend(
                a for a in arguments if isinstance(a, str | os.PathLike) and str(tmp_path) in str(a)
            )

    def watched(call):
        return lambda path, **options: watch("stat", [path]) or call(path, **options)

    sys.addaudithook(watch)
    for name in ("stat", "lstat"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    try:
        user.drop(shoot)
        user.press("Right + 3 G I E")
        user.export(shoot / "out", "folder")
        user.saved()
    finally:
        watching.clear()
    assert touched == [] and len(list((shoot / "out").iterdir())) == 5


def test_a_drop_without_photos_says_so(user, tmp_path):
    (tmp_path / "empty").mkdir()
    user.drop(tmp_path / "empty")
    assert (
        user.window.notice.isVisible() and user.window.notice.text.text() == "There are no photos in empty."
    )


def test_an_export_opens_as_it_is(user, shoot, tmp_path):
    user.drop(shoot)
    user.export(tmp_path / "card" / "DCIM")
    user.drop(tmp_path / "card")
    user.press("3")
    user.saved()
    user.press("F5")
    user.rest()
    assert user.shoot.current.look == NEUTRAL and user.edit.rating == 3 and not user.shoot.current.edited
