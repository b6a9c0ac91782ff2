"""Sixteen numbers that a kernel treats as one, in the CPU's vector registers.

LLVM vectorises a loop as if its rows were long: it checks each for overlap, and takes 64 floats at
a step. Ours are so short that this can double their time. So the layers' kernels step by `LANES`:

    for at in steps(len(x)):
        store(y, at, 2 * load(x, at) + 1)

Arithmetic works lane by lane, and a plain number counts as that number in each lane. Each
function's body says what is meant. A kernel that calls it gets the vector code beside it.
"""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin, models, register_model, type_callable

LANES = 16
_INDEX = ir.IntType(32)
_INDICES = ir.VectorType(_INDEX, LANES)
_BYTE_ALIGNED = _INDEX(1)

Step = tuple[int, int]  # the first column, and the number of columns from there to the row's end
# It takes Numba's context, a builder, the call's signature and its arguments, and returns a value.
_Emitter = Callable[[Any, Any, Any, Any], Any]


class Lanes(types.Type):
    """The Numba type of `LANES` numbers."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        item = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(item, LANES))


def in_a_kernel(emit: _Emitter, result_type: Any, *kinds: Any) -> Callable[[Any], Any]:
    """Make kernels use `emit` in place of a function whose arguments are of these `kinds`."""

    def register(function: Any) -> Any:
        type_callable(function)(lambda typing: result_type)
        lower_builtin(function, *kinds)(emit)
        return function

    return register


def call_llvm(builder: Any, name: str, result: Any, arguments: Any, **options: Any) -> Any:
    """Emit a call to one of LLVM's own functions."""
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, signature, name)
    return builder.call(function, arguments, **options)


class _Steps(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("Steps", types.UniTuple(types.intp, 2))


@register_model(_Steps)
class _StepsModel(models.StructModel):
    def __init__(self, manager: Any, kind: _Steps) -> None:
        members = [("first", types.EphemeralPointer(types.intp)), ("width", types.intp)]
        super().__init__(manager, kind, members)


@lower_builtin("iternext", _Steps)
@iternext_impl(RefType.UNTRACKED)
def _emit_next(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    state = context.make_helper(builder, signature.args[0], arguments[0])
    first = builder.load(state.first)
    result.set_valid(builder.icmp_signed("<", first, state.width))
    result.yield_(cgutils.pack_array(builder, [first, builder.sub(state.width, first)]))
    builder.store(builder.add(first, first.type(LANES)), state.first)


def _emit_steps(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    state = context.make_helper(builder, signature.return_type)
    state.first = cgutils.alloca_once_value(builder, context.get_constant(types.intp, 0))
    state.width = context.cast(builder, arguments[0], signature.args[0], types.intp)
    return state._getvalue()


@in_a_kernel(_emit_steps, lambda width: _Steps(), types.Integer)
def steps(width: int) -> Iterator[Step]:
    """Cover a row of this width."""
    return ((first, width - first) for first in range(0, width, LANES))


def _emit_zeros(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return context.get_constant_null(signature.return_type)


@in_a_kernel(_emit_zeros, lambda array: Lanes(array.dtype), types.Array)
def zeros_for(array: Any) -> Any:
    """Make lanes of zeros, of the type of the array's items."""
    return np.zeros(LANES, array.dtype)


def _emit_load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer, is_plain, mask = _locate(context, builder, signature, arguments)
    zeros, suffix = _emit_zeros(context, builder, signature, ()), _suffix(signature.return_type)
    result = cgutils.alloca_once(builder, zeros.type)
    with builder.if_else(is_plain, likely=True) as (plain, masked):
        with plain:
            builder.store(builder.load(pointer, align=1), result)
        with masked:
            name = f"llvm.masked.load.{suffix}.p0{suffix}"
            operands = [pointer, _BYTE_ALIGNED, mask, zeros]
            builder.store(call_llvm(builder, name, zeros.type, operands), result)
    return builder.load(result)


@in_a_kernel(_emit_load, lambda row, at: _lanes_of(row), types.Array, types.UniTuple)
def load(row: Any, at: Step) -> Any:
    """Read a step of a contiguous row. Lanes past its end are zero."""
    lanes, columns = zeros_for(row), _columns(at)
    lanes[: len(columns)] = row[columns]
    return lanes


def _emit_store(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer, is_plain, mask = _locate(context, builder, signature, arguments)
    lanes, suffix = arguments[2], _suffix(signature.args[2])
    with builder.if_else(is_plain, likely=True) as (plain, masked):
        with plain:
            builder.store(lanes, pointer, align=1)
        with masked:
            name = f"llvm.masked.store.{suffix}.p0{suffix}"
            call_llvm(builder, name, ir.VoidType(), [lanes, pointer, _BYTE_ALIGNED, mask])
    return context.get_dummy_value()


def _store_type(row: Any, at: Any, lanes: Any) -> Any:
    return types.none if lanes == _lanes_of(row) else None


@in_a_kernel(_emit_store, _store_type, types.Array, types.UniTuple, Lanes)
def store(row: Any, at: Step, lanes: Any) -> None:
    """Write a step of a contiguous row. Lanes past its end are dropped."""
    columns = _columns(at)
    row[columns] = lanes[: len(columns)]


def _emit_total(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    zero = context.get_constant(signature.return_type, 0)
    name = f"llvm.vector.reduce.fadd.{_suffix(signature.args[0])}"
    return call_llvm(builder, name, zero.type, [zero, *arguments], fastmath=("reassoc", "nsz"))


@in_a_kernel(_emit_total, lambda floats: floats.dtype, Lanes)
def total(floats: Any) -> Any:
    return floats.sum()


def _emit_highest(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    name = f"llvm.vector.reduce.smax.{_suffix(signature.args[0])}"
    return call_llvm(builder, name, arguments[0].type.element, arguments)


@in_a_kernel(_emit_highest, lambda integers: integers.dtype, Lanes)
def highest(integers: Any) -> Any:
    return integers.max()


def _emit_floats(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.sitofp(arguments[0], context.get_value_type(signature.return_type))


@in_a_kernel(_emit_floats, lambda integers: Lanes(types.float32), Lanes)
def as_floats(integers: Any) -> Any:
    return integers.astype(np.float32)


def _emit_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    name = f"llvm.rint.{_suffix(signature.args[0])}"
    integers = builder.fptosi(call_llvm(builder, name, arguments[0].type, arguments), _INDICES)
    return builder.trunc(integers, context.get_value_type(signature.return_type))


@in_a_kernel(_emit_bytes, lambda floats: Lanes(types.uint8), Lanes)
def as_bytes(floats: Any) -> Any:
    """Round to the nearest integers, and keep the lowest byte of each."""
    return np.rint(floats).astype(np.int32).astype(np.uint8)


def at_least(lanes: Any, floor: Any) -> Any:
    """Raise the lanes that are under `floor` to it. NaN stays."""
    return np.where(lanes < floor, floor, lanes)


def at_most(lanes: Any, ceiling: Any) -> Any:
    """Lower the lanes that are over `ceiling` to it. NaN stays."""
    return np.where(lanes > ceiling, ceiling, lanes)


def _columns(at: Step) -> Any:
    """List a step's columns. Unlike a slice, they raise an error if the row is too short."""
    first, n_left = at
    return np.arange(first, first + min(n_left, LANES))


def _lanes_of(row: Any) -> Lanes | None:
    return Lanes(row.dtype) if row.ndim == 1 and row.is_contig else None


def _suffix(kind: Lanes) -> str:
    """Spell a vector's type as in the names of LLVM's functions."""
    return f"v{LANES}{'f' if isinstance(kind.dtype, types.Float) else 'i'}{kind.dtype.bitwidth}"


def _locate(context: Any, builder: Any, signature: Any, arguments: Any) -> tuple[Any, Any, Any]:
    """Return a pointer to a step of a row, whether to do without a mask, and that mask."""
    kind = signature.args[0]
    row = context.make_array(kind)(context, builder, arguments[0])
    first, n_left = cgutils.unpack_tuple(builder, arguments[1])
    vector = context.get_value_type(Lanes(kind.dtype))
    pointer = builder.bitcast(builder.gep(row.data, [first]), vector.as_pointer())
    limits = _in_each_lane(builder, builder.trunc(n_left, _INDEX))
    mask = builder.icmp_signed("<", _INDICES(list(range(LANES))), limits)
    _, _, features = context.codegen().magic_tuple()
    if "+avx512bw" in features.split(","):  # where a mask costs less than a branch
        return pointer, cgutils.false_bit, mask
    return pointer, builder.icmp_signed(">=", n_left, n_left.type(LANES)), mask


def _in_each_lane(builder: Any, number: Any) -> Any:
    zeros = ir.VectorType(number.type, LANES)(None)
    in_first = builder.insert_element(zeros, number, _INDEX(0))
    return builder.shuffle_vector(in_first, zeros, _INDICES(None))


def _pairwise(function: Any, for_floats: Any, for_integers: Any = None) -> None:
    """Let kernels give `function` lanes for either or both of its arguments.

    `for_floats` and `for_integers` take a builder and two vectors.
    """

    def operation(kind: Lanes) -> Any:
        return for_floats if isinstance(kind.dtype, types.Float) else for_integers

    def result_type(left: Any, right: Any) -> Lanes | None:
        kinds = [kind for kind in (left, right) if isinstance(kind, Lanes)]
        return kinds[0] if len(set(kinds)) == 1 and operation(kinds[0]) else None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = signature.return_type
        vectors = [
            value
            if isinstance(kind, Lanes)
            else _in_each_lane(builder, context.cast(builder, value, kind, result.dtype))
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        return operation(result)(builder, *vectors)

    type_callable(function)(lambda typing: result_type)
    for kinds in (Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes):
        lower_builtin(function, *kinds)(emit)


def _limit(compare: Any, relation: str) -> Any:
    return lambda builder, lanes, limit: builder.select(
        compare(builder, relation, lanes, limit), limit, lanes
    )


_Builder = ir.IRBuilder
_pairwise(operator.add, _Builder.fadd, _Builder.add)
_pairwise(operator.iadd, _Builder.fadd, _Builder.add)
_pairwise(operator.sub, _Builder.fsub, _Builder.sub)
_pairwise(operator.mul, _Builder.fmul, _Builder.mul)
_pairwise(operator.truediv, _Builder.fdiv)
_pairwise(operator.and_, None, _Builder.and_)
_pairwise(at_least, _limit(_Builder.fcmp_ordered, "<"), _limit(_Builder.icmp_signed, "<"))
_pairwise(at_most, _limit(_Builder.fcmp_ordered, ">"), _limit(_Builder.icmp_signed, ">"))
