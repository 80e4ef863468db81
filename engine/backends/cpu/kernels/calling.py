"""Calling a compiled kernel on arrays.

A kernel is defined by a function that returns its output `Func` and its inputs. It uses one thread, and
checks no bounds: its caller must pass all that it reads.
"""

import ctypes
import threading
from collections import defaultdict
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numpy as np

from engine.backends.cpu.kernels.cache import Compiled, compiled

_TYPE_CODES = {"i": 0, "u": 1, "f": 2}
_ALIGNMENT = 128
# All of Halide's runtime that a kernel needs. A kernel could not stop if memory ran out, so it only borrows
# blocks that were allocated before it started. `stack` holds the number of free ones, then their addresses.
_RUNTIME = """
define ptr @halide_malloc(ptr %stack, i64 %size) {
  %count = load i64, ptr %stack
  %fewer = sub i64 %count, 1
  store i64 %fewer, ptr %stack
  %top = getelementptr ptr, ptr %stack, i64 %count
  %block = load ptr, ptr %top
  ret ptr %block
}
define void @halide_free(ptr %stack, ptr %block) {
  %count = load i64, ptr %stack
  %more = add i64 %count, 1
  store i64 %more, ptr %stack
  %top = getelementptr ptr, ptr %stack, i64 %more
  store ptr %block, ptr %top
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
        strides = [stride // array.itemsize for stride in array.strides]
        axes = list(zip(starts, array.shape, strides, strict=True))
        dim = (ctypes.c_int32 * (4 * array.ndim))(*(number for axis in axes[::-1] for number in (*axis, 0)))
        kind = _TYPE_CODES[array.dtype.kind], 8 * array.itemsize, 1
        super().__init__(0, None, array.ctypes.data, 0, *kind, array.ndim, dim)
        self._array = array  # must outlive the pointer to it


class Kernel:
    def __init__(self, compiled: Compiled) -> None:
        self._block_count = len(compiled.allocations)
        # With room to spare, since a vector may be read from a block's last number.
        self._block_size = _aligned(max(compiled.allocations, default=0)) + _ALIGNMENT
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_default_triple().create_target_machine()
        # This memory manager keeps code and constants together. Over 2 GB apart, LLVM would abort.
        self._linker = llvm.create_mcjit_compiler(llvm.parse_assembly(_RUNTIME), machine, use_lmm=True)
        self._linker.add_object_file(llvm.ObjectFileRef.from_data(compiled.code))
        self._linker.finalize_object()
        address = self._linker.get_function_address("kernel_argv")
        self._function = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)

    def __call__(self, *arguments: Buffer | np.ndarray | int) -> None:
        """The inputs in their order, and then the output. Other threads run meanwhile."""
        count, size = self._block_count, self._block_size
        memory = np.empty(count * size + _ALIGNMENT, np.uint8)
        first = _aligned(memory.ctypes.data)
        stack = (ctypes.c_uint64 * (1 + count))(count, *range(first, first + count * size, size))
        held = [ctypes.pointer(stack), *map(_as_c, arguments)]
        self._function((ctypes.c_void_p * len(held))(*map(ctypes.addressof, held)))


def _aligned(offset: int) -> int:
    return offset + -offset % _ALIGNMENT


def _as_c(argument: Buffer | np.ndarray | int) -> Any:
    if isinstance(argument, np.ndarray):
        return Buffer(argument)
    return argument if isinstance(argument, Buffer) else ctypes.c_int32(argument)


def kernel(definition: str, *options: object) -> Kernel:
    """`definition` is `module:function` within this package, and `options` are that function's arguments."""
    with _loading[definition, options]:
        return _loaded(f"{__package__}.{definition}", options)


@cache
def _loaded(definition: str, options: tuple[object, ...]) -> Kernel:
    return Kernel(compiled(definition, options))
