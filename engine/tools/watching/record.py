"""The record of what has been exported to one folder.

It lies in the user's data folder, since exports get moved away, and a share can be neither locked nor
counted on to be there.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from filelock import FileLock, Timeout

from engine.core.errors import reason
from engine.files.twins import are_halves, same_moment
from engine.library.places import data_folder
from engine.tools.watching.identity import Identity, content_of
from engine.tools.watching.polling import Sighting, Stamp

FORMAT = 1
# Paths are bytes, because a name need not be valid UTF-8.
_TABLES = f"""
BEGIN;
CREATE TABLE stamps (path BLOB PRIMARY KEY, stamp TEXT);
CREATE TABLE photos (
    content TEXT, place BLOB, path BLOB, source TEXT, shot BLOB, taken TEXT,
    PRIMARY KEY (content, place, path)
);
CREATE INDEX photos_by_source ON photos (source);
CREATE INDEX photos_by_shot ON photos (shot);
CREATE TABLE numbers (number INTEGER PRIMARY KEY, content TEXT, place BLOB);
CREATE INDEX numbers_by_content ON numbers (content);
CREATE TABLE adopted (source TEXT PRIMARY KEY);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_CameraTime = Annotated[datetime, msgspec.Meta(tz=False)]
_ROWS = {
    "stamps": list[tuple[bytes, str]],
    "photos": list[tuple[str, bytes, bytes, str, bytes, _CameraTime | None]],
    "numbers": list[tuple[int, str | None, bytes | None]],
    "adopted": list[tuple[str]],
}


class WatchRecordError(Exception):
    """A watch cannot start. The message is one line."""


def record_path(output: Path) -> Path:
    name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(output)))).hexdigest()[:16]
    return data_folder() / "watches" / f"{name}.sqlite"


@contextmanager
def open_record(output: Path) -> Iterator["WatchRecord"]:
    path = record_path(output)
    subject = f"the watch's record, {path},"
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=0))
            database = held.enter_context(closing(sqlite3.connect(path)))
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise WatchRecordError(f"{subject} is from a newer release of Flowlight")
            if version == 0:
                database.executescript(_TABLES)
            for table, row_types in _ROWS.items():  # SQLite lets any column hold any type
                rows = database.execute(f"SELECT * FROM {table}").fetchall()
                msgspec.convert(rows, row_types, builtin_types=[bytes])
            record = WatchRecord(database)
        except Timeout:
            raise WatchRecordError(
                f"another watch is exporting to {output}; give it all the folders"
            ) from None
        except msgspec.ValidationError as error:
            raise WatchRecordError(f"{subject} is damaged in its {table}: {error}") from error
        except (OSError, sqlite3.Error) as error:
            why = reason(error) if isinstance(error, OSError) else error
            raise WatchRecordError(f"{subject} cannot be used: {why}") from error
        yield record


class WatchRecord:
    """Its methods raise `sqlite3.Error`, and what they write is on the disk when they return."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._stamps: dict[bytes, str] = dict(database.execute("SELECT path, stamp FROM stamps"))

    def is_unchanged(self, seen: Sighting) -> bool:
        """Since it was recorded. This is what spares a restart from reading every old file."""
        return self._stamps.get(bytes(seen.path)) == _text(seen.stamp)

    def has(self, photo: Identity) -> bool:
        """In this place, or in one that it has left. A copy under a second name is a second photo."""
        if self._ask("SELECT 1 FROM photos WHERE content = ? AND place = ?", *photo.key):
            return True
        is_known = False
        for (path,) in self._database.execute("SELECT path FROM photos WHERE content = ?", (photo.content,)):
            if _still_holds(Path(os.fsdecode(path)), photo.content):
                return False
            is_known = True
        return is_known or bool(self._ask("SELECT 1 FROM adopted WHERE source = ?", photo.source))

    def has_source(self, source: str) -> bool:
        return bool(self._ask("SELECT 1 FROM photos WHERE source = ?", source))

    def has_twin_of(self, photo: Identity) -> bool:
        rows = self._ask("SELECT place, taken FROM photos WHERE shot = ? AND taken NOT NULL", _shot(photo))
        return any(
            are_halves(os.fsdecode(place), photo.path.name)
            and same_moment(datetime.fromisoformat(taken), photo.taken)
            for place, taken in rows
        )

    @property
    def last_number(self) -> int:
        return self._ask("SELECT max(number) FROM numbers")[0][0] or 0

    def number_for(self, identities: Sequence[Identity]) -> int:
        """Given before the export, so that one which was written and not recorded is found by its name."""
        for photo in identities:
            if rows := self._ask("SELECT number FROM numbers WHERE content = ? AND place = ?", *photo.key):
                return rows[0][0]
        with self._database:
            self._database.execute("INSERT INTO numbers (content, place) VALUES (?, ?)", identities[0].key)
        return self.last_number

    def number_of_earlier_state(self, photo: Identity) -> int | None:
        """Of a recorded photo in this place that an export's mark cannot tell from this one."""
        query = "SELECT number FROM numbers JOIN photos USING (content, place) WHERE source = ? AND place = ?"
        return next((number for (number,) in self._ask(query, photo.source, bytes(photo.place))), None)

    def give_back(self, photo: Identity) -> None:
        """Its number, which no export has."""
        with self._database as database:
            database.execute("DELETE FROM numbers WHERE content = ? AND place = ?", photo.key)

    def adopt(self, sources: Mapping[str, int]) -> None:
        """Exports that something else made, with their numbers."""
        with self._database as database:
            database.executemany("INSERT OR IGNORE INTO adopted VALUES (?)", zip(sources))
            database.executemany("INSERT OR IGNORE INTO numbers (number) VALUES (?)", zip(sources.values()))

    def add(self, photos: Sequence[Identity], stamps: Mapping[Path, Stamp]) -> None:
        rows = [(*one.key, bytes(one.path), one.source, _shot(one), _taken(one)) for one in photos]
        texts = {bytes(path): _text(stamp) for path, stamp in stamps.items()}
        with self._database as database:
            database.executemany("INSERT OR REPLACE INTO photos VALUES (?, ?, ?, ?, ?, ?)", rows)
            database.executemany("INSERT OR REPLACE INTO stamps VALUES (?, ?)", texts.items())
        self._stamps |= texts

    def _ask(self, query: str, *values: object) -> list[tuple]:
        return self._database.execute(query, values).fetchall()


def _still_holds(path: Path, content: str) -> bool:
    with suppress(OSError):
        return path.is_file() and any(content_of(path, whole=whole) == content for whole in (False, True))
    return False


def _text(stamp: Stamp) -> str:
    return " ".join(map(str, stamp))


def _taken(photo: Identity) -> str | None:
    """An export has its source's name and time, and is nobody's twin."""
    return photo.taken.isoformat() if photo.taken and not photo.made_from else None


def _shot(photo: Identity) -> bytes:
    return bytes(photo.place.with_name(photo.place.stem.casefold() + ".*"))
