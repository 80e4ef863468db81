"""How close a new style comes, on the pairs that were set aside."""

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QWidget

from app.state.editing.learner import left_out_lines
from app.state.jobs.wording import one_line, photo_count, sentence
from app.state.session import Session
from app.window.dialogs import look_files
from app.window.dialogs.dialogs import Dialog, line_list, show_lines
from app.window.widgets.controls import ElidedLabel, Item, Label, button, described, holding, to_image
from engine.tools.learning.report import LearningError, Report

PICTURE = QSize(270, 180)
CAPTION, GAP = 24, 4
ROW = PICTURE.height() + CAPTION + 2 * GAP
COLUMNS = ("As shot", "In the style", "Your export")


class LearntDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, report: Report) -> None:
        super().__init__(parent, "Style learnt")
        self._display = session.view.now.display
        spare = f" {report.spare:,} more pairs were not needed." if report.spare else ""
        self.summary = Label(report.summary + spare, wrap=True)
        hint = "These pairs were not learnt from. ΔE2000 is a difference in colour: 1 can only just be seen."
        body: list[Item] = [Label(f"“{report.name}” is in the Style list", "heading"), self.summary]
        body += [Label(hint, "muted", wrap=True), grid := self._comparisons(report)]
        self.left_out = line_list("Left out", "The files that were not used, and why", [])
        if report.left_out:
            self.left_out.setPlainText("\n".join(left_out_lines(report.left_out)))
            self.left_out.setFixedHeight(min(len(report.left_out), 4) * self.fontMetrics().lineSpacing() + 12)
            body += [Label(f"Left out: {len(report.left_out):,}", "heading"), self.left_out]
        save = button(
            "Save its file…",
            "Save the style, to pass it on",
            lambda: look_files.save_style(self, session, report.name),
        )
        others = [save]
        if targets := session.editor.targets:
            text = "Apply to this photo" if len(targets) == 1 else f"Apply to {photo_count(len(targets))}"
            others.append(apply := button(text, "Use the new style", self.accept))
            apply.clicked.connect(lambda: session.styles.apply(report.name, targets))
        # It opens unasked, perhaps amid typing, so Enter only closes it.
        self.lay_out(*body, accept="Close", reject="", others=others).setFocus()
        width = self.minimumSizeHint().width()
        beyond = len(report.comparisons) * ROW - max(grid.sizeHint().height(), ROW)  # what Qt would scroll
        self.resize(width, min(self.heightForWidth(width) + beyond, parent.height() - 60))

    def _comparisons(self, report: Report) -> QScrollArea:
        grid = QGridLayout()
        grid.setSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        for number, pair in enumerate(report.comparisons):
            name = one_line(pair.original.name)
            pictures = pair.before, pair.styled, pair.finished
            figures = f"ΔE2000 {pair.distance_before:.1f}", f"ΔE2000 {pair.distance_after:.1f}", name
            for place, (title, pixels, figure) in enumerate(zip(COLUMNS, pictures, figures, strict=True)):
                caption = ElidedLabel(f"{title}  ·  {figure}", "muted")
                caption.setFixedSize(PICTURE.width(), CAPTION)
                caption.setAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
                grid.addWidget(self._picture(pixels, f"{name}, {title.lower()}"), 2 * number, place)
                grid.addWidget(caption, 2 * number + 1, place)
        grid.setColumnStretch(len(COLUMNS), 1)
        grid.setRowStretch(2 * len(report.comparisons), 1)
        scroller = described(QScrollArea(widgetResizable=True), "Pairs set aside", ", ".join(COLUMNS))
        scroller.setFrameShape(QFrame.Shape.NoFrame)
        scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroller.setMinimumSize(3 * (PICTURE.width() + GAP) + 10, ROW)
        scroller.setWidget(holding(grid))
        return scroller

    def _picture(self, pixels: np.ndarray, name: str) -> Label:
        label, ratio = Label(), self.devicePixelRatioF()
        keep, smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        image = to_image(self._display.from_srgb(pixels)).scaled(PICTURE * ratio, keep, smooth)
        image.setDevicePixelRatio(ratio)
        label.setPixmap(QPixmap.fromImage(image))
        label.setObjectName("stage")
        label.setAccessibleName(name)
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        label.setFixedSize(PICTURE)
        return label


def show_failure(parent: QWidget, error: LearningError) -> None:
    show_lines(parent, "No style was learnt", sentence(str(error)), left_out_lines(error.left_out))
