"""Merges photos that have just arrived with those that are listed."""

from collections.abc import Sequence
from dataclasses import replace

from app.state.editing.editor import Editor
from app.state.opening.polling import NewPhoto
from app.state.shoot.entry import Entry
from app.state.shoot.shoot import Shoot


def merge(shoot: Shoot, editor: Editor, photos: Sequence[NewPhoto]) -> tuple[list[Entry], list[Entry]]:
    """Returns the entries that are added, and those that succeed a lone JPEG or a file written over."""
    added, refreshed, inheriting, successors = [], [], [], {}
    listed = {entry.path: entry for entry in shoot.entries}
    pairs = {entry.source.twin: entry for entry in shoot.entries if entry.source.twin}
    for photo in photos:
        source = photo.source
        old, lone_twin = listed.get(source.path), listed.get(source.twin) if source.twin else None
        if photo.is_export and not old:
            continue
        if pair := pairs.get(source.path):  # its JPEG is now another shot's
            pair.source = replace(pair.source, twin=None)
            refreshed.append(pair)
        if old and (not old.details or old.details.file.shows_the_same_as(photo.details.file)):
            entry = old
            refreshed.append(entry)
        else:
            entry = Entry(source)  # another picture, to which no cache or edit may pass
            if old:
                successors[old] = entry
            elif not lone_twin:
                added.append(entry)
        entry.source = source
        if not entry.details:
            entry.take_details(photo.details)
        if photo.whole or source.twin:
            entry.failure = ""
        if lone_twin:
            successors[lone_twin] = entry
            if lone_twin.changes:  # what was done while the RAW was on its way goes for the pair
                entry.take_changes(lone_twin.changes | entry.changes)
                inheriting.append(entry)
    if successors:
        editor.history.forget(set(successors))
    if added or successors or refreshed:
        shoot.take_in(added, successors, refreshed)
    if inheriting:
        editor.edited.emit(inheriting)
    return added, list(successors.values())
