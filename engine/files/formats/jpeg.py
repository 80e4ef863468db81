"""Decoding JPEG."""

from engine.files.formats.bitmap import InMemory
from engine.files.formats.raster import Raster
from engine.files.formats.vips import to_array


class Jpeg(InMemory):
    loader = "jpegload_source"

    def raster(self, long_edge: int | None) -> Raster:
        factor = next((n for n in (8, 4, 2) if long_edge and n * long_edge <= max(self.size)), 1)
        image = self.load(shrink=factor if factor <= min(self.size) else 1)
        samples = to_array(image)
        # Where the data stops early, libjpeg warns and fills in grey. It also warns of harmless quirks in
        # many cameras' files, so warnings count only for a picture that ends in that grey.
        if set(samples[-1, -1].tolist()) <= {127, 128}:
            self.load(fail_on="warning").avg()
        return self.describe(image, samples)
