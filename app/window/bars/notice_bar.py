"""Shows the current notice over the top of the photo, without moving it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame

from app.state.editing.notices import Notice, Notices
from app.window.widgets import theme
from app.window.widgets.controls import Label, button
from app.window.widgets.layouts import clear, row

ANSWER_TIPS = {
    "Save mine": "Save the edit on screen. A saved edit that cannot be read is kept under another name.",
    "Apply anyway": "It is the same photo: give it the saved edit",
    "Apply all anyway": "Do that for every open photo whose file has changed since its edit was saved",
    "Start afresh": "It is another photo: keep the saved edit under another name",
    "Discard mine": "Go back to what is saved",
    "Try now": "Try to save again",
    "Add its file…": "Choose the file of this style or LUT",
    "Dismiss": "Hide this notice",
}


class NoticeBar(QFrame):
    def __init__(self, notices: Notices) -> None:
        super().__init__()
        self.setObjectName("notice")
        self.setAccessibleName("Notice")
        self._notices = notices
        self._shown: Notice | None = None
        self.text, sign, self._answers = Label(wrap=True), Label(), row()
        sign.setPixmap(theme.icon("clipping", theme.ACCENT).pixmap(20))
        message = row(sign, self.text, spacing=10)
        message.setStretchFactor(self.text, 1)
        self._layout = row(message, self._answers, spacing=10, margins=(12, 8, 8, 8))
        self._layout.setStretch(0, 1)
        self._layout.setAlignment(self._answers, Qt.AlignmentFlag.AlignRight)
        self.setLayout(self._layout)
        self.hide()
        notices.changed.connect(self._refresh)

    def _refresh(self) -> None:
        if (notice := self._notices.current) == self._shown:
            return
        self._shown = notice
        clear(self._answers)
        if notice:
            self.text.setText(notice.text)
            # Several buttons beside the text would leave it no room in a narrow window.
            way = QBoxLayout.Direction
            self._layout.setDirection(way.TopToBottom if len(notice.answers) > 2 else way.LeftToRight)
            for text, answer in notice.answers.items():
                self._answers.addWidget(button(text, ANSWER_TIPS[text], answer))
        self.setVisible(bool(notice))
