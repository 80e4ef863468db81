"""A background task's progress and Cancel, in the bottom line."""

from PySide6.QtWidgets import QProgressBar, QWidget

from app.state.jobs.tasks import Task
from app.window.widgets.controls import ElidedLabel, button, described, row


class TaskBar(QWidget):
    def __init__(self, task: Task) -> None:
        super().__init__()
        self._task = task
        name = f"{task.name.capitalize()} progress"
        self.bar = described(QProgressBar(textVisible=False), name, f"How much of the {task.name} is done")
        self.bar.setFixedWidth(120)
        self.note = ElidedLabel()
        self.cancel = button("Cancel", f"Stop {task.name}", task.cancel, "link")
        self.cancel.setAccessibleName(f"Cancel {task.name}")
        self.setLayout(row(self.bar, self.note, self.cancel, spacing=8))
        self.hide()
        task.changed.connect(self._refresh)

    def _refresh(self) -> None:
        task = self._task
        self.setVisible(task.running)
        self.bar.setValue(round(100 * task.share))
        self.note.setText("Stopping…" if task.cancelled else task.note)
