"""Compiles one kernel, in a process of its own: Halide holds Python's lock for a second as it works."""

import pickle
import pkgutil
import sys
import warnings

import halide as hl

# Without Halide's runtime, which alone takes longer to compile than any kernel here.
BARE = (hl.TargetFeature.NoRuntime, hl.TargetFeature.NoAsserts, hl.TargetFeature.NoBoundsQuery)


def compile_kernel(definition: str, options: tuple[object, ...], output: str) -> None:
    # float32 is what the shared arithmetic means by a Python constant.
    warnings.filterwarnings("ignore", "The floating-point value .* by Halide", RuntimeWarning)
    result, inputs = pkgutil.resolve_name(definition)(*options)
    target = hl.get_host_target()
    for feature in BARE:
        target = target.with_feature(feature)
    result.compile_to_object(output, inputs, "kernel", target)


if __name__ == "__main__":
    compile_kernel(*pickle.load(sys.stdin.buffer))
