"""Calling a compiled kernel on arrays.

A kernel is defined by a function that returns its output `Func` and its inputs. It uses one thread, and
checks no bounds: its caller must pass all that it reads.
"""

import ctypes
import threading
from collections import defaultdict
from functools import cache

import llvmlite.binding as llvm
import numpy as np

from engine.backends.cpu.kernels.store import machine_code

_TYPE_CODES = {"i": 0, "u": 1, "f": 2}
# All of Halide's runtime that a kernel needs: aligned memory with room to spare, its origin noted before it.
_RUNTIME = """
declare ptr @malloc(i64)
declare void @free(ptr)
define ptr @halide_malloc(ptr %context, i64 %size) {
  %room = add i64 %size, 256
  %origin = call ptr @malloc(i64 %room)
  %address = ptrtoint ptr %origin to i64
  %last = or i64 %address, 127
  %before = inttoptr i64 %last to ptr
  %note = getelementptr i8, ptr %before, i64 -7
  store ptr %origin, ptr %note
  %aligned = getelementptr i8, ptr %before, i64 1
  ret ptr %aligned
}
define void @halide_free(ptr %context, ptr %aligned) {
  %note = getelementptr i8, ptr %aligned, i64 -8
  %origin = load ptr, ptr %note
  call void @free(ptr %origin)
  ret void
}
"""
_loading: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)


class Buffer(ctypes.Structure):
    """Halide's `halide_buffer_t`. Its first dimension is an array's last."""

    _fields_ = (
        ("device", ctypes.c_uint64),
        ("device_interface", ctypes.c_void_p),
        ("host", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("type_code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("dimensions", ctypes.c_int32),
        ("dim", ctypes.POINTER(ctypes.c_int32)),
        ("padding", ctypes.c_void_p),
    )

    def __init__(self, array: np.ndarray, *first: int) -> None:
        """`first` gives the leading axes' first coordinates, where the array is part of a larger one."""
        starts = [*first, *[0] * (array.ndim - len(first))]
        axes = [
            (s, n, step // array.itemsize, 0)
            for s, n, step in zip(starts, array.shape, array.strides, strict=True)
        ]
        dim = (ctypes.c_int32 * (4 * array.ndim))(*(number for axis in axes[::-1] for number in axis))
        kind = _TYPE_CODES[array.dtype.kind], 8 * array.itemsize, 1
        super().__init__(0, None, array.ctypes.data, 0, *kind, array.ndim, dim)
        self._array = array  # must outlive the pointer to it


class Kernel:
    def __init__(self, code: bytes) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine()
        # This memory manager keeps code and constants together. Over 2 GB apart, LLVM would abort.
        self._linker = llvm.create_mcjit_compiler(llvm.parse_assembly(_RUNTIME), machine, use_lmm=True)
        self._linker.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._linker.finalize_object()
        self._function = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(
            self._linker.get_function_address("kernel_argv")
        )

    def __call__(self, *arguments: Buffer | np.ndarray | int) -> None:
        """The inputs in their order, and then the output. Other threads run meanwhile."""
        held = [
            Buffer(one)
            if isinstance(one, np.ndarray)
            else one
            if isinstance(one, Buffer)
            else ctypes.c_int32(one)
            for one in arguments
        ]
        self._function((ctypes.c_void_p * len(held))(*map(ctypes.addressof, held)))


def kernel(definition: str, *options: object) -> Kernel:
    """`definition` is `module:function` within this package, and `options` are that function's arguments."""
    with _loading[definition, options]:
        return _loaded(f"{__package__}.{definition}", options)


@cache
def _loaded(definition: str, options: tuple[object, ...]) -> Kernel:
    return Kernel(machine_code(definition, options))
