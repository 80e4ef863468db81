"""Qt's event loop, as the state sees it."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot


class QtLoop(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        self._posted.emit(call)

    def later(self, seconds: float, call: Callable[[], object]) -> None:
        QTimer.singleShot(round(seconds * 1000), self, call)

    @Slot(object)
    def _call(self, call: Callable[[], object]) -> None:
        call()
