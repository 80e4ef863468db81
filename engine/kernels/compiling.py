"""Compiles one kernel, in a process of its own: Halide holds Python's lock for a second as it works."""

import pickle
import pkgutil
import sys
import warnings
from functools import reduce

import halide as hl

# Without Halide's runtime, which alone takes longer to compile than any kernel here.
BARE = (hl.TargetFeature.NoRuntime, hl.TargetFeature.NoAsserts, hl.TargetFeature.NoBoundsQuery)


def loadable(machine: hl.Target) -> hl.Target:
    """On Windows llvmlite loads only ELF, which Halide writes there in place of COFF if told JIT."""
    features = (*BARE, hl.TargetFeature.JIT) if machine.os == hl.TargetOS.Windows else BARE
    return reduce(hl.Target.with_feature, features, machine)


def compile_kernel(definition: str, options: tuple[object, ...], output: str) -> None:
    # float32 is what the shared arithmetic means by a Python constant.
    warnings.filterwarnings("ignore", "The floating-point value .* by Halide", RuntimeWarning)
    result, inputs = pkgutil.resolve_name(definition)(*options)
    result.compile_to_object(output, inputs, "kernel", loadable(hl.get_host_target()))


if __name__ == "__main__":
    compile_kernel(*pickle.load(sys.stdin.buffer))
