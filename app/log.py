"""A small log of warnings and unexpected errors, for the window and the commands."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from types import TracebackType

from platformdirs import user_log_path

MOST_BYTES = 256_000  # in each of two files


def log_path() -> Path:
    return user_log_path("flowlight", appauthor=False) / "flowlight.log"


def log_error(error: BaseException | None) -> None:
    logging.getLogger(__name__).error("An unexpected error", exc_info=error)


class _Handler(logging.Handler):
    """Holds the file only while it writes, so that a window and a command can both rotate it."""

    def emit(self, record: logging.LogRecord) -> None:
        from logging.handlers import RotatingFileHandler

        if not record.exc_info and logging.lastResort:  # a warning is for the terminal too
            logging.lastResort.handle(record)
        with suppress(Exception):  # a log that cannot be written stops nothing
            (path := log_path()).parent.mkdir(parents=True, exist_ok=True)
            file = RotatingFileHandler(path, "a", MOST_BYTES, 1, "utf-8", errors="backslashreplace")
            layout = f"%(asctime)s Flowlight {version('flowlight')} %(levelname)s: %(message)s"
            file.setFormatter(logging.Formatter(layout))
            with closing(file):
                file.handle(record)


@contextmanager
def logging_to_file() -> Iterator[None]:
    """An error that nothing catches is logged, and then reported as usual."""
    handler, loggers = _Handler(), [logging.getLogger(name) for name in ("app", "engine")]
    main_hook, thread_hook = sys.excepthook, threading.excepthook

    def in_qt_slot(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log_error(error)
        main_hook(kind, error, trace)

    def on_thread(failure: threading.ExceptHookArgs) -> None:
        log_error(failure.exc_value)
        thread_hook(failure)

    logging.raiseExceptions = False  # or a full disk would print a traceback for each record
    sys.excepthook, threading.excepthook = in_qt_slot, on_thread
    for logger in loggers:
        logger.addHandler(handler)
    try:
        yield
    except Exception as error:
        log_error(error)
        raise
    finally:
        sys.excepthook, threading.excepthook = main_hook, thread_hook
        for logger in loggers:
            logger.removeHandler(handler)
