"""Compiles one kernel, in a process of its own: Halide holds Python's lock for a second as it works."""

import pickle
import pkgutil
import sys
import warnings
from functools import reduce

import halide as hl

# Without Halide's runtime, which alone takes longer to compile than any kernel here.
BARE = (hl.TargetFeature.NoRuntime, hl.TargetFeature.NoAsserts, hl.TargetFeature.NoBoundsQuery)
LOADABLE = {
    hl.TargetOS.Windows: [hl.TargetFeature.JIT],  # ELF in place of COFF, which llvmlite cannot load
    # A plain call on Apple's processors reaches 128 MB, and LLVM aborts if `memcpy` lies further off.
    hl.TargetOS.OSX: [hl.TargetFeature.LLVMLargeCodeModel],
}


def compile_kernel(definition: str, options: tuple[object, ...], output: str) -> None:
    # float32 is what the shared arithmetic means by a Python constant.
    warnings.filterwarnings("ignore", "The floating-point value .* by Halide", RuntimeWarning)
    result, inputs = pkgutil.resolve_name(definition)(*options)
    host = hl.get_host_target()
    target = reduce(hl.Target.with_feature, [*BARE, *LOADABLE.get(host.os, [])], host)
    result.compile_to_object(output, inputs, "kernel", target)


if __name__ == "__main__":
    compile_kernel(*pickle.load(sys.stdin.buffer))
