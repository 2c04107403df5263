"""Elementwise ops of one operand."""

from typing import Any

import numpy as np
from case import Case, cases
from cases.binary import in_double
from draw import Draw
from dtypes import DTYPES
from families.unary import ALIASES, gelu, lgamma, reciprocal
from oracle import is_inexact
from rules import refuse, use
from scipy import special
from ufuncs import Ufunc, apply


def log1p(x: np.ndarray) -> np.ndarray:
    if x.dtype.kind != "c":
        return np.log1p(x)
    # NumPy's formula rounds 1 + x, which loses the real part of a small x.
    result = np.array(np.log1p(x))
    small = np.log1p(x.real * (2 + x.real) + x.imag**2) / 2
    result.real = np.where(np.abs(x) < 0.5, small, result.real)
    return result


def expm1(x: np.ndarray) -> np.ndarray:
    result = np.array(np.expm1(x))
    if x.dtype.kind == "c":
        # NumPy's formula multiplies an infinity or NaN by this zero.
        result.imag = np.where((x.imag == 0) & ~(x.real <= 0), x.imag, result.imag)
    return result


def gelu_tanh(x: np.ndarray) -> np.ndarray:
    one = x.dtype.type(1)
    inner = np.sqrt(2 / np.arccos(-one)) * (x + 44715 * one / 10**6 * x**3)
    return np.where(x == -np.inf, -0.0, x / (1 + np.exp(-2 * inner)))


def tail_slack(exact: np.ndarray, x: np.ndarray) -> np.ndarray:
    """SciPy rounds x² before `exp`, so its own error grows with it."""
    return exact * (1 + np.minimum(x * x, 1600) / 2)


TRANSCENDENTAL = "cbrt exp log log2 log10 sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arccosh arctanh"
EXACT = "fabs negative positive signbit floor ceil trunc rint isnan isinf isfinite conj"

OPS = {
    **{name: Ufunc(getattr(np, name)) for name in EXACT.split()},
    **{name: Ufunc(getattr(np, name), ulps=4, complex_ulps=8) for name in TRANSCENDENTAL.split()},
    **{name: Ufunc(getattr(np, name), complex_ulps=2) for name in ["abs", "sign", "sqrt"]},
    "square": Ufunc(np.square, complex_ulps=2, is_product=True),
    **{name: Ufunc(getattr(np, name), ulps=1.5) for name in ["deg2rad", "rad2deg"]},
    "logicalNot": Ufunc(np.logical_not),
    "bitwiseInvert": Ufunc(np.invert),
    "reciprocal": Ufunc(np.reciprocal, reciprocal, complex_ulps=4),
    "expm1": Ufunc(np.expm1, expm1, ulps=4, complex_ulps=4),
    # For a complex number it is `exp(x log 2)`, and that product is rounded.
    "exp2": Ufunc(
        np.exp2,
        ulps=4,
        complex_ulps=4,
        slack=lambda y, x: y * (1 + abs(x)) if x.dtype.kind == "c" else y,
    ),
    "log1p": Ufunc(np.log1p, log1p, ulps=4, complex_ulps=4),
    "relu": Ufunc(np.floor, lambda x: np.where(x <= 0, np.zeros_like(x), x)),
    "sigmoid": Ufunc(np.cbrt, special.expit, ulps=4),
    "softplus": Ufunc(np.cbrt, lambda x: np.logaddexp(x, 0), ulps=4),
    "erf": Ufunc(np.cbrt, in_double(special.erf), ulps=4, reference_error=5e-16),
    "erfc": Ufunc(
        np.cbrt, in_double(special.erfc), ulps=4, slack=tail_slack, reference_error=3e-15
    ),
    "gelu": Ufunc(np.cbrt, in_double(gelu), ulps=4, slack=tail_slack, reference_error=3e-15),
    "lgamma": Ufunc(
        np.cbrt,
        in_double(lgamma),
        ulps=8,
        slack=lambda y, x: np.maximum(abs(y), np.where(x < 0, 4, 1)),
    ),
}


@cases(" ".join([*OPS, *ALIASES]))
def unary(d: Draw, name: str) -> Case:
    name, x = ALIASES.get(name, name), d.array()
    op = OPS[name]
    options = {"dtype": d.choice(DTYPES)} if d.chance(0.12) else {}
    if name == "gelu" and d.chance(0.5):
        op, options["approximate"] = Ufunc(np.cbrt, gelu_tanh, ulps=5), "tanh"

    def answer() -> Any:
        if name in ("erf", "erfc", "lgamma") and x.dtype.kind == "c":
            refuse("real special functions")
        if name == "reciprocal" and not is_inexact(options.get("dtype", x.dtype)) and not x.all():
            use("reciprocal of 0")
        return apply(op, [x], options.get("dtype"))

    return Case([x], options, answer, out=True)
