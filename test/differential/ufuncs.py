"""The expected result of an elementwise op, in NumPy's choice of dtypes."""

from typing import Any

import numpy as np
from asking import cast, dtypes_in, plain, wide
from compare import AnyTie, Near, finite_size, limits, ulp
from oracle.dtypes import BFLOAT16, is_inexact, loop_dtypes, working
from oracle.row import Row
from rules import use


def converted(x: Any, dtype: np.dtype) -> np.ndarray:
    if isinstance(x, np.ndarray):
        return cast(x, dtype)
    return cast(float(x), dtype) if dtype == BFLOAT16 else np.array(x, dtype)


def apply(row: Row, operands: list, dtype: np.dtype | None = None) -> np.ndarray | AnyTie | Near:
    operands, function = plain(operands), row.function
    has_bfloat16 = BFLOAT16 in dtypes_in([operands, dtype])
    is_direct = row.like is None and not has_bfloat16
    if is_direct:
        numpy = np.asarray(function(*operands, dtype=dtype))
        if not is_inexact(numpy.dtype):
            return numpy
    *loop, result = loop_dtypes(row.ufunc, operands, dtype)
    inputs = [converted(x, own) for x, own in zip(operands, loop)]
    if not is_direct:
        if has_bfloat16:
            use("bfloat16")
        # A step to the next float is the one thing that float32 cannot do for a half type.
        stepped = (
            inputs if row.ufunc is np.nextafter else [cast(x, working(x.dtype)) for x in inputs]
        )
        numpy = cast(function(*stepped), result)

    ulps = row.complex_ulp if loop[0].kind == "c" else row.ulp
    if not ulps or not is_inexact(result):
        return AnyTie(numpy) if row.any_tie else numpy
    inputs = [wide(x) for x in inputs]
    exact = np.asarray(function(*inputs))
    size = row.slack(exact, *inputs) if row.slack else exact
    size = np.maximum(np.abs(size), row.floor)
    # The reference has an error of its own where long double is no wider than double.
    bound = ulps * ulp(size, working(result)) + 2 * np.finfo(np.longdouble).eps * size
    if row.reference_error:
        bound += row.reference_error * size + np.finfo("float64").smallest_normal
    if loop[0].kind != "c":
        return Near(numpy, exact, bound, signed_zeros=True)
    largest = sum(finite_size(x) for x in inputs) ** 2 if row.is_product else 0
    unsettled = (largest > limits(result)[2]) & ~(np.abs(exact) < limits(result)[2] / 2)
    return Near(numpy, exact, bound, unsettled=unsettled)
