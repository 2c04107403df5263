"""What the table needs where NumPy lacks an op, or where stridewise differs from it on purpose."""

import ctypes
import ctypes.util
from collections.abc import Callable

import ml_dtypes
import numpy as np
from scipy import special

from oracle.domains import PI
from oracle.dtypes import BFLOAT16, FLOAT64, FLOATS, is_inexact


def in_double(function: Callable) -> Callable:
    """SciPy has no long double."""
    return lambda *xs: function(*(x.astype(FLOAT64) for x in xs))


class LongDouble(ctypes.c_longdouble):
    """ctypes rounds a plain c_longdouble to float64, but leaves a subclass alone."""


def from_libm(name: str) -> Callable[[np.ndarray], np.ndarray]:
    """A long double function of the C library, which is loaded only when it is called."""

    def apply(x: np.ndarray) -> np.ndarray:
        function = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
        function.restype = LongDouble
        values = (LongDouble * x.size).from_buffer_copy(x.tobytes())
        return np.frombuffer(b"".join(map(function, values)), np.longdouble).reshape(x.shape)

    return apply


def reciprocal(x: np.ndarray) -> np.ndarray:
    # What NumPy gives for an integer 0 depends on the processor.
    result = np.reciprocal(x)
    return result if x.dtype.kind in "fc" else np.where(x == 0, 0, result)


def expm1(x: np.ndarray) -> np.ndarray:
    result = np.array(np.expm1(x))
    if x.dtype.kind == "c":
        # NumPy's formula multiplies an infinity or NaN by this zero.
        result.imag = np.where((x.imag == 0) & ~(x.real <= 0), x.imag, result.imag)
    return result


def log1p(x: np.ndarray) -> np.ndarray:
    if x.dtype.kind != "c":
        return np.log1p(x)
    # NumPy's formula rounds 1 + x, which loses the real part of a small x.
    result = np.array(np.log1p(x))
    small = np.log1p(x.real * (2 + x.real) + x.imag**2) / 2
    result.real = np.where(np.abs(x) < 0.5, small, result.real)
    return result


def lgamma(x: np.ndarray) -> np.ndarray:
    # SciPy overflows on subnormals, and keeps the sign of an infinity.
    tiny = np.abs(x) < 1e-300
    return np.where(np.isinf(x), np.inf, np.where(tiny, -np.log(np.abs(x)), special.gammaln(x)))


def gelu(x: np.ndarray) -> np.ndarray:
    return np.where(x == -np.inf, -0.0, x * special.ndtr(x))


def gelu_long_double(x: np.ndarray) -> np.ndarray:
    x = np.maximum(x, -100)
    return x * from_libm("erfcl")(-x / np.sqrt(x.dtype.type(2))) / 2


def gelu_tanh(x: np.ndarray) -> np.ndarray:
    x, real = np.maximum(x, -100), x.dtype.type
    return x / (1 + np.exp(-np.sqrt(8 / real(PI)) * (x + real("0.044715") * x**3)))


def times_log(in_scipy: np.ufunc, log: np.ufunc) -> Callable:
    """SciPy's `xlogy` or `xlog1py`, with its formula for long double."""

    def apply(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if a.dtype != np.longdouble:
            return in_scipy(a, b)
        return np.where((a == 0) & ~np.isnan(b), 0, a * log(b))

    return apply


def truncate_divide(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.trunc(a / b) if is_inexact(a.dtype) else (a - np.fmod(a, b)) // b


def by_magnitude(beats: np.ufunc) -> Callable:
    """Picks `b` where it is NaN or its magnitude beats that of `a`."""

    def pick(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        # Python's integers hold the magnitude of the least signed value.
        x, y = (np.abs(v if v.dtype in FLOATS else v.astype(object)) for v in np.atleast_1d(a, b))
        return np.where(beats(y, x) | np.isnan(b), b, a).reshape(np.broadcast(a, b).shape)

    return pick


def rotate(a: np.ndarray, count: np.ndarray, direction: int) -> np.ndarray:
    bits = 8 * a.itemsize
    unsigned = np.dtype(f"uint{bits}")
    x, n = a.astype(unsigned), np.array(direction * count.astype(object) % bits, unsigned)
    return ((x << n) | (x >> (bits - n))).astype(a.dtype)


def round_integers(x: np.ndarray, decimals: int) -> np.ndarray:
    """Python's integers round exactly, where NumPy goes through float64."""
    exact = [round(value, decimals) % 2**64 for value in x.ravel().tolist()]
    return np.array(exact, "uint64").astype(x.dtype).reshape(x.shape)


def nan_to_num_defaults(dtype: np.dtype) -> dict[str, float]:
    """The limits of bfloat16, which NumPy is given as float32."""
    largest = float(ml_dtypes.finfo(BFLOAT16).max)
    return {"posinf": largest, "neginf": -largest} if dtype == BFLOAT16 else {}


def exp2_slack(exact: np.ndarray, x: np.ndarray) -> np.ndarray:
    """For a complex number it is `exp(x log 2)`, and that product is rounded."""
    return exact * (1 + abs(x)) if x.dtype.kind == "c" else exact


def power_slack(exact: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """A complex power is `exp(b log a)`, which multiplies the error of its argument."""
    return exact * (1 + np.abs(b * np.log(a))) if a.dtype.kind == "c" else exact


def tail_slack(exact: np.ndarray, x: np.ndarray) -> np.ndarray:
    """SciPy rounds x² before `exp`, so its own error grows with it."""
    return exact * (1 + np.minimum(x * x, 1600) / 2)
