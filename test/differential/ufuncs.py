"""The expected result of an elementwise op, in NumPy's choice of dtypes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from compare import AnyTie, Near, finite_size, limits, ulp
from dtypes import BFLOAT16, FLOAT16, FLOAT32
from oracle import cast, dtypes_in, is_inexact, plain, wide, working
from rules import use


@dataclass(frozen=True)
class Ufunc:
    like: np.ufunc
    """Chooses the dtypes, and which are refused."""
    function: Callable | None = None
    """The values, if they are not those of `like`."""
    ulps: float = 0
    complex_ulps: float = 0
    """Of the magnitude of the whole number."""
    slack: Callable | None = None
    """From the exact result and the operands, the magnitude whose ULP counts, if not the result's."""
    reference_error: float = 0
    """Relative, of a function from SciPy, which also flushes subnormal results."""
    is_product: bool = False
    """Whether complex parts are multiplied, which NumPy fuses with the sum on some processors."""
    any_tie: bool = False


def loop_dtypes(like: np.ufunc, operands: list, dtype: np.dtype | None) -> list[np.dtype]:
    """The dtype of each operand in NumPy's inner loop, then that of the result."""
    given = dtypes_in(operands if dtype is None else dtype)
    half = FLOAT32 if FLOAT16 in given and BFLOAT16 in given else FLOAT16

    def stand_in(x: Any) -> Any:
        own = np.dtype(bool) if isinstance(x, bool) else x.dtype if isinstance(x, np.ndarray) else x
        return (half if own == BFLOAT16 else own) if isinstance(own, np.dtype) else type(x)

    signature = (None,) * like.nin + (None if dtype is None else stand_in(dtype),)
    loop = like.resolve_dtypes((*map(stand_in, operands), None), signature=signature)
    return [BFLOAT16 if x == FLOAT16 and BFLOAT16 in given else x for x in loop]


def converted(x: Any, dtype: np.dtype) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return cast(x, dtype)
    return cast(float(x), dtype) if dtype == BFLOAT16 else np.array(x, dtype)


def apply(op: Ufunc, operands: list, dtype: np.dtype | None = None) -> np.ndarray | AnyTie | Near:
    operands, function = plain(operands), op.function or op.like
    has_bfloat16 = BFLOAT16 in dtypes_in([operands, dtype])
    is_direct = op.function is None and not has_bfloat16
    if is_direct:
        numpy = np.asarray(op.like(*operands, dtype=dtype))
        if not is_inexact(numpy.dtype):
            return numpy
    *loop, result = loop_dtypes(op.like, operands, dtype)
    inputs = [converted(x, own) for x, own in zip(operands, loop)]
    if not is_direct:
        if has_bfloat16:
            use("bfloat16")
        # A step to the next float is the one thing that float32 cannot do for a half type.
        stepped = inputs if op.like is np.nextafter else [cast(x, working(x.dtype)) for x in inputs]
        numpy = cast(function(*stepped), result)

    ulps = op.complex_ulps if loop[0].kind == "c" else op.ulps
    if not ulps or not is_inexact(result):
        return AnyTie(numpy) if op.any_tie else numpy
    inputs = [wide(x) for x in inputs]
    exact = np.asarray(function(*inputs))
    size = op.slack(exact, *inputs) if op.slack else exact
    # The reference has an error of its own where long double is no wider than double.
    bound = ulps * ulp(size, working(result)) + 2 * np.finfo(np.longdouble).eps * np.abs(size)
    if op.reference_error:
        bound += op.reference_error * np.abs(size) + np.finfo("float64").smallest_normal
    if loop[0].kind != "c":
        return Near(numpy, exact, bound, signed_zeros=True)
    largest = sum(finite_size(x) for x in inputs) ** 2 if op.is_product else 0
    unsettled = (largest > limits(result)[2]) & ~(np.abs(exact) < limits(result)[2] / 2)
    return Near(numpy, exact, bound, unsettled=unsettled)
