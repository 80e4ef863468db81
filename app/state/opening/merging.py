"""Working out what photos that have just arrived mean for those that are listed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from app.state.opening.polling import NewPhoto
from app.state.shoot.entry import Entry


@dataclass
class Merge:
    added: list[Entry] = field(default_factory=list)
    successors: dict[Entry, Entry] = field(default_factory=dict)  # for a file written over, or a lone JPEG
    refreshed: list[Entry] = field(default_factory=list)
    inherited: list[Entry] = field(default_factory=list)  # successors with changes that are not yet saved


def merge(entries: Sequence[Entry], photos: Sequence[NewPhoto]) -> Merge:
    """Changes the entries that stay. Another picture gets a new entry, so no cache or edit passes to it."""
    result = Merge()
    listed = {entry.path: entry for entry in entries}
    pairs = {entry.source.twin: entry for entry in entries if entry.source.twin}
    for photo in photos:
        source = photo.source
        old, lone_twin = listed.get(source.path), listed.get(source.twin) if source.twin else None
        if photo.is_export and not old:
            continue
        if pair := pairs.get(source.path):  # its JPEG is now another shot's
            pair.source = replace(pair.source, twin=None)
            result.refreshed.append(pair)
        if old and (not old.details or old.details.file.shows_the_same_as(photo.details.file)):
            entry = old
            result.refreshed.append(entry)
        else:
            entry = Entry(source)
            if old:
                result.successors[old] = entry
            elif not lone_twin:
                result.added.append(entry)
        entry.source = source
        if not entry.details:
            entry.take_details(photo.details)
        if photo.whole or source.twin:
            entry.failure = ""
        if lone_twin:
            result.successors[lone_twin] = entry
            if lone_twin.changes:  # what was done while the RAW was on its way goes for the pair
                entry.take_changes(lone_twin.changes | entry.changes)
                result.inherited.append(entry)
    return result
