"""Running a batch without the renderer."""

from functools import partial
from types import SimpleNamespace

import numpy as np

from engine.adjust.edit import NEUTRAL
from engine.export.batch import export_photos
from engine.export.job import photo_job
from engine.export.options import ExportOptions
from engine.files.read import small_srgb
from engine.files.scan import find_photos


class PlainDeveloper:
    """Shows a photo as it is, small, and calls `meanwhile` each time."""

    def __init__(self, meanwhile=lambda: None):
        self.meanwhile = meanwhile

    def open(self, photo):
        return SimpleNamespace(finish=partial(self._finish, photo))

    def _finish(self, photo, edit, *, long_edge, space, bits, t, sharpen_for):
        self.meanwhile()
        if photo.alpha is not None:
            return np.dstack([photo.pixels, photo.alpha])
        return small_srgb(photo, long_edge or 64)


def export(paths, folder, *, edit=NEUTRAL, developer=None, progress=lambda _: None, cancel=None, **options):
    photos = find_photos(paths, recursive=True, output=folder).photos
    developer = developer or PlainDeveloper()
    return export_photos(
        list(map(photo_job, photos)),
        folder,
        ExportOptions(**options),
        lambda _: edit,
        developer,
        progress,
        cancel,
    )


def contents(folder):
    """Every file below it, hidden ones too."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
