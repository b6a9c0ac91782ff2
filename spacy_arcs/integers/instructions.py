"""The CPU's best way to multiply bytes, four pairs at a time, and add them to 32-bit sums.

LLVM does not find these instructions in plain vector code, so they are asked for by name. Every way
gives the same sums, as long as the weights have seven bits: AVX2 adds two products in 16 bits.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding, ir

from ..lanes import call_llvm

GROUP = 4  # bytes that go into each sum at a step
BYTE, SHORT, SUM = ir.IntType(8), ir.IntType(16), ir.IntType(32)

# It takes a builder, a vector of sums, and vectors of unsigned inputs and of signed weights.
Step = Callable[[Any, Any, Any, Any], Any]


class Instructions(NamedTuple):
    name: str
    step: Step
    lanes: int  # sums in a vector
    rows: int  # for which two vectors of sums fit in the registers


@cache
def choose_instructions(triple: str, cpu: str, features: str) -> Instructions:
    """Choose for the CPU that Numba compiles for, which `NUMBA_CPU_NAME` may make an older one."""
    listed = features.split(",")
    if "+avx512vnni" in listed:
        return Instructions("AVX-512 VNNI", _vnni_step, lanes=16, rows=8)
    if "+avxvnni" in listed:
        return Instructions("AVX VNNI", _vnni_step, lanes=8, rows=4)
    if _has_avx2(triple, cpu, features):
        return Instructions("AVX2", _avx2_step, lanes=8, rows=4)
    return Instructions("portable", _portable_step, lanes=4, rows=4)


def _has_avx2(triple: str, cpu: str, features: str) -> bool:
    """Ask LLVM how it would add 32 bytes, since a CPU's name implies features that are unlisted."""
    module = binding.parse_assembly(
        "define <32 x i8> @f(<32 x i8> %a) { %b = add <32 x i8> %a, %a  ret <32 x i8> %b }"
    )
    machine = binding.Target.from_triple(triple).create_target_machine(cpu, features)
    return "vpaddb\t%ymm" in machine.emit_assembly(module)


def _vnni_step(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    if binding.llvm_version_info[0] < 22:  # which took the bytes four to a lane
        inputs, weights = builder.bitcast(inputs, sums.type), builder.bitcast(weights, sums.type)
    name = f"llvm.x86.avx512.vpdpbusd.{32 * sums.type.count}"
    return call_llvm(builder, name, sums.type, [sums, inputs, weights])


def _avx2_step(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    shorts = ir.VectorType(SHORT, 16)
    pairs = call_llvm(builder, "llvm.x86.avx2.pmadd.ub.sw", shorts, [inputs, weights])
    fours = call_llvm(builder, "llvm.x86.avx2.pmadd.wd", sums.type, [pairs, shorts([1] * 16)])
    return builder.add(sums, fours)


def _portable_step(builder: Any, sums: Any, inputs: Any, weights: Any) -> Any:
    """Take the low and the high byte of each 16 bits in turn, which needs no shuffling."""
    shorts = ir.VectorType(SHORT, 2 * sums.type.count)
    inputs, weights = builder.bitcast(inputs, shorts), builder.bitcast(weights, shorts)
    eight = shorts([8] * shorts.count)
    highs = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    inputs, weights = builder.shl(inputs, eight), builder.shl(weights, eight)
    lows = builder.mul(builder.lshr(inputs, eight), builder.ashr(weights, eight))
    pairs = builder.sext(builder.add(highs, lows), ir.VectorType(SUM, shorts.count))
    evens = builder.shuffle_vector(pairs, pairs, sums.type(list(range(0, shorts.count, 2))))
    odds = builder.shuffle_vector(pairs, pairs, sums.type(list(range(1, shorts.count, 2))))
    return builder.add(sums, builder.add(evens, odds))
