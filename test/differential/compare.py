"""The kinds of expected value, and how a result is judged against each."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import ml_dtypes
import numpy as np
from asking import cast, wide
from oracle.dtypes import BFLOAT16, FLOAT32, HALVES, is_inexact
from oracle.names import snake
from rules import use


class Difference(Exception):
    pass


@dataclass
class AnyTie:
    """Exact, but for a choice between 0 and -0, or two complex NaNs, that NumPy leaves open."""

    numpy: np.ndarray


@dataclass
class Near:
    """Each element must equal NumPy's, or lie within `bound` of `exact` before it is rounded."""

    numpy: np.ndarray
    exact: np.ndarray
    bound: Any
    signed_zeros: bool = False
    unsettled: Any = False
    """Where an infinity or NaN depends on the order of the steps, and any result passes."""


@dataclass
class Property:
    """A result that has some freedom: `like` gives its dtypes and shapes, and `check` the rest."""

    like: Any
    check: Callable[[Any], None]


@cache
def limits(dtype: np.dtype) -> tuple[float, float, float]:
    info = ml_dtypes.finfo(dtype)
    return float(info.eps), float(info.smallest_subnormal), float(info.max)


def ulp(x: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """The gap between floats of `dtype` at the magnitude of each finite element."""
    eps, tiny, _ = limits(dtype)
    size = np.abs(x)
    gap = np.ldexp(np.longdouble(eps / 2), np.frexp(size)[1])
    return np.where((size > 0) & np.isfinite(size), np.maximum(gap, tiny), tiny)


def parts(x: np.ndarray) -> np.ndarray:
    """With a new first axis for the real and imaginary parts."""
    x = x.astype(FLOAT32) if x.dtype == BFLOAT16 else x
    return np.stack([x.real, x.imag]) if x.dtype.kind == "c" else x[None]


def finite_size(x: np.ndarray) -> np.ndarray:
    """Magnitudes, without the parts that are infinite or NaN."""
    sizes = np.abs(parts(np.asarray(x)))
    return np.where(np.isfinite(sizes), sizes, 0).sum(0)


def same(a: np.ndarray, b: np.ndarray, *, signed_zeros: bool) -> np.ndarray:
    equal = (a == b) & (np.signbit(a) == np.signbit(b)) if signed_zeros else a == b
    return equal | (np.isnan(a) & np.isnan(b))


def within(got: np.ndarray, expected: Near) -> np.ndarray:
    dtype, numpy = got.dtype, parts(expected.numpy)
    exact = wide(expected.exact)
    got, exact = (
        parts(got),
        parts(exact + 0j if dtype.kind == "c" and exact.dtype.kind != "c" else exact),
    )
    bound = np.where(np.isfinite(expected.bound), expected.bound, 0) + ulp(exact, dtype) / 2
    if dtype in HALVES:
        # They are rounded from float32.
        bound += ulp(exact, FLOAT32) / 2
    overflows = np.isinf(got) & (np.sign(got) * exact + bound > limits(dtype)[2])
    close = (np.abs(got - exact) <= bound) | same(got, exact, signed_zeros=False) | overflows
    if expected.signed_zeros:
        close &= (exact != 0) | (got != 0) | (np.signbit(got) == np.signbit(exact))
    equal = same(got, numpy, signed_zeros=expected.signed_zeros)
    if (close & ~equal & ~np.isfinite(numpy)).any():
        use("no needless overflow")
    if (~close & ~equal & expected.unsettled).any():
        use("order of infinities")
    return close | equal | expected.unsettled


def require(passes: Any, what: str) -> None:
    if not np.all(passes):
        raise Difference(what)


def compare_form(got: Any, like: np.ndarray) -> None:
    if not isinstance(got, np.ndarray):
        raise Difference(f"got {got!r}, but NumPy an array")
    if (got.dtype, got.shape) != (like.dtype, like.shape):
        raise Difference(
            f"got {got.dtype}{list(got.shape)}, but NumPy {like.dtype}{list(like.shape)}"
        )


def compare_array(got: Any, expected: np.ndarray | AnyTie | Near) -> None:
    numpy = array_of(expected)
    compare_form(got, numpy)
    if got.tobytes() == numpy.tobytes():
        return
    if not is_inexact(got.dtype):
        passes = (got == numpy)[None]
    elif isinstance(expected, Near):
        passes = within(got, expected)
    else:
        passes = same(parts(got), parts(numpy), signed_zeros=True)
        if isinstance(expected, AnyTie) and not passes.all():
            use("ties")
            passes = ((got == numpy) | (np.isnan(got) & np.isnan(numpy)))[None]
    if not passes.all():
        wrong = np.argwhere(~passes.all(0))
        at = tuple(wrong[0].tolist())
        text = f"{len(wrong)} of {got.size} differ; at {list(at)} got {got[at]!s}, but NumPy {numpy[at]!s}"
        if isinstance(expected, Near):
            exact, bound = (
                np.broadcast_to(x, got.shape)[at] for x in (expected.exact, expected.bound)
            )
            text += f" (exact {exact!s} ± {bound:.2g})"
        raise Difference(text, at)


def compare(got: Any, expected: Any, leaf: Callable = compare_array) -> None:
    if isinstance(expected, Property):
        compare(got, expected.like, compare_form)
        expected.check(got)
    elif isinstance(expected, np.ndarray | AnyTie | Near):
        leaf(got, expected)
    elif isinstance(expected, dict):
        fields = (
            {key if key in expected else snake(key): item for key, item in got.items()}
            if isinstance(got, dict)
            else {}
        )
        require(
            fields.keys() == expected.keys(),
            f"got the fields {list(fields)}, but NumPy {list(expected)}",
        )
        for key, item in expected.items():
            compare(fields[key], item, leaf)
    elif isinstance(expected, list | tuple):
        require(
            isinstance(got, list) and len(got) == len(expected),
            f"NumPy gives a list of {len(expected)}",
        )
        for pair in zip(got, expected):
            compare(*pair, leaf)
    elif isinstance(got, np.ndarray) or (got != expected and (got == got or expected == expected)):
        raise Difference(f"got {got!r}, but NumPy {expected!r}")


def array_of(expected: Any) -> np.ndarray | None:
    """NumPy's answer, if it is one array."""
    array = getattr(expected, "numpy", expected)
    return array if isinstance(array, np.ndarray) else None


def stored(expected: np.ndarray | AnyTie | Near, dtype: np.dtype) -> np.ndarray | AnyTie | Near:
    """What is expected of an `out` of `dtype`."""
    if isinstance(expected, np.ndarray):
        return cast(expected, dtype)
    own, result = expected.numpy.dtype, replace(expected, numpy=cast(expected.numpy, dtype))
    if isinstance(expected, Near) and own != dtype and is_inexact(own):
        result.bound = expected.bound + ulp(wide(expected.exact), own)
        result.unsettled = expected.unsettled | (
            np.abs(expected.exact) + result.bound > limits(own)[2]
        )
    return result
