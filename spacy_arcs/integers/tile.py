"""The innermost loop of an integer product, written as LLVM vector code.

A *tile* of the result is small enough that its sums stay in registers while all inputs go by.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from ..arrays import Ints
from .instructions import BYTE, GROUP, SUM, Instructions, choose_instructions

# The rows and columns that are worked out together. Each CPU's tile divides these.
ROWS, COLUMNS = 8, 32


def sum_products(inputs: Ints, weights: Ints, sums: Ints) -> None:
    """Multiply `ROWS` rows of unsigned bytes by a matrix of signed ones.

    All three arrays are contiguous. With G groups of inputs and B blocks of columns, `inputs` is
    (ROWS, G * GROUP), `weights` is (B, G, COLUMNS, GROUP), and `sums` is (ROWS, B * COLUMNS).
    This body says what is meant. A kernel that calls it gets the vector code below.
    """
    matrix = weights.transpose(1, 3, 0, 2).reshape(inputs.shape[1], sums.shape[1])
    sums[:] = inputs.astype(np.int32) @ matrix


@overload(sum_products)
def _in_a_kernel(inputs, weights, sums):  # type: ignore[no-untyped-def]
    return lambda inputs, weights, sums: _vector_code(inputs, weights, sums)


@intrinsic
def _vector_code(context: Any, inputs: Any, weights: Any, sums: Any) -> Any:
    return types.void(inputs, weights, sums), _emit_product


def _emit_product(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    instructions = choose_instructions(*context.codegen().magic_tuple())
    inputs, weights, sums = (
        context.make_array(kind)(context, builder, value)
        for kind, value in zip(signature.args, arguments, strict=True)
    )
    n_blocks, n_groups, _, _ = cgutils.unpack_tuple(builder, weights.shape)
    index = n_blocks.type
    input_width = builder.mul(n_groups, index(GROUP))
    sums_width = builder.mul(n_blocks, index(COLUMNS))
    block_size = builder.mul(input_width, index(COLUMNS))

    def place(array: Any, row: Any, width: Any, column: Any) -> Any:
        return builder.gep(array.data, [builder.add(builder.mul(row, width), column)])

    with cgutils.for_range(builder, n_blocks) as block:
        for first_column in range(0, COLUMNS, 2 * instructions.lanes):
            its_weights = place(weights, block.index, block_size, index(first_column * GROUP))
            column = builder.add(builder.mul(block.index, index(COLUMNS)), index(first_column))
            for first_row in range(0, ROWS, instructions.rows):
                rows = list(map(index, range(first_row, first_row + instructions.rows)))
                its_inputs = [place(inputs, row, input_width, index(0)) for row in rows]
                its_sums = [place(sums, row, sums_width, column) for row in rows]
                _emit_tile(builder, instructions, n_groups, its_inputs, its_weights, its_sums)


def _emit_tile(
    builder: Any,
    instructions: Instructions,
    n_groups: Any,
    input_rows: list[Any],
    weights: Any,
    result_rows: list[Any],
) -> None:
    """Work out two vectors of sums for each row. The last three arguments are pointers."""
    index, lanes = n_groups.type, instructions.lanes
    sum_vector, byte_vector = ir.VectorType(SUM, lanes), ir.VectorType(BYTE, lanes * GROUP)
    zeros = sum_vector(None)

    def pointer(base: Any, offset: Any, kind: Any) -> Any:
        return builder.bitcast(builder.gep(base, [offset]), kind.as_pointer())

    totals = [[cgutils.alloca_once_value(builder, zeros) for _ in range(2)] for _ in input_rows]
    with cgutils.for_range(builder, n_groups) as group:
        first_input = builder.mul(group.index, index(GROUP))
        its_weights = builder.gep(weights, [builder.mul(first_input, index(COLUMNS))])
        columns = [
            builder.load(pointer(its_weights, index(half * lanes * GROUP), byte_vector), align=1)
            for half in range(2)
        ]
        for row, row_totals in zip(input_rows, totals, strict=True):
            four_inputs = builder.load(pointer(row, first_input, SUM), align=1)
            in_first_lane = builder.insert_element(zeros, four_inputs, SUM(0))
            in_all = builder.bitcast(
                builder.shuffle_vector(in_first_lane, zeros, zeros), byte_vector
            )
            for total, column in zip(row_totals, columns, strict=True):
                builder.store(
                    instructions.step(builder, builder.load(total), in_all, column), total
                )
    for row, row_totals in zip(result_rows, totals, strict=True):
        for half, total in enumerate(row_totals):
            builder.store(
                builder.load(total), pointer(row, index(half * lanes), sum_vector), align=1
            )
