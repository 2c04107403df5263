"""SciPy's answers for nd.special, and NumPy's for the functions that share its rule for dtypes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from oracle.dtypes import FLOAT64, FLOATS, promote


@dataclass(frozen=True)
class Formula:
    function: Callable[..., np.ndarray]
    """In float64."""
    arity: int = 1
    error: float = 2e-15
    """The relative error of `function` and of stridewise together."""
    size: Callable[..., np.ndarray] = lambda y, *_: np.abs(y)
    """From the result and the operands, the magnitude that errors are relative to."""


def result_dtype(*operands: np.ndarray | float) -> np.dtype:
    common = promote(*(x.dtype if isinstance(x, np.ndarray) else x for x in operands))
    if common.kind == "c":
        raise TypeError("not defined for complex numbers")
    return common if common in FLOATS else FLOAT64


def unscaled(scaled: Callable) -> Callable:
    """SciPy's `i0` and `i1` overflow before their results do, and give NaN at an infinity."""

    def apply(x: np.ndarray) -> np.ndarray:
        x = np.clip(x, -800, 800)
        half = np.exp(np.abs(x) / 2)
        return scaled(x) * half * half

    return apply


def sinc(x: np.ndarray) -> np.ndarray:
    """NumPy rounds πx, which overflows or loses the zeros. Here whole turns are taken off first."""
    whole = np.round(x)
    sine = np.sin(np.pi * (x - whole)) * (1 - 2 * (whole % 2))
    return np.where(np.abs(x) < 1e-300, 1, sine / np.pi / x + 0)


def gamma(x: np.ndarray) -> np.ndarray:
    # SciPy gives 0 for results that are subnormal, or near it.
    tiny = special.gammasgn(x) * np.exp(special.gammaln(x))
    return np.where((x < -170) & (x != np.round(x)), tiny, special.gamma(x))


def erfcinv(c: np.ndarray) -> np.ndarray:
    # SciPy halves a subnormal number, and gives -0 for 1.
    tiny = -special.ndtri_exp(np.log(c) - np.log(2)) / np.sqrt(2)
    return np.where(c < 1e-300, tiny, special.erfcinv(c) + 0)


def hurwitz(s: np.ndarray, q: np.ndarray) -> np.ndarray:
    # In SciPy a pole hides a NaN.
    return np.where(np.isnan(s) | np.isnan(q), np.nan, special.zeta(s, q))


def i1e(x: np.ndarray) -> np.ndarray:
    # SciPy drops the sign of -0.
    return np.copysign(special.i1e(x), x)


def beta(function: np.ufunc) -> Callable:
    """At a pole of both arguments, SciPy's sign depends on their order. A pole also hides a NaN."""

    def apply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        values = np.where((np.maximum(a, b) <= 0) & (a % 1 + b % 1 == 0), np.inf, function(a, b))
        return np.where(np.isnan(a) | np.isnan(b), np.nan, values)

    return apply


def stdtrit(df: np.ndarray, p: np.ndarray) -> np.ndarray:
    """SciPy stops near 1e152, and gives the positive infinity for 0. So far out the tail is a power."""
    t, a = special.stdtrit(df, p), df / 2
    logarithm = np.log(2 * np.minimum(p, 1 - p)) + np.log(a) + special.betaln(a, 0.5)
    far = np.exp(np.log(df) / 2 - logarithm / df)
    far = np.where(np.isinf(t), np.inf, far)
    return np.where(far > 1e100, np.copysign(far, p - 0.5), t)


def beside_poles(y: np.ndarray, s: np.ndarray, q: np.ndarray) -> np.ndarray:
    """For a negative `q` the terms of Hurwitz's sum cancel, and the largest is at least 2^s."""
    return np.maximum(np.abs(y), np.where(q < 0, 2**s, 0))


def beside_negative_poles(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """SciPy's `digamma` rounds π times the fraction of `x`, and keeps no digits beside a zero."""
    return np.abs(y) + np.where(x < 0, 10 + np.where(x < -1e-9, y * y, 0), 0.1)


def beside_zeros_of_zeta(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """SciPy rounds πx/2 for a negative `x`."""
    distance = np.maximum(np.abs(x / 2 - np.round(x / 2)), 1e-15)
    return np.abs(y) * np.where(x < -1, 1 + 0.01 / distance, 1)


def in_tails(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """SciPy rounds x² before `exp`, so its own error grows with it."""
    return np.abs(y) * (1 + np.minimum(x * x, 1600) / 4)


def above_underflow(y: np.ndarray, *_: np.ndarray) -> np.ndarray:
    """A power in SciPy's `betainc` becomes subnormal long before the result does."""
    return np.maximum(y, 1e-230)


def at_least_one(y: np.ndarray, *_: np.ndarray) -> np.ndarray:
    return np.maximum(np.abs(y), 1)


SPECIAL = {
    "sinc": Formula(sinc),
    "i0": Formula(unscaled(special.i0e)),
    "special.i0": Formula(unscaled(special.i0e)),
    "special.i0e": Formula(special.i0e),
    "special.i1": Formula(unscaled(i1e), error=4e-15),
    "special.i1e": Formula(i1e, error=4e-15),
    "special.ndtr": Formula(special.ndtr, size=in_tails),
    "special.logNdtr": Formula(special.log_ndtr, size=in_tails),
    "special.ndtri": Formula(special.ndtri),
    "special.erfinv": Formula(special.erfinv),
    "special.erfcinv": Formula(erfcinv),
    "special.gamma": Formula(gamma, size=lambda y, x: np.abs(y) * np.where(x < -170, 200, 1)),
    **dict.fromkeys(
        ["special.digamma", "special.psi"],
        Formula(special.digamma, size=beside_negative_poles),
    ),
    "special.zeta": Formula(special.zeta, error=1e-12, size=beside_zeros_of_zeta),
    "special.polygamma": Formula(
        special.polygamma,
        2,
        1e-12,
        lambda y, n, x: beside_poles(y / special.gamma(n + 1), n + 1, x) * special.gamma(n + 1),
    ),
    "special.beta": Formula(beta(special.beta), 2, 1e-11),
    "special.betaln": Formula(beta(special.betaln), 2, 1e-11, at_least_one),
    "special.betainc": Formula(special.betainc, 3, 1e-12, above_underflow),
    "special.stdtr": Formula(special.stdtr, 2, 1e-12),
    "special.stdtrit": Formula(stdtrit, 2, 1e-11, at_least_one),
}

HURWITZ = Formula(hurwitz, 2, 1e-12, beside_poles)
"""`zeta` with `q`."""

SPECIAL_ALIASES = {
    "erf": "erf",
    "erfc": "erfc",
    "expit": "sigmoid",
    "gammainc": "igamma",
    "gammaincc": "igammac",
    "gammaln": "lgamma",
    "logsumexp": "logsumexp",
    "xlog1py": "xlog1py",
    "xlogy": "xlogy",
}
"""The names in nd.special of functions of the main namespace."""
