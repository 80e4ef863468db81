from dataclasses import replace

import numpy as np
import pytest

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import Photo
from engine.library.luts.cube import UNIT, Table
from engine.models.flowlut.table import lattice
from engine.tools.baking.table import bake
from tests.engine.pictures import as_raw, darkened, difference, portrait

PHOTOS = {
    "srgb": Photo(portrait()),
    "raw": as_raw(portrait(), 0.5),
    "dark": Photo(darkened(portrait(), 0.15)),
}


@pytest.mark.parametrize("kind", ["srgb", "raw"])
def test_no_edit_is_the_identity(developer, kind):
    assert np.abs(bake(developer.open(PHOTOS[kind]), NEUTRAL, 17).values - lattice(17)).max() < 0.002


@pytest.mark.parametrize("kind", PHOTOS)
def test_the_table_takes_the_photo_as_shot_to_the_edited_photo(developer, kind):
    development = developer.open(PHOTOS[kind])
    edit = Edit(t=0.8, denoise=0.0, warmth=0.3, contrast=0.3, crop=(0.2, 0.1, 0.9, 0.8), quarter_turns=1)
    as_shot = development.finish(replace(NEUTRAL, crop=edit.crop, quarter_turns=1))
    baked, edited = bake(development, edit), development.finish(edit)
    missed = difference(edited, 255 * Table(baked.values, UNIT).apply(as_shot / 255)).mean()
    assert missed < 3 and difference(edited, as_shot).mean() > 15
    assert baked.missed == pytest.approx(missed, abs=1)
    assert len(baked.values) == (65 if kind == "dark" else 33)
    assert np.diff(np.einsum("iiic->i", baked.values)).min() > -1e-6  # greys never reverse
