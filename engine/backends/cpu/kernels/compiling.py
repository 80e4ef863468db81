"""Compiles one kernel, in a process of its own: Halide holds Python's lock for a second as it works."""

import pickle
import pkgutil
import re
import sys
import warnings
from functools import reduce
from pathlib import Path

import halide as hl

# Without Halide's runtime, which alone takes longer to compile than any kernel here.
BARE = (hl.TargetFeature.NoRuntime, hl.TargetFeature.NoAsserts, hl.TargetFeature.NoBoundsQuery)
LOADABLE = {
    hl.TargetOS.Windows: [hl.TargetFeature.JIT],  # ELF in place of COFF, which llvmlite cannot load
    # A plain call on Apple's processors reaches 128 MB, and LLVM aborts if `memcpy` lies further off.
    hl.TargetOS.OSX: [hl.TargetFeature.LLVMLargeCodeModel],
}


def compile_kernel(definition: str, options: tuple[object, ...], output: Path) -> None:
    """Writes the code, and beside it the memory that it needs and the modules that it was made with."""
    # float32 is what the shared arithmetic means by a Python constant.
    warnings.filterwarnings("ignore", "The floating-point value .* by Halide", RuntimeWarning)
    result, inputs = pkgutil.resolve_name(definition)(*options)
    host, listing = hl.get_host_target(), output.with_suffix(".ll")
    features = [*BARE, hl.TargetFeature.UserContext, *LOADABLE.get(host.os, [])]
    files = {hl.OutputFileType.object: str(output), hl.OutputFileType.llvm_assembly: str(listing)}
    result.compile_to(files, inputs, "kernel", reduce(hl.Target.with_feature, features, host))
    sizes = re.findall(r"call .*@halide_malloc\(.* (\S+)\)", listing.read_text())
    if not all(size.isdigit() for size in sizes):
        sys.exit("each stage must have a fixed size, so that its memory can be set aside beforehand")
    output.with_suffix(".needs").write_bytes(pickle.dumps((list(map(int, sizes)), _imported_files())))


def _imported_files() -> list[str]:
    names = [name for name in sys.modules if name.partition(".")[0] not in sys.stdlib_module_names]
    files = [getattr(sys.modules[name], "__file__", None) for name in names]
    return [file for file in files if file and Path(file).is_file()]


if __name__ == "__main__":
    compile_kernel(*pickle.load(sys.stdin.buffer))
