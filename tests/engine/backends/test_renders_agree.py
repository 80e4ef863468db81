import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.adjust.edit import NEUTRAL, Edit
from engine.core.photo import OutputSpace, Photo
from tests.engine.pictures import WIDE, as_raw, as_wide_gamut, darkened, difference, noisy, portrait

quick = settings(max_examples=12, deadline=None, derandomize=True, database=None)
CASES = {
    "srgb": (Photo, {}, 0.0),
    "dark and noisy": (lambda pixels: Photo(noisy(darkened(pixels, 0.15), 2)), {}, 0.8),
    "fused": (Photo, {}, 0.0),
    "raw": (as_raw, {"bits": 16}, 0.0),
    "wide gamut": (as_wide_gamut, {"space": OutputSpace(np.linalg.inv(WIDE), 2.2)}, 0.0),
}


@st.composite
def spans(draw, extent):
    start = draw(st.integers(0, extent - 1))
    return start, draw(st.integers(1, extent - start))


@pytest.mark.parametrize("case", CASES)
@quick
@given(t=st.floats(-2, 2), amount=st.floats(0, 1.5), across=spans(131), down=spans(77))
def test_halide_and_torch_agree_on_any_region(developer, in_torch, case, t, amount, across, down):
    make, options, denoise = CASES[case]
    opened = developer.open(make(portrait(131, 77)))
    edit = Edit(t=t, amount=amount, denoise=denoise, warmth=0.2, contrast=0.3, fusion=float(case == "fused"))
    (x, width), (y, height) = across, down
    whole = opened.render(edit, **options)
    part = opened.render(edit, region=(x, y, width, height), **options)
    one_level = np.iinfo(whole.dtype).max / 255
    assert difference(whole, in_torch.open(opened.photo).render(edit, **options)).max() <= one_level
    assert (
        difference(
            part, in_torch.open(opened.photo).render(edit, region=(x, y, width, height), **options)
        ).max()
        <= one_level
    )
    assert difference(part, whole[y : y + height, x : x + width]).max() <= 1


@pytest.mark.parametrize("bits", [8, 16])
@quick
@given(width=st.integers(1, 70), height=st.integers(1, 70), seed=st.integers(0, 99))
def test_the_neutral_edit_changes_nothing(developer, in_torch, bits, width, height, seed):
    pixels = np.random.default_rng(seed).integers(0, 2**bits, (height, width, 3)).astype(f"uint{bits}")
    opened = developer.open(Photo(pixels))
    assert np.array_equal(opened.render(NEUTRAL, bits=bits), pixels)
    assert np.array_equal(in_torch.open(opened.photo).render(NEUTRAL, bits=bits), pixels)


def test_a_region_outside_the_picture_is_refused(developer):
    with pytest.raises(ValueError, match="does not lie within"):
        developer.open(Photo(portrait())).render(NEUTRAL, region=(190, 0, 20, 20))
