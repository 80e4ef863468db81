"""Decoding JPEG."""

import mmap
from pathlib import Path

from engine.files.bitmap import Bitmap
from engine.files.errors import DAMAGED, PhotoError
from engine.files.raster import Raster
from engine.files.vips import to_array

_START_OF_SCAN, _END_OF_IMAGE = 0xDA, b"\xff\xd9"


class Jpeg(Bitmap):
    loader = "jpegload_source"

    def raster(self, long_edge: int | None) -> Raster:
        if not _has_end(self.path):
            raise PhotoError(DAMAGED)
        factor = next((n for n in (8, 4, 2) if long_edge and n * long_edge <= max(self.size)), 1)
        image = self.load(shrink=factor if factor <= min(self.size) else 1)
        samples = to_array(image)
        # Where the data stops early, libjpeg warns and fills in grey. It also warns of harmless quirks in
        # many cameras' files, so warnings count only for a picture that ends in that grey.
        if set(samples[-1, -1].tolist()) <= {127, 128}:
            self.load(fail_on="warning").avg()
        return self.describe(image, samples)


def _has_end(path: Path) -> bool:
    """A download that stopped can leave a file of full length, whose zeros decode without complaint."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        at = 2
        while (
            0 <= (at := data.find(b"\xff", at)) < len(data) - 4
        ):  # steps over the thumbnail, which has an end
            if data[at + 1] == _START_OF_SCAN:
                return data.rfind(_END_OF_IMAGE, at) >= 0
            at += 1 if data[at + 1] in (0, 0xFF) else 2 + int.from_bytes(data[at + 2 : at + 4])
        return False
