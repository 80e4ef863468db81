import subprocess
import sys

import halide as hl
import pytest

from engine.backends.cpu.kernels import compiling, fmmef, ops, store
from engine.backends.cpu.stencils import TILE
from engine.core.errors import KernelError
from engine.models.fmmef.stencils import MARGIN

SHRINK = "engine.backends.cpu.kernels.shrink:define_down", ("uint8",)
HALVE = "engine.backends.cpu.kernels.fmmef:define_halve", ("uint8", 3)  # it calls out, for memory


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
        store.machine_code("engine.backends.cpu.kernels.shrink:absent", ())


@pytest.mark.filterwarnings("ignore:The floating-point value")
def test_fusion_reads_only_its_margin_with_the_widest_vectors(monkeypatch):
    for module in (ops, fmmef):
        monkeypatch.setattr(module, "LANES", 16)
    result, (band, *_) = fmmef.define_fuse("float32", 1, 1)
    result.infer_input_bounds([1, TILE, TILE])
    needed = band.get()
    for axis in (1, 2):
        assert (needed.dim(axis).min(), needed.dim(axis).max()) == (-MARGIN, TILE + MARGIN - 1)


@pytest.fixture
def compiled_for(tmp_path, monkeypatch):
    def compiled_for(machine):
        monkeypatch.setattr(hl, "get_host_target", lambda: hl.Target(machine))
        compiling.compile_kernel(*HALVE, str(tmp_path / "kernel.o"))
        return tmp_path / "kernel.o"

    return compiled_for


def succeeds(code, *words):
    """In a process of its own, since LLVM aborts on what it cannot link."""
    return subprocess.run([sys.executable, "-c", code, *words]).returncode == 0


def test_code_for_windows_is_in_the_format_that_llvmlite_loads(compiled_for):
    assert compiled_for("x86-64-windows-avx2").read_bytes().startswith(b"\x7fELF")


def test_code_for_apple_silicon_links_however_far_off_its_callees_lie(compiled_for):
    code = """
import pathlib, sys, llvmlite.binding as llvm
llvm.initialize_native_target(), llvm.initialize_native_asmprinter()
machine, nothing = llvm.Target.from_default_triple().create_target_machine(), llvm.parse_assembly("")
linker = llvm.create_mcjit_compiler(nothing, machine, use_lmm=True)
linker.remove_module(nothing)
llvm.add_symbol("_halide_malloc", 4096), llvm.add_symbol("_halide_free", 4096)
linker.add_object_file(sys.argv[1])
linker.finalize_object()
assert linker.get_function_address("_kernel_argv")
"""
    assert succeeds(code, compiled_for("arm-64-osx"))


@pytest.mark.skipif(sys.platform != "linux", reason="it lays memory out as Linux does")
def test_a_kernel_loads_when_the_free_addresses_lie_far_apart():
    code = """
import mmap
from engine.backends.cpu.kernels.calling import Kernel, machine_code
from engine.render.plan import Variant
render = "engine.backends.cpu.kernels.render:define"
code = machine_code(render, (Variant(True, False, False, False, 8), 8, False))
def reserve(pages): return mmap.mmap(-1, pages * mmap.PAGESIZE, mmap.MAP_PRIVATE, prot=0)
near, gulf, filling = [reserve(1) for _ in range(20_000)], reserve(2**21), [reserve(2) for _ in range(20_000)]
del near[::2]
Kernel(code)
"""
    assert succeeds(code)
