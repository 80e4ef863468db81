import os
import pickle
import shutil
import subprocess
import sys

import halide as hl
import pytest

from engine.backends.cpu.kernels import cache, compiling, fmmef, ops
from engine.backends.cpu.stencils import TILE
from engine.core.errors import KernelError
from engine.models.fmmef.stencils import MARGIN
from tests.support.shared import ROOT

SHRINK = "engine.backends.cpu.kernels.shrink:define_down", ("uint8",)
HALVE = "engine.backends.cpu.kernels.fmmef:define_halve", ("uint8", 3)  # it calls out, for memory


@pytest.fixture
def compilations(tmp_path, monkeypatch):
    """Counts them, with a compiler that imports one library."""
    done, library = [], tmp_path / "library.py"
    library.write_text("version = 1")
    result = cache.Compiled(b"code" * 20, [], [str(library)])
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(cache, "_compile", lambda *given: done.append(given) or result)

    def compilations():
        assert cache.compiled(*SHRINK) == cache.compiled(*SHRINK) == result
        return len(done)

    return compilations


def test_code_is_compiled_once_and_again_if_it_is_damaged(compilations, tmp_path):
    assert compilations() == 1
    [kept] = tmp_path.glob("kernels/*")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert compilations() == 2


def test_code_is_compiled_again_for_another_library_loader_or_processor(compilations, tmp_path, monkeypatch):
    assert compilations() == 1
    (tmp_path / "library.py").write_text("version = 1.1")
    assert compilations() == 2
    monkeypatch.setattr(cache.llvmlite, "__version__", "another")
    assert compilations() == 3
    monkeypatch.setattr(cache.llvm, "get_host_cpu_name", lambda: "another")
    assert compilations() == 4


def test_a_kernel_follows_each_constant_that_it_uses_and_no_other(tmp_path):
    shutil.copytree(ROOT / "engine", tmp_path / "engine", ignore=shutil.ignore_patterns("__pycache__"))
    code = f"""
import hashlib, pathlib, sys
from engine.backends.cpu.kernels import cache
cache.user_cache_path = lambda *_, **__: pathlib.Path("cache")
print(hashlib.sha256(cache.compiled(*{HALVE}).code).hexdigest())
assert "halide" not in sys.modules
"""

    def start():
        environment = os.environ | {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
        digest = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
        [kept] = tmp_path.glob("cache/kernels/*")
        return digest, kept.stat().st_mtime_ns

    def change(name, before, after):
        """Leaves the file's size and time as they were."""
        path = tmp_path / "engine" / name
        status, text = path.stat(), path.read_text()
        assert before in text
        path.write_text(text.replace(before, after))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    first = start()
    change("core/view.py", "SMALL_EDGE = 384", "SMALL_EDGE = 385")
    assert start() == first
    change("backends/cpu/stencils.py", "TILE = 64", "TILE = 96")
    assert start()[0] != first[0]


def test_it_needs_no_cache_folder_and_takes_no_module_from_a_photo_folder(tmp_path, monkeypatch):
    (tmp_path / "halide.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cache, "user_cache_path", lambda *_, **__: tmp_path / "halide.py")
    shrink = cache.compiled(*SHRINK)
    assert b"kernel_argv" in shrink.code
    assert {hl.__file__, hl.halide_.__file__, ops.__file__, compiling.__file__} < set(shrink.modules)
    with pytest.raises(KernelError, match="did not compile"):
        cache.compiled("engine.backends.cpu.kernels.shrink:absent", ())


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
        compiling.compile_kernel(*HALVE, tmp_path / "kernel.o")
        return tmp_path / "kernel.o"

    return compiled_for


def succeeds(code, *words):
    """In a process of its own, since LLVM aborts on what it cannot link."""
    return subprocess.run([sys.executable, "-c", code, *words]).returncode == 0


@pytest.mark.parametrize("machine", ["x86-64-windows-avx2", "x86-64-linux-sse41", "arm-64-osx"])
def test_the_memory_that_a_kernel_needs_is_known_on_each_system(compiled_for, machine):
    allocations, _ = pickle.loads(compiled_for(machine).with_suffix(".needs").read_bytes())
    assert len(allocations) == 3 and min(allocations) > 4 * TILE**2  # the window sum's planes


def test_a_stage_whose_size_depends_on_the_picture_is_refused(tmp_path, monkeypatch):
    stage, result = hl.Func(), hl.Func()
    stage[ops.x] = ops.x * ops.x
    result[ops.x] = stage[ops.x] + stage[ops.x + 1]
    stage.compute_root()
    monkeypatch.setattr(fmmef, "define_halve", lambda *_: (result, []))
    with pytest.raises(SystemExit, match="fixed size"):
        compiling.compile_kernel(*HALVE, tmp_path / "kernel.o")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to the limit")
def test_a_kernel_that_cannot_get_memory_says_so_and_works_once_it_can():
    code = """
import resource, numpy as np, psutil
from engine.backends.cpu.stencils import MARGIN, TILE, HalideStencils
side = TILE + 2 * MARGIN
bands = list(np.random.default_rng(0).integers(0, 255, (3, side, side, 3), np.uint8))
coarse, lines = np.zeros((side, side), np.float32), np.full((3, side), 1 / 9, np.float32)
def fuse(): return HalideStencils().fuse(bands, coarse, lines, lines)
wanted, ballast, refusals = fuse(), [], 0
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + 2**23, -1))
try:
    while True: ballast.append(bytearray(2**15))
except MemoryError:
    pass
while True:
    ballast.pop()
    try:
        fused = fuse()
        break
    except MemoryError:
        refusals += 1
ballast.clear()
assert refusals > 5 and np.array_equal(fused, wanted)
"""
    assert succeeds(code)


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
from engine.backends.cpu.kernels.calling import Kernel, compiled
from engine.render.plan import Variant
render = "engine.backends.cpu.kernels.render:define"
code = compiled(render, (Variant(True, False, False, False, 8), 8, 128))
def reserve(pages): return mmap.mmap(-1, pages * mmap.PAGESIZE, mmap.MAP_PRIVATE, prot=0)
near, gulf, filling = [reserve(1) for _ in range(20_000)], reserve(2**21), [reserve(2) for _ in range(20_000)]
del near[::2]
Kernel(code)
"""
    assert succeeds(code)
