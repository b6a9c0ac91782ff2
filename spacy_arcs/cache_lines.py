"""Cache lines: arrays that begin one, and fetching them ahead of their use."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from .jit import kernel
from .lanes import call_llvm, in_a_kernel

_CACHE_LINE = 64


@kernel
def empty_rows(n_rows: int, width: int, like: Any) -> Any:
    """Allocate a matrix whose items have the type of those of the array `like`.

    It begins a cache line, since a vector that spans two lines loads at half speed.
    """
    spare = np.empty(n_rows * width + _CACHE_LINE, like.dtype)
    first = -np.int64(spare.ctypes.data) % _CACHE_LINE // spare.itemsize
    return spare[first : first + n_rows * width].reshape(n_rows, width)


def _emit_prefetch(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    start = builder.bitcast(array.data, cgutils.voidptr_t)
    size = builder.mul(array.nitems, array.itemsize)
    to_read, into_nearest_cache, as_data = map(ir.IntType(32), (0, 3, 1))
    with cgutils.for_range_slice(builder, size.type(0), size, size.type(_CACHE_LINE)) as (byte, _):
        operands = [builder.gep(start, [byte]), to_read, into_nearest_cache, as_data]
        call_llvm(builder, "llvm.prefetch.p0i8", ir.VoidType(), operands)
    return context.get_dummy_value()


@in_a_kernel(_emit_prefetch, lambda array: types.none, types.Array)
def prefetch(array: Any) -> None:
    """Have the CPU start to fetch a small, contiguous array that a kernel will soon use."""
