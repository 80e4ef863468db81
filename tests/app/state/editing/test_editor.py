import subprocess
import sys
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.editing.editor import USUAL_GROUPS, Editor
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import FILTERS, Shoot
from app.state.viewing.view import View
from engine.adjust.edit import Edit
from engine.files.metadata.facts import Facts
from engine.files.scan import Source
from engine.library.edits.opening import Details
from engine.models.meter.reading import Reading
from tests.support.shared import ROOT

MOVES = (
    lambda shoot, editor, n: shoot.step(n - 2),
    lambda shoot, editor, n: shoot.extend(1 if n % 2 else -1),
    lambda shoot, editor, n: shoot.select(shoot.shown),
    lambda shoot, editor, n: shoot.set_filter(list(FILTERS)[n * 9 // 5]),
    lambda shoot, editor, n: editor.rate(n - 1),
    lambda shoot, editor, n: editor.adjust("Tint", {"tint": n / 5}, gesture=n % 2 or None),
    lambda shoot, editor, n: editor.nudge_t(n / 5),
    lambda shoot, editor, n: editor.rotate(n),
    lambda shoot, editor, n: editor.copy(USUAL_GROUPS),
    lambda shoot, editor, n: editor.paste(),
    lambda shoot, editor, n: editor.reset(),
    lambda shoot, editor, n: editor.undo(),
    lambda shoot, editor, n: editor.redo(),
)


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(st.tuples(st.sampled_from(MOVES), st.integers(0, 5)), min_size=8, max_size=30))
def test_any_sitting_keeps_the_shoot_sound_and_can_be_undone_and_redone(moves):
    shoot, entries = Shoot(), [Entry(Source(Path(f"{n}.jpg")), reading=Reading(t=0.3)) for n in range(4)]
    for number, entry in enumerate(entries):
        entry.take_details(Details(None, Facts(rating=number), opening=Edit(warmth=number / 10)))
    opening, editor = [entry.edit for entry in entries], Editor(shoot, View())
    shoot.replace(entries)
    for move, number in moves:
        move(shoot, editor, number)
        assert shoot.selected <= set(shoot.shown)
        assert shoot.current in shoot.selected or not (shoot.shown or shoot.current)
    last, steps = [entry.edit for entry in entries], len(editor.history.past)
    for _ in range(steps):
        editor.undo()
    assert [entry.edit for entry in entries] == opening
    for _ in range(steps):
        editor.redo()
    assert [entry.edit for entry in entries] == last


def test_the_state_loads_without_qt_torch_or_the_decoders():
    code = "import sys, app.state.session; print(*{'PySide6', 'torch', 'pyvips', 'cv2'} & {*sys.modules})"
    root = ROOT
    assert subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).strip() == ""


def unread_shoot():
    shoot = Shoot()
    editor = Editor(shoot, View())
    shoot.replace([Entry(Source(Path(name))) for name in ("a.jpg", "b.jpg")])
    return shoot, editor


def test_a_reset_before_the_saved_edit_is_read_keeps_its_rating():
    shoot, editor = unread_shoot()
    editor.reset()
    shoot.current.take_details(Details(None, Facts(), opening=Edit(warmth=0.5, rating=4)))
    assert shoot.current.edit == Edit(rating=4)


def test_a_key_pressed_on_a_photo_that_is_not_ready_never_reaches_the_next():
    shoot, editor = unread_shoot()
    editor.nudge_t(0.5)
    shoot.step(1)
    editor.nudge_t(0.1)
    shoot.current.take_details(Details(None, Facts()))
    shoot.current.reading = Reading()
    shoot.touch([shoot.current])
    assert [entry.edit.t for entry in shoot.entries] == [None, 0.1]


def test_a_name_cannot_break_the_line_or_reverse_itself():
    assert Entry(Source(Path("a\n\u202e\udcff é日.jpg"))).name == "a\ufffd\ufffd\ufffd é日.jpg"
