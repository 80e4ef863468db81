"""Whatever is done to the files, the newest edit of a photo is never lost, and never lands on another."""

import itertools
import os
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from engine.adjust.edit import Edit
from engine.files.identity.file_id import arrival_of
from engine.library.places import sidecar_of
from tests.support.edits import save, saved_edit

ANY = st.integers(0, 59)
NAMES = ["a.jpg", "b.jpg", "c.jpg", "d.jpg"]


def content(picture, tags=b""):
    chunks = [b"XMP " + len(tags).to_bytes(4, "little") + tags, b"VP8 \2\0\0\0" + bytes([picture, 1])]
    return b"RIFF\0\0\0\0WEBP" + b"".join(chunks)


@dataclass(eq=False)
class Photo:
    picture: int
    folder: int
    name: str
    edit: Edit | None = None
    links: list = field(default_factory=list)


class Files(RuleBasedStateMachine):
    """Flowlight looks only when a photo is edited, and at the very end."""

    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.patch = mock.patch.dict(os.environ, XDG_DATA_HOME=str(self.root / "data"))
        self.patch.start()
        self.folders, self.numbers = [self.root / "one", self.root / "two"], itertools.count(1)
        self.photos, self.deleted, self.copied = [], set(), set()
        for folder in (*self.folders, self.root / "links"):
            folder.mkdir()

    def teardown(self):
        try:
            self.check()
        finally:
            self.patch.stop()
            shutil.rmtree(self.root)

    def check(self):
        for photo in self.photos:
            assert [saved_edit(path) for path in (*photo.links, self.path(photo))] == [photo.edit] * (
                len(photo.links) + 1
            )

    def path(self, photo):
        return self.folders[photo.folder] / photo.name

    def pick(self, number):
        """After the drive's clock has moved on, as it has between any two things that a person does."""
        moment = time.time_ns() + 1_000_000
        while True:
            (probe := self.root / "probe").touch()
            now = arrival_of(probe)
            probe.unlink()
            if now > moment:
                return self.photos[number % len(self.photos)]
            time.sleep(0.001)

    def free_place(self, number):
        taken = {(photo.folder, photo.name) for photo in self.photos}
        places = [place for place in itertools.product((0, 1), NAMES) if place not in taken]
        return places[number % len(places)]

    def is_certain(self, photo, place):
        """A new file cannot be told from an identical one that has gone, or whose name it takes."""
        return photo.picture not in self.deleted and (photo.picture, *place) not in self.used_by_others(photo)

    def used_by_others(self, photo):
        return {key for key, owners in self.owners.items() if owners - {photo}}

    def settle(self, photo, folder, name):
        photo.folder, photo.name = folder, name
        self.owners.setdefault((photo.picture, folder, name), set()).add(photo)
        for link in photo.links:
            link.unlink()
            link.symlink_to(self.path(photo))

    def may_get_a_new_file(self, photo):
        """Unseen, a copy that is both rewritten and renamed cannot be told from the other copies."""
        return photo.picture not in self.copied

    @initialize()
    def shoot(self):
        self.owners = {}
        for picture, name in enumerate(NAMES[:2]):
            self.photos.append(photo := Photo(picture, 0, name))
            self.path(photo).write_bytes(content(picture))
            self.settle(photo, 0, name)

    @rule(which=ANY, by_link=st.booleans())
    def edit(self, which, by_link):
        photo = self.pick(which)
        path = photo.links[0] if by_link and photo.links else self.path(photo)
        assert saved_edit(path) == photo.edit
        photo.edit = Edit(warmth=next(self.numbers) / 1000)
        save(path, photo.edit)

    @rule(which=ANY, where=ANY, with_sidecar=st.booleans(), to_another_drive=st.booleans())
    def move(self, which, where, with_sidecar, to_another_drive):
        photo, (folder, name) = self.pick(which), self.free_place(where)
        old, new = self.path(photo), self.folders[folder] / name
        if to_another_drive and self.may_get_a_new_file(photo) and self.is_certain(photo, (folder, name)):
            shutil.copy2(old, new)
            old.unlink()
        else:
            old.rename(new)
        if with_sidecar and sidecar_of(old).exists() and not sidecar_of(new).exists():
            sidecar_of(old).rename(sidecar_of(new))
        self.settle(photo, folder, name)

    @rule(which=ANY, other=ANY)
    def swap_names(self, which, other):
        first, second = self.pick(which), self.pick(other)
        if first is not second:
            one, two, place = self.path(first), self.path(second), (first.folder, first.name)
            spare = one.rename(one.with_name("spare"))
            two.rename(one)
            spare.rename(two)
            self.settle(first, second.folder, second.name)
            self.settle(second, *place)

    @rule(which=st.integers(0, 1))
    def rename_folder(self, which):
        self.pick(0)
        self.folders[which] = self.folders[which].rename(self.root / f"folder {next(self.numbers)}")
        for photo in self.photos:
            self.settle(photo, photo.folder, photo.name)

    @rule(which=ANY, where=ANY, with_sidecar=st.booleans())
    def copy(self, which, where, with_sidecar):
        original, place = self.pick(which), self.free_place(where)
        copy = Photo(original.picture, *place)
        if len(self.photos) < 5 and self.is_certain(copy, place) and self.may_be_copied(original):
            old, new = self.path(original), self.path(copy)
            self.check()
            shutil.copy2(old, new)
            if with_sidecar and not sidecar_of(new).exists() and self.has_own_sidecar(original):
                shutil.copy2(sidecar_of(old), sidecar_of(new))
                copy.edit = original.edit
            self.photos.append(copy)
            self.copied.add(copy.picture)
            self.settle(copy, *place)
            self.check()

    def may_be_copied(self, photo):
        return photo.edit is not None

    def has_own_sidecar(self, photo):
        sidecar = sidecar_of(self.path(photo))
        return photo.edit and sidecar.exists() and f'"warmth": {photo.edit.warmth},' in sidecar.read_text()

    @rule(which=ANY)
    def link(self, which):
        photo = self.pick(which)
        photo.links.append(self.root / "links" / f"{next(self.numbers)}.jpg")
        photo.links[-1].symlink_to(self.path(photo))

    @rule(which=ANY, in_place=st.booleans())
    def retag(self, which, in_place):
        photo = self.pick(which)
        path, tagged = self.path(photo), content(photo.picture, b"ab" * next(self.numbers))
        if in_place or not self.may_get_a_new_file(photo):
            path.write_bytes(tagged)
        else:
            path.with_name("new").write_bytes(tagged)
            path.with_name("new").replace(path)

    @rule(which=ANY, with_sidecar=st.booleans())
    def delete(self, which, with_sidecar):
        photo = self.pick(which)
        if len(self.photos) > 1:
            self.path(photo).unlink()
            if with_sidecar and self.has_own_sidecar(photo):
                sidecar_of(self.path(photo)).unlink()
            self.photos.remove(photo)
            self.deleted.add(photo.picture)


class WatchedFiles(Files):
    """Flowlight looks after every step, so that even identical copies may have anything done to them."""

    def may_get_a_new_file(self, photo):
        return True

    def may_be_copied(self, photo):
        return True

    @rule(which=ANY)
    def delete_sidecar(self, which):
        if self.has_own_sidecar(photo := self.pick(which)):
            sidecar_of(self.path(photo)).unlink()
            photo.edit = None

    @invariant()
    def every_photo_has_its_own_edit(self):
        self.check()


QUICK = settings(
    derandomize=True, phases=[Phase.generate], deadline=None, max_examples=25, stateful_step_count=25
)
TestUnwatched, TestWatched = Files.TestCase, WatchedFiles.TestCase
TestUnwatched.settings = TestWatched.settings = QUICK
