"""Several float32 or float64 lanes as one Numba value, with `+`, `-` and `*`.

Numba's own vectoriser leaves loops of 30 or 40 elements mostly scalar and cannot keep a block of
sums in registers. LLVM maps these values to whatever vector unit the processor has. The functions
work only inside compiled code, on flat arrays, and check no bounds. `load`, `spread`, `store`
and the operators take either type.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config

# Compiled callers do not pass an intrinsic's first argument, which Numba's annotations miss.
intrinsic: Callable[..., Any] = extending.intrinsic

#: The lanes of float64.
WIDTH = 8
_config: Any = config
_FEATURES = _config.CPU_FEATURES
#: The lanes of float32. Sixteen pay only where one register holds them.
SINGLES = (
    16 if "+avx512f" in (codegen.get_host_cpu_features() if _FEATURES is None else _FEATURES) else 8
)
_FLOATS = ir.VectorType(ir.FloatType(), SINGLES)
_INTEGERS = ir.VectorType(ir.IntType(32), SINGLES)


def _vector(element: Any) -> Any:
    return _FLOATS if element == ir.FloatType() else ir.VectorType(element, WIDTH)


class _Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@extending.register_model(_Lanes)
class _LanesModel(extending.models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _vector(manager[kind.dtype].get_value_type()))


_lanes = _Lanes(types.float32)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


def _repeat(builder: Any, value: Any) -> Any:
    empty = _vector(value.type)(ir.Undefined)
    first = builder.insert_element(empty, value, ir.IntType(32)(0))
    zeros = ir.VectorType(ir.IntType(32), first.type.count)(None)
    return builder.shuffle_vector(first, first, zeros)


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    """One value a lane, from `array[at]` on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = context.get_value_type(signature.return_type)
        return builder.load(_address(context, builder, signature, arguments, kind), align=4)

    return _Lanes(array.dtype)(array, types.intp), build


@intrinsic
def spread(typing: Any, array: Any, at: Any) -> Any:
    """`array[at]` in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(
            context, builder, signature, arguments, context.get_value_type(array.dtype)
        )
        return _repeat(builder, builder.load(address))

    return _Lanes(array.dtype)(array, types.intp), build


@intrinsic
def store(typing: Any, array: Any, at: Any, value: Any) -> Any:
    """The lanes into `array[at]` and on."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _address(context, builder, signature, arguments, arguments[2].type)
        builder.store(arguments[2], address, align=4)
        return context.get_dummy_value()

    return types.none(array, types.intp, _Lanes(array.dtype)), build


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """A number in every lane."""
    return _lanes(types.float32), lambda _, builder, __, values: _repeat(builder, values[0])


@intrinsic
def repeat(typing: Any, value: Any) -> Any:
    """The same in float64."""
    return _Lanes(types.float64)(types.float64), lambda _, builder, __, values: _repeat(
        builder, values[0]
    )


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """The sum of the lanes, in float64."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = ir.DoubleType()(0)
        for lane in range(SINGLES):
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
        rint = cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{SINGLES}f32")
        return builder.call(rint, arguments)

    return _lanes(_lanes), build


@intrinsic
def power_of_two(typing: Any, exponent: Any) -> Any:
    """2 to the power of whole numbers from −126 to 127."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        biased = builder.add(builder.fptosi(arguments[0], _INTEGERS), _INTEGERS([127] * SINGLES))
        return builder.bitcast(builder.shl(biased, _INTEGERS([23] * SINGLES)), _FLOATS)

    return _lanes(_lanes), build


@intrinsic
def count_bits(typing: Any, word: Any) -> Any:
    """The number of ones in a single 64-bit word."""
    return types.int64(types.uint64), lambda _, builder, __, values: builder.ctpop(values[0])


def _define(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments, flags=["contract"])

        return left(left, left), build

    @extending.overload(symbol, strict=False)
    def implement(left: Any, right: Any) -> Any:
        alike = isinstance(left, _Lanes) and left == right
        return (lambda left, right: apply(left, right)) if alike else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
