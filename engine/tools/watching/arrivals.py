"""From files that change to photos that have finished arriving."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.files.identity.picture import fingerprint_of
from engine.files.metadata.facts import capture_time
from engine.files.metadata.tags import read_tags
from engine.files.scan import Source, natural_order
from engine.files.twins import are_halves, find_twins, is_spare_half
from engine.tools.watching.polling import FolderPoller, Sighting, Stamp, stamp_of
from engine.tools.watching.readiness import Readiness, readiness_of

# All in seconds.
POLL, SLOWEST_POLL = 1.0, 10.0
SETTLE = 2.0  # FAT's times step by this much, so any later write changes the stamp
PATIENCE = {Readiness.WHOLE: 0.0, Readiness.BROKEN: 30.0, Readiness.BLANK: 120.0}
TWIN_WAIT = 10.0
SECOND_LOOK = 30.0

BATCH = 16  # photos to a poll, so that a new one never waits long behind a backlog


@dataclass(frozen=True)
class Arrival:
    source: Source
    stamps: dict[Path, Stamp]  # of its files, less a twin that came earlier
    whole: bool  # or else patience ran out


@dataclass(frozen=True)
class Poll:
    arrivals: list[Arrival]
    unreadable: dict[Path, str]  # folders, and why
    pause: float  # seconds to leave before the next; none while others are ready


@dataclass
class _Waiting:
    seen: Sighting
    rank: tuple[float, tuple[str, str]]  # the lowest goes first
    since: float  # its last change
    due: float  # when to look at it next
    sample: str = ""  # of its content: a share can hold the stamp still until the writer closes the file
    readiness: Readiness | None = None
    given: bool = False  # handed over in doubt, and kept in case it is finished after all


@dataclass
class Arrivals:
    """Hands over each photo once, and again when it changes. One thread at a time may use it."""

    roots: Sequence[Path]
    recursive: bool = False
    prefer_jpeg: bool = False
    waits_for_twins: bool = True
    is_known: Callable[[Sighting], bool] = lambda _: False
    clock: Callable[[], float] = time.monotonic

    def __post_init__(self) -> None:
        self._poller = FolderPoller(self.roots, self.recursive)
        self._waiting: dict[Path, _Waiting] = {}
        self._given: dict[Path, Sighting] = {}
        self._namesakes: dict[tuple[Path, str], set[Path]] = defaultdict(set)
        self._is_first_poll = True
        self._looked, self._pause = 0.0, POLL
        self._due: deque[_Waiting] = deque()  # what the last listing left to do

    def poll(self, limit: int = BATCH) -> Poll:
        # Listing for every batch of a backlog would cost the square of its length.
        if not (limit and self._due and self.clock() - self._looked < self._pause):
            self._list()
        now, unreadable = self.clock(), self._poller.unreadable
        arrivals: list[Arrival] = []
        met: set[tuple[Path, str]] = set()
        while self._due:
            if len(arrivals) >= limit or len(met) >= 4 * limit:
                return Poll(arrivals, unreadable, 0.0 if limit else self._pause)
            one = self._due.popleft()
            is_due = self._waiting.get(one.seen.path) is one and one.due <= now
            if is_due and (shot := _shot(one.seen.path)) not in met:
                met.add(shot)
                arrivals += self._release(sorted(self._namesakes[shot]), now)
        return Poll(arrivals, unreadable, self._pause)

    def again(self, path: Path, after: float = 0.0) -> None:
        """Hands it over once more, even if it has not changed."""
        if seen := self._given.pop(path, None):
            now = self.clock()
            self._waiting[path] = _Waiting(seen, _rank(path, now, urgent=False), now, now + after)

    def _list(self) -> None:
        began, changed, now = self.clock(), self._poller.look(), self.clock()
        # A slow share is left room for the copy.
        self._pause = min(max(POLL, 4 * (now - began)), SLOWEST_POLL)
        for seen in changed:
            self._notice(seen, now)
        self._is_first_poll, self._looked = False, now
        due = (one for one in self._waiting.values() if one.due <= now)
        self._due = deque(sorted(due, key=lambda one: one.rank))

    def _notice(self, seen: Sighting, now: float) -> None:
        path = seen.path
        self._namesakes[_shot(path)].add(path)
        if self._given.get(path) == seen or (path in self._waiting and self._waiting[path].seen == seen):
            return
        if self.is_known(seen):
            self._given[path] = seen
            self._waiting.pop(path, None)
        else:
            self._begin_wait(seen, now)

    def _begin_wait(self, seen: Sighting, now: float) -> None:
        earlier = self._waiting.get(seen.path)
        rank = earlier.rank if earlier else _rank(seen.path, now, urgent=not self._is_first_poll)
        self._given.pop(seen.path, None)
        self._waiting[seen.path] = _Waiting(seen, rank, now, now + SETTLE)

    def _release(self, namesakes: list[Path], now: float) -> list[Arrival]:
        for path in namesakes:
            # One that is only waiting for its twin is looked at out of turn, so that they leave together.
            if (one := self._waiting.get(path)) and (one.due <= now or one.readiness):
                self._examine(one, now)
            elif not one and (seen := self._given.get(path)) and (stamp := stamp_of(path)):
                self._notice(seen._replace(stamp=stamp), now)  # the sweep may not have come round to it
        waiting = {path: one for path in namesakes if (one := self._waiting.get(path)) and not one.given}
        ripe = {path: one for path, one in waiting.items() if _is_ripe(one, now)}
        if not ripe:
            return []
        pairable = [path for path in namesakes if path in ripe or path in self._given]
        twins = find_twins(pairable, self.prefer_jpeg)
        arrivals = []
        for path in (path for path in pairable if path not in twins.values()):
            files = {file: ripe[file] for file in (path, twins.get(path)) if file and file in ripe}
            if not files or (path not in twins and self._awaits_twin(ripe[path], waiting, now)):
                continue
            source = Source(path, next(iter(files.values())).seen.subfolder, twins.get(path))
            whole = all(one.readiness is Readiness.WHOLE for one in files.values())
            arrivals.append(Arrival(source, {file: one.seen.stamp for file, one in files.items()}, whole))
            for one in files.values():
                self._give(one, now)
        return arrivals

    def _examine(self, one: _Waiting, now: float) -> None:
        path = one.seen.path
        if (stamp := stamp_of(path)) is None:
            del self._waiting[path]
            self._poller.lose_sight_of(path)
            return
        sample = _sample_of(path) if stamp == one.seen.stamp else ""
        if stamp != one.seen.stamp or (one.sample and sample != one.sample):
            self._begin_wait(one.seen._replace(stamp=stamp), now)
            return
        one.sample, one.due = sample, now + (SECOND_LOOK if one.given else SETTLE)
        if one.readiness is not Readiness.WHOLE and not one.given:
            one.readiness = readiness_of(path)

    def _awaits_twin(self, one: _Waiting, namesakes: dict[Path, _Waiting], now: float) -> bool:
        path = one.seen.path
        if not is_spare_half(path.name, self.prefer_jpeg):
            return False
        if any(are_halves(path.name, at.name) and not _is_ripe(its, now) for at, its in namesakes.items()):
            return True
        # Without a time it can never be paired.
        return self.waits_for_twins and now - one.since < TWIN_WAIT and bool(capture_time(read_tags(path)))

    def _give(self, one: _Waiting, now: float) -> None:
        self._given[one.seen.path] = one.seen
        if one.readiness is Readiness.WHOLE:
            del self._waiting[one.seen.path]
        else:
            one.given, one.due = True, now + SECOND_LOOK


def _is_ripe(one: _Waiting, now: float) -> bool:
    return one.readiness is not None and now - one.since >= PATIENCE[one.readiness]


def _shot(path: Path) -> tuple[Path, str]:
    return path.parent, path.stem.casefold()


def _rank(path: Path, now: float, *, urgent: bool) -> tuple[float, tuple[str, str]]:
    return now if urgent else float("inf"), natural_order(str(path))


def _sample_of(path: Path) -> str:
    with suppress(OSError):
        return fingerprint_of(path)
    return "unreadable"
