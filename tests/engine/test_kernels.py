import pytest

from engine.errors import KernelError
from engine.fusion.halide_stencils import TILE
from engine.fusion.stencils import MARGIN
from engine.kernels import fmmef, ops, store

SHRINK = "engine.kernels.shrink:define_down", ("uint8",)


def test_code_is_compiled_once_and_again_if_it_is_damaged(tmp_path, monkeypatch):
    compiled = []
    monkeypatch.setattr(store, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(store, "_compile", lambda *given: compiled.append(given) or b"code" * 20)
    assert store.machine_code(*SHRINK) == store.machine_code(*SHRINK) == b"code" * 20
    assert len(compiled) == 1
    [kept] = tmp_path.glob("kernels/*")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert store.machine_code(*SHRINK) == b"code" * 20
    assert len(compiled) == 2


def test_it_needs_no_cache_folder_and_takes_no_module_from_a_photo_folder(tmp_path, monkeypatch):
    (tmp_path / "halide.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(store, "user_cache_path", lambda *_, **__: tmp_path / "halide.py")
    assert b"kernel_argv" in store.machine_code(*SHRINK)
    with pytest.raises(KernelError, match="did not compile"):
        store.machine_code("engine.kernels.shrink:absent", ())


@pytest.mark.filterwarnings("ignore:The floating-point value")
def test_fusion_reads_only_its_margin_with_the_widest_vectors(monkeypatch):
    for module in (ops, fmmef):
        monkeypatch.setattr(module, "LANES", 16)
    result, (band, *_) = fmmef.define_fuse("float32", 1, 1)
    result.infer_input_bounds([1, TILE, TILE])
    needed = band.get()
    for axis in (1, 2):
        assert (needed.dim(axis).min(), needed.dim(axis).max()) == (-MARGIN, TILE + MARGIN - 1)
