from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.state.editing.picker import balance_for
from engine.adjust.edit import NEUTRAL, Edit
from engine.adjust.manual import gains_at, slider_for
from engine.core.film import film_curve
from engine.core.photo import Photo
from engine.core.spaces import linear_to_srgb
from engine.files.formats.raster import from_float
from engine.files.read import read_photo
from engine.library.luts.cube import UNIT, Table
from engine.tools.baking.table import bake
from tests.engine.pictures import as_wide_gamut, difference
from tests.support.dng import rationals, write_dng

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
slider = st.sampled_from([-1.0, 1.0]) | st.floats(-1, 1)
SHARES = np.tile(np.linspace(0, 1.25, 320)[:, None], (32, 1, 3))  # of white, which the last fifth passes
LEVELS = SHARES.clip(0, 1)
BLOWN = np.s_[16, 258:316]
KINDS = ("8 bits", "16 bits", "wide gamut", "hdr", "raw", "dim raw", "bright raw")


def is_extreme(*balance):
    """The weakest channel then has further to climb into white, and starts sooner."""
    return max(map(abs, balance)) > slider_for(1.0)


@pytest.fixture(scope="module")
def ramps(developer, tmp_path_factory):
    def raw(stops):
        path = tmp_path_factory.mktemp("ramp") / "ramp.dng"
        return read_photo(write_dng(path, SHARES**2, tags=[rationals(50730, stops, "2i")]))

    photos = (
        Photo((255 * LEVELS).round().astype(np.uint8)),
        Photo((65535 * LEVELS).astype(np.uint16)),
        as_wide_gamut((65535 * LEVELS).astype(np.uint16)),
        Photo(*from_float(3 * LEVELS.astype(np.float32) ** 2, None, tagged=False)),
        *map(raw, (0.25, -0.75, 1.25)),
    )
    return dict(zip(KINDS, map(developer.open, photos), strict=True))


@pytest.mark.parametrize("kind", KINDS)
@quick
@given(warmth=slider, tint=slider, t=st.sampled_from([-2.0, -1.0, -0.2, 0.0, 0.5]))
def test_clipped_white_takes_no_colour_and_is_reached_smoothly(ramps, kind, warmth, tint, t):
    plain = replace(NEUTRAL, t=t)
    before, after = (
        ramps[kind].render(edit, bits=16) / 257 for edit in (plain, replace(plain, warmth=warmth, tint=tint))
    )
    assert np.ptp(after[BLOWN], axis=1).max() < 1 and (after[BLOWN] - before[BLOWN]).min() > -0.5
    rises = np.diff(after[16, 100:316], axis=0)
    assert rises.min() > -0.3 and rises.max() < (13 if is_extreme(warmth, tint) else 6.5)


@quick
@given(slider, slider)
def test_tones_below_the_highlights_take_the_whole_balance(ramps, warmth, tint):
    edit = replace(NEUTRAL, warmth=warmth, tint=tint)
    # An extreme gain also magnifies the rounding of a RAW's darkest counts.
    gains, below = gains_at(warmth, tint), np.s_[16, 24:130] if is_extreme(warmth, tint) else np.s_[16, 8:165]
    wanted = {
        "16 bits": (LEVELS * gains ** (1 / 2.2)).clip(0, 1),
        "raw": film_curve(2 * SHARES**2 * gains),
        "hdr": film_curve(3 * SHARES**2 * gains),
    }
    for kind, picture in wanted.items():
        assert np.abs(ramps[kind].render(edit, bits=16) / 257 - 255 * picture)[below].max() < 1


@quick
@given(slider, slider)
def test_a_baked_table_follows_the_render_into_white(ramps, warmth, tint):
    opened, edit = ramps["8 bits"], replace(NEUTRAL, warmth=warmth, tint=tint)
    through = 255 * Table(bake(opened, edit).values, UNIT).apply(LEVELS)
    assert difference(opened.render(edit), through).mean() < 1 and through[BLOWN].min() > 254.5


@pytest.mark.parametrize("spot", [(0.3, 0.25, 0.18), (0.95, 0.87, 0.76), (0.85, 0.9, 0.97)])
@pytest.mark.parametrize("start", [0.0, -1.0])
def test_the_picker_makes_even_a_bright_spot_grey(developer, spot, start):
    opened = developer.open(Photo(np.full((40, 40, 3), 255 * linear_to_srgb(np.array(spot)), np.uint8)))
    edit = Edit(t=0.0, denoise=0.0, warmth=start)
    picked = opened.render(replace(edit, **balance_for(opened, edit, (40, 40), (0.5, 0.5))))
    assert np.ptp(picked.mean((0, 1))) < 2


def test_a_sensor_with_no_headroom_is_balanced_up_to_where_it_clips(developer, tmp_path):
    opened = developer.open(read_photo(write_dng(tmp_path / "mono.dng", SHARES[..., 0] ** 2)))
    warmed = opened.render(replace(NEUTRAL, t=-1.0, warmth=0.5))
    assert np.ptp(warmed[16, 200]) > 15 and np.ptp(warmed[BLOWN], axis=1).max() <= 1
