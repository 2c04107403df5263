"""Elementwise ops of two operands, and `broadcastAlong`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from case import Case, cases
from draw import STYLES, TAME, Draw
from dtypes import BOOL, DTYPES, FLOAT64, INTEGERS
from families.binary import ALIASES, by_magnitude, divide_unless, rotate
from families.quantize import COMPARISONS
from oracle import is_inexact
from rules import use
from scipy import special
from ufuncs import Ufunc, apply


def in_double(function: Callable) -> Callable:
    """SciPy has no long double."""
    return lambda *xs: function(*(x.astype(FLOAT64) for x in xs))


def times_log(log: np.ufunc) -> Callable:
    """SciPy's `xlogy` and `xlog1py`, in any precision."""
    return lambda a, b: np.where((a == 0) & ~np.isnan(b), 0, a * log(b))


def truncate_divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.trunc(a / b) if is_inexact(a.dtype) else (a - np.fmod(a, b)) // b


def power_slack(exact: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A complex power is `exp(b log a)`, which multiplies the error of its argument."""
    return exact * (1 + np.abs(b * np.log(a))) if a.dtype.kind == "c" else exact


def incomplete_gamma(function: np.ufunc) -> Ufunc:
    # SciPy's own relative error reaches 1e-12 in the tails.
    return Ufunc(np.hypot, in_double(function), ulps=1, reference_error=1e-12)


EXACT = "add subtract floor_divide remainder fmod copysign nextafter heaviside gcd lcm equal not_equal less"
EXACT += (
    " less_equal greater greater_equal logical_and logical_or logical_xor bitwise_and bitwise_or"
)
EXACT += " bitwise_xor left_shift right_shift"

OPS = {
    **{
        name[0] + name.title().replace("_", "")[1:]: Ufunc(getattr(np, name))
        for name in EXACT.split()
    },
    **{
        name: Ufunc(getattr(np, name), any_tie=True)
        for name in ["minimum", "maximum", "fmin", "fmax"]
    },
    "multiply": Ufunc(np.multiply, complex_ulps=2, is_product=True),
    "divide": Ufunc(np.divide, complex_ulps=4),
    "power": Ufunc(np.power, ulps=2, complex_ulps=8, slack=power_slack),
    "arctan2": Ufunc(np.arctan2, ulps=4),
    "hypot": Ufunc(np.hypot, ulps=2),
    "logaddexp": Ufunc(np.logaddexp, ulps=4, slack=lambda y, *_: np.maximum(abs(y), 0.5)),
    "logaddexp2": Ufunc(np.logaddexp2, ulps=4, slack=lambda y, *_: np.maximum(abs(y), 1)),
    "xlogy": Ufunc(np.hypot, times_log(np.log), ulps=4),
    "xlog1py": Ufunc(np.hypot, times_log(np.log1p), ulps=4),
    "igamma": incomplete_gamma(special.gammainc),
    "igammac": incomplete_gamma(special.gammaincc),
    "reverseSubtract": Ufunc(np.subtract, lambda a, b: b - a),
    "reverseDivide": Ufunc(np.divide, lambda a, b: b / a, complex_ulps=4),
    "reverseMod": Ufunc(np.remainder, lambda a, b: b % a),
    "truncateDivide": Ufunc(np.fmod, truncate_divide),
    "squaredDifference": Ufunc(
        np.subtract, lambda a, b: np.square(a - b), complex_ulps=4, is_product=True
    ),
    "divideNoNan": Ufunc(np.divide, lambda a, b: divide_unless(b, a, b), complex_ulps=4),
    "xdivy": Ufunc(np.divide, lambda a, b: divide_unless(a, a, b), complex_ulps=4),
    "absMin": Ufunc(
        np.minimum,
        lambda a, b: by_magnitude(*np.atleast_1d(a, b), larger=False).reshape(
            np.broadcast(a, b).shape
        ),
    ),
    "absMax": Ufunc(
        np.maximum,
        lambda a, b: by_magnitude(*np.atleast_1d(a, b), larger=True).reshape(
            np.broadcast(a, b).shape
        ),
    ),
    "rotateLeft": Ufunc(np.left_shift, lambda a, b: rotate(a, b, 1)),
    "rotateRight": Ufunc(np.left_shift, lambda a, b: rotate(a, b, -1)),
    "assign": Ufunc(np.maximum, lambda a, b: np.broadcast_arrays(a, b)[1]),
}


def styles_for(name: str) -> list[str]:
    # SciPy loses its digits for extreme shapes.
    return TAME if name.startswith("igamma") else STYLES


def beside_huge(x: Any, others: list) -> Any:
    """NumPy converts an integer beside bools to int64, which may not hold it."""
    if isinstance(x, np.ndarray) and x.dtype == BOOL and any(is_huge(other) for other in others):
        use("huge scalars")
        return x.astype("int64")
    return x


def is_huge(x: Any) -> bool:
    return isinstance(x, int) and x >= 2**63


def answer(name: str, a: Any, b: Any, dtype: np.dtype | None = None) -> Any:
    op = OPS[name]
    if name.startswith("logical") and (is_huge(a) or is_huge(b)):
        use("huge scalars")
        a, b = (True if is_huge(x) else x for x in (a, b))
    elif name in COMPARISONS:
        a, b = beside_huge(a, [b]), beside_huge(b, [a])
    if name == "power" and isinstance(b, np.ndarray) and (b == 0.5).any():
        use("power's shortcuts")
        # NumPy takes the square root for an exponent of stride 0.
        shape = np.broadcast_shapes(np.shape(a), b.shape)
        op = Ufunc(
            np.power,
            lambda x, y: np.power(x, np.broadcast_to(y, (2, *shape)).copy())[0],
            2,
            8,
            power_slack,
        )
    elif name == "power" and isinstance(b, float) and b == 0.5:
        op = Ufunc(np.power, lambda x, _: np.sqrt(x), 0, 4)
    return apply(op, [a, b], dtype)


def operands(d: Draw, styles: list[str] = STYLES) -> list:
    shape = d.shape()
    shapes = d.sample([shape, d.narrowed(shape)], 2)
    if d.chance(0.01):
        shapes[0] = d.shape(limit=8)
    pair = [d.array(dtype, own, styles) for dtype, own in zip(d.dtype_pair(), shapes)]
    if d.number % 2 == 0 and d.chance(0.4):
        pair[d.pick(0, 1, 1)] = d.scalar() if styles is STYLES else d.pick(2, 0.5)
    elif d.number % 2 == 0 and d.chance(0.05):
        pair[1] = pair[0]
    return pair


@cases(" ".join(OPS), weight=2)
def binary(d: Draw, name: str) -> Case:
    a, b = operands(d, styles_for(name))
    if name == "power" and isinstance(b, np.ndarray) and b.dtype in INTEGERS and d.chance(0.7):
        b = np.asarray(b & 63)
    options = {"dtype": d.choice(DTYPES)} if d.number % 2 == 0 and d.chance(0.2) else {}
    return Case([a, b], options, lambda: answer(name, a, b, options.get("dtype")), out=True)


@cases(" ".join(ALIASES))
def alias(d: Draw, name: str) -> Case:
    return binary(d, ALIASES[name])


@cases("broadcastAlong", weight=2)
def broadcast_along(d: Draw, _: str) -> Case:
    name, (left, right) = d.choice(list(OPS)), d.dtype_pair()
    x = d.array(left, styles=styles_for(name))
    dims = d.axes(x.ndim)
    kept = [dim % x.ndim for dim in dims]
    y = d.array(
        right, [n if axis in kept else 1 for axis, n in enumerate(x.shape)], styles_for(name)
    )
    given = y.reshape(d.pick([y.size], [x.shape[axis] for axis in sorted(kept)]))
    return Case([name, x, given, dims], {}, lambda: answer(name, x, y), out=True)
