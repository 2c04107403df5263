"""Asks NumPy, with stridewise's spellings and with bfloat16."""

from collections.abc import Callable
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np
from case import BigInt
from oracle.dtypes import BFLOAT16, FLOAT16, FLOAT32, FLOAT64, INTEGERS, is_inexact, working
from oracle.dtypes import cast as saturating_cast
from oracle.names import snake
from rules import use

REFUSALS = (TypeError, ValueError, IndexError, OverflowError, ZeroDivisionError)


@cache
def epsilon(dtype: np.dtype) -> float:
    return float(ml_dtypes.finfo(dtype).eps) if is_inexact(dtype) else 0.0


def wide(x: Any) -> np.ndarray:
    """In long double, whose range and digits make a result all but exact."""
    x = np.asarray(x)
    return x.astype(working(x.dtype)).astype(
        np.clongdouble if x.dtype.kind == "c" else np.longdouble
    )


def cast(x: Any, dtype: np.dtype) -> np.ndarray:
    """`astype`, with the documented rule for floats that an integer dtype cannot hold."""
    x = np.asarray(x)
    if x.dtype == dtype:
        return x
    x = x.astype(FLOAT32) if x.dtype == BFLOAT16 else x
    if is_inexact(x.dtype) and dtype in INTEGERS:
        info, whole = np.iinfo(dtype), np.trunc(x.real.astype(FLOAT64))
        if not ((whole >= info.min) & (whole < float(info.max + 1))).all():
            use("saturation")
            return saturating_cast(whole, dtype)
    return to_bfloat16(x.real) if dtype == BFLOAT16 else x.astype(dtype)


def to_bfloat16(x: np.ndarray) -> np.ndarray:
    """ml_dtypes rounds to float32 first, which can land on a tie. Step off it, towards `x`."""
    single = x.astype(FLOAT32)
    is_false_tie = (single.view("uint32") & 0xFFFF == 0x8000) & (single != x)
    if is_false_tie.any():
        use("bfloat16 rounds once")
        towards = np.where(x > single, np.inf, -np.inf).astype(FLOAT32)
        single = np.where(is_false_tie, np.nextafter(single, towards), single)
    return single.astype(BFLOAT16)


def transform(value: Any, leaf: Callable[[Any], Any]) -> Any:
    if isinstance(value, dict):
        return {key: transform(item, leaf) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return transform(value._asdict(), leaf)
    if isinstance(value, list | tuple):
        return type(value)(transform(item, leaf) for item in value)
    return leaf(value)


def dtypes_in(value: Any) -> list[np.dtype]:
    found = []
    transform(value, lambda x: found.append(getattr(x, "dtype", x)))
    return [x for x in found if isinstance(x, np.dtype)]


def retyped(value: Any, old: list[np.dtype], new: np.dtype) -> Any:
    def leaf(x: Any) -> Any:
        if isinstance(x, np.dtype):
            return new if x in old else x
        return x.astype(new) if isinstance(x, np.ndarray) and x.dtype in old else x

    return transform(value, leaf)


def plain(value: Any) -> Any:
    """NumPy treats only an exact `int` as weak."""
    return transform(value, lambda x: int(x) if isinstance(x, BigInt) else x)


def ask(function: Callable, args: list, options: dict | None = None) -> Any:
    """NumPy's answer. bfloat16 promotes as float16 does, and has the values of float32."""
    call = plain([args, {snake(key): value for key, value in (options or {}).items()}])

    def run(call: list) -> Any:
        result = function(*call[0], **call[1])
        return transform(result, lambda x: np.asarray(x) if isinstance(x, np.generic) else x)

    dtypes = dtypes_in(call)
    if BFLOAT16 not in dtypes:
        return run(call)
    use("bfloat16")
    values = run(retyped(call, [BFLOAT16], FLOAT32))
    if FLOAT16 in dtypes and (call[1].get("dtype") is None or call[1]["dtype"] != BFLOAT16):
        return values
    like = run(retyped(transform(call, order_keeping_half), [BFLOAT16], FLOAT16))
    kinds = iter(dtypes_in(like))

    def narrow(x: Any) -> Any:
        if not isinstance(x, np.ndarray):
            return x
        kind = next(kinds)
        return x.astype(BFLOAT16 if kind == FLOAT16 else kind)

    return transform(values, narrow)


def order_keeping_half(x: Any) -> Any:
    """Keeps finite bfloat16 values finite in float16, so that NumPy refuses nothing more."""
    if isinstance(x, np.ndarray) and x.dtype == BFLOAT16:
        x = x.astype(FLOAT32)
        return np.where(np.isfinite(x), np.clip(x, -3e4, 3e4), x).astype(FLOAT16)
    return x
