"""Eight float32 lanes as one Numba value, with `+`, `-` and `*`.

Numba's own vectoriser leaves loops of 30 or 40 elements mostly scalar and cannot keep a block of
sums in registers. LLVM maps these values to whatever vector unit the processor has. The functions
work only inside compiled code, on flat float32 arrays, and check no bounds.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

# Compiled callers do not pass an intrinsic's first argument, which Numba's annotations miss.
intrinsic: Callable[..., Any] = extending.intrinsic

WIDTH = 8
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@extending.register_model(_Lanes)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


_lanes = _Lanes()


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_FLOATS(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS([0] * WIDTH))


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """`array[at : at + 8]`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments, _FLOATS), align=4)

    return _lanes(array, types.intp), build


@intrinsic
def spread(typing: Any, array: Any, at: Any) -> Any:
    """`array[at]` in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, ir.FloatType())
        return _repeat(builder, builder.load(address))

    return _lanes(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """`array[at : at + 8] = value`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, _FLOATS)
        builder.store(arguments[2], address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _lanes), build


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """A number in every lane."""
    return _lanes(types.float32), lambda _, builder, __, values: _repeat(builder, values[0])


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes, in float64."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = ir.DoubleType()(0)
        for lane in range(WIDTH):
            single = builder.extract_element(arguments[0], ir.IntType(32)(lane))
            result = builder.fadd(result, builder.fpext(single, ir.DoubleType()), flags=["reassoc"])
        return result

    return types.float64(_lanes), build


@intrinsic
def clip(typing: Any, value: Any, low: Any, high: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value, low, high = arguments
        value = builder.select(builder.fcmp_ordered(">", value, low), value, low)
        return builder.select(builder.fcmp_ordered("<", value, high), value, high)

    return _lanes(_lanes, _lanes, _lanes), build


@intrinsic
def nearest(typing: Any, value: Any) -> Any:
    """Each lane rounded to a whole number."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS])
        rint = cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{WIDTH}f32")
        return builder.call(rint, arguments)

    return _lanes(_lanes), build


@intrinsic
def power_of_two(typing: Any, exponent: Any) -> Any:
    """2 to the power of whole numbers from −126 to 127."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        biased = builder.add(builder.fptosi(arguments[0], _INTEGERS), _INTEGERS([127] * WIDTH))
        return builder.bitcast(builder.shl(biased, _INTEGERS([23] * WIDTH)), _FLOATS)

    return _lanes(_lanes), build


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=["contract"])

        return _lanes(_lanes, _lanes), build

    @extending.overload(symbol, strict=False)
    def implement(left: Any, right: Any) -> Any:
        return (lambda left, right: apply(left, right)) if left == right == _lanes else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
