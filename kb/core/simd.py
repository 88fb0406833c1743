"""Short vectors of unsigned counts for numba, written in LLVM's own vector operations.

No instruction set is named. LLVM emits byte shuffles where the processor has them (SSSE3, AVX2,
AVX-512, NEON), and ordinary instructions where it does not.

Vectors are kept in arrays whose one field, `counts`, gives their number of lanes and lane type.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_jitable, register_model
from numpy.typing import NDArray

Vector = Any
Vectors = NDArray[np.void]

_Function = TypeVar("_Function", bound=Callable[..., Any])
_INDEX = ir.IntType(32)
_WORD = ir.IntType(64)
_MIXERS = (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB)


class _VectorType(types.Type):
    def __init__(self, lanes: int, bits: int) -> None:
        self.lanes, self.bits, self.suffix = lanes, bits, f"v{lanes}i{bits}"
        super().__init__(f"Vector({lanes} x u{bits})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


@register_model(_VectorType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, kind.llvm)  # type: ignore[no-untyped-call]


def inlined(function: _Function) -> _Function:
    """Compile a helper into its kernel, with no reference counts, which would outweigh it."""
    return register_jitable(_nrt=False, forceinline=True)(function)


def _operation(typing: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(typing))


def _held_by(array: Any) -> _VectorType:
    field = array.dtype.typeof("counts")
    return _VectorType(field.shape[0], field.dtype.bitwidth)


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _held_by(array).llvm.as_pointer()), [arguments[1]])


def _call(builder: Any, name: str, result: Any, arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"),  # type: ignore[no-untyped-call]
        arguments,
    )


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), _WORD)


@_operation
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector at an index of an array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=1)

    return _held_by(array)(array, types.int64), generate


@_operation
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector at an index of an array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=1)

    return types.none(array, types.int64, vector), generate


@_operation
def shuffle(_: Any, vector: Any, sources: Any) -> Any:
    """The vector whose lane i is lane `sources[i]` of this one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = ir.Constant(vector.llvm, None)
        for lane in map(_INDEX, range(vector.lanes)):
            source = builder.extract_element(arguments[1], lane)
            count = builder.extract_element(arguments[0], source)
            result = builder.insert_element(result, count, lane)
        return result

    return vector(vector, vector), generate


def _lane_by_lane(name: str) -> Callable[..., Any]:
    def typing(_: Any, left: Any, right: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return _call(builder, f"{name}.{left.suffix}", left.llvm, arguments)

        return left(left, left), generate

    return _operation(typing)


minimum = _lane_by_lane("umin")
saturating_difference = _lane_by_lane("usub.sat")
saturating_sum = _lane_by_lane("uadd.sat")


@_operation
def greatest(_: Any, vector: Any) -> Any:
    """The greatest count in a vector."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lane = _call(builder, f"vector.reduce.umax.{vector.suffix}", vector.llvm.element, arguments)
        return builder.zext(lane, _WORD)

    return types.int64(vector), generate


@_operation
def above(_: Any, vector: Any, bound: Any) -> Any:
    """A mask of the lanes whose count exceeds the bound, which must fit a lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = ir.Constant(vector.llvm, None)
        lane = builder.trunc(arguments[1], vector.llvm.element)
        first = builder.insert_element(zeros, lane, _INDEX(0))
        everywhere = ir.Constant(ir.VectorType(_INDEX, vector.lanes), None)
        bounds = builder.shuffle_vector(first, zeros, everywhere)
        return _bits(builder, builder.icmp_unsigned(">", arguments[0], bounds))

    return types.int64(vector, types.int64), generate


@_operation
def equal(_: Any, left: Any, right: Any) -> Any:
    """Whether two vectors agree in every lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        differing = _bits(builder, builder.icmp_unsigned("!=", *arguments))
        return builder.icmp_unsigned("==", differing, _WORD(0))

    return types.boolean(left, left), generate


@_operation
def digest(_: Any, vector: Any) -> Any:
    """A hash: each pair of words is multiplied to 128 bits, and the halves are folded together."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        count, double = vector.lanes * vector.bits // 64, ir.IntType(128)
        words = builder.bitcast(arguments[0], ir.VectorType(_WORD, count))
        result = _WORD(_MIXERS[0])
        for first in range(0, count, 2):
            left = builder.xor(builder.extract_element(words, _INDEX(first)), result)
            right = builder.extract_element(words, _INDEX(first + 1))
            right = builder.xor(right, _WORD(_MIXERS[1]))
            product = builder.mul(builder.zext(left, double), builder.zext(right, double))
            high = builder.trunc(builder.lshr(product, double(64)), _WORD)
            result = builder.xor(builder.trunc(product, _WORD), high)
        return builder.mul(result, _WORD(_MIXERS[2]))

    return types.uint64(vector), generate


@_operation
def first(_: Any, vector: Any) -> Any:
    """The count in lane 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.zext(builder.extract_element(arguments[0], _INDEX(0)), _WORD)

    return types.int64(vector), generate


@_operation
def with_first(_: Any, vector: Any, count: Any) -> Any:
    """The vector with another count in lane 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lane = builder.trunc(arguments[1], vector.llvm.element)
        return builder.insert_element(arguments[0], lane, _INDEX(0))

    return vector(vector, types.int64), generate


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start fetching an item of any array, which will be wanted soon."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        for_reading, keep_near, as_data = _INDEX(0), _INDEX(3), _INDEX(1)
        _call(builder, "prefetch.p0", ir.VoidType(), [address, for_reading, keep_near, as_data])

    return types.none(array, types.int64), generate
