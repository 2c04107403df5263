"""The real math functions: their values in higher precision, and where to sample them.

A reference takes and gives float64 to judge float32, and long double to judge float64.
"""

import ctypes
import ctypes.util
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

Draw = Callable[[np.random.RandomState, int, np.dtype], list[np.ndarray]]

assert np.finfo(np.longdouble).nmant >= 63, "needs a long double wider than float64"
PI = 4 * np.arctan(np.longdouble(1))


class LongDouble(ctypes.c_longdouble):
    """ctypes rounds a plain c_longdouble to float64, but leaves a subclass alone."""


def from_libm(name: str, for_float64: np.ufunc) -> Callable[[np.ndarray], np.ndarray]:
    function = getattr(ctypes.CDLL(ctypes.util.find_library("m")), name)
    function.restype = LongDouble

    def apply(x: np.ndarray) -> np.ndarray:
        if x.dtype == np.float64:
            return for_float64(x)
        values = (LongDouble * x.size).from_buffer_copy(x.tobytes())
        return np.frombuffer(b"".join(map(function, values)), np.longdouble).reshape(x.shape)

    return apply


erf = from_libm("erfl", special.erf)
erfc = from_libm("erfcl", special.erfc)
lgamma = from_libm("lgammal", lambda x: np.where(np.isinf(x), np.inf, special.gammaln(x)))


def gelu(x: np.ndarray) -> np.ndarray:
    x = np.maximum(x, -100)
    return x * erfc(-x / np.sqrt(x.dtype.type(2))) / 2


def gelu_tanh(x: np.ndarray) -> np.ndarray:
    x, real = np.maximum(x, -100), x.dtype.type
    return x / (1 + np.exp(-np.sqrt(8 / real(PI)) * (x + real("0.044715") * x**3)))


def any_bits(random: np.random.RandomState, count: int, dtype: np.dtype) -> np.ndarray:
    """Every float is as likely as any other, so every exponent is."""
    return np.frombuffer(random.bytes(count * dtype.itemsize), dtype)


def spread(*spans: tuple[float, float], near: tuple[float, ...] = ()) -> Draw:
    """Equal shares of any float, of each span, and of ever closer neighbours of `near`."""

    def draw(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
        share = count // (2 + len(spans))
        offsets = random.uniform(-1, 1, share) * 2 ** -random.uniform(0, 60, share)
        parts = [random.choice([0, *near], share) + offsets]
        parts += [random.uniform(*span, share) for span in spans]
        return [np.concatenate([any_bits(random, share, dtype), *parts], dtype=dtype)]

    return draw


def angles(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
    """Adds the floats nearest to multiples of π/2, where a reduction loses most."""
    share = count // 4
    turns = np.floor(2 ** random.uniform(0, 45, share))
    wide = 2 ** random.uniform(0, 45, share)
    usual = spread((-2, 2), (-100, 100))(random, 2 * share, dtype)
    return [np.concatenate([*usual, turns * PI / 2, wide], dtype=dtype)]


def pairs(first: Draw, second: Draw) -> Draw:
    def draw(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
        both = first(random, count, dtype) + second(random, count, dtype)
        return [x[: min(map(len, both))] for x in both]

    return draw


def powers(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
    """Exponents that take each base anywhere in the range; whole ones for a negative base."""
    [base] = spread((0.5, 2), (-10, 100), near=(1,))(random, count, dtype)
    limits = np.finfo(dtype)
    logarithm = random.uniform(np.log(limits.smallest_subnormal), np.log(limits.max), base.size)
    exponent = logarithm / np.log(np.abs(base)) * random.choice([1, 0.01], base.size)
    return [base, np.where(base < 0, np.round(exponent), exponent).astype(dtype)]


@dataclass(frozen=True)
class Function:
    reference: Callable[..., np.ndarray]
    draw: Draw
    op: str = ""
    """The op's name, if the row's is another."""
    extra: tuple[object, ...] = ()
    """Arguments after the arrays."""
    floor: float = 0
    """A smaller result counts its error in the units of this one."""


EXPONENTS = spread((-1, 1), (-5, 5), (-110, 110), (-750, 750))
LOGARITHMS = spread((0.5, 2), (0, 1000), near=(1,))
UNIT = spread((-1, 1), (0.4, 0.7), near=(-1, 0.5, 1))
MODERATE = spread((-1, 1), (-4, 4), (-16, 16), (-40, 40))

FUNCTIONS = {
    "exp": Function(np.exp, EXPONENTS),
    "exp2": Function(np.exp2, spread((-1, 1), (-155, 130), (-1080, 1030))),
    "expm1": Function(np.expm1, EXPONENTS),
    "log": Function(np.log, LOGARITHMS),
    "log2": Function(np.log2, LOGARITHMS),
    "log10": Function(np.log10, LOGARITHMS),
    "log1p": Function(np.log1p, spread((-1, 1), (0, 1000), near=(-1,))),
    "sqrt": Function(np.sqrt, LOGARITHMS),
    "cbrt": Function(np.cbrt, MODERATE),
    "sin": Function(np.sin, angles),
    "cos": Function(np.cos, angles),
    "tan": Function(np.tan, angles),
    "arcsin": Function(np.arcsin, UNIT),
    "arccos": Function(np.arccos, UNIT),
    "arctan": Function(np.arctan, MODERATE),
    "sinh": Function(np.sinh, EXPONENTS),
    "cosh": Function(np.cosh, EXPONENTS),
    "tanh": Function(np.tanh, MODERATE),
    "arcsinh": Function(np.arcsinh, MODERATE),
    "arccosh": Function(np.arccosh, spread((1, 1.2), (1, 100), near=(1,))),
    "arctanh": Function(np.arctanh, UNIT),
    "erf": Function(erf, MODERATE),
    "erfc": Function(erfc, MODERATE),
    "lgamma": Function(lgamma, spread((0, 1), (0, 5), (-20, 200), near=(1, 2))),
    "sigmoid": Function(lambda x: 1 / (1 + np.exp(-x)), EXPONENTS),
    "softplus": Function(lambda x: np.logaddexp(x, 0), EXPONENTS),
    "gelu": Function(gelu, MODERATE),
    "gelu, tanh": Function(gelu_tanh, MODERATE, "gelu", ({"approximate": "tanh"},)),
    "power": Function(np.power, powers),
    "power, scalar 3": Function(lambda x: x * x * x, MODERATE, "power", (3,)),
    "arctan2": Function(np.arctan2, pairs(MODERATE, MODERATE)),
    "hypot": Function(np.hypot, pairs(MODERATE, MODERATE)),
    "logaddexp": Function(np.logaddexp, pairs(MODERATE, MODERATE), floor=0.5),
    "logaddexp2": Function(np.logaddexp2, pairs(MODERATE, MODERATE), floor=1),
    "xlogy": Function(lambda x, y: x * np.log(y), pairs(MODERATE, LOGARITHMS)),
    "xlog1py": Function(lambda x, y: x * np.log1p(y), pairs(MODERATE, MODERATE)),
}


def true_values(function: Function, inputs: list[np.ndarray]) -> np.ndarray:
    wider = np.float64 if inputs[0].dtype.itemsize < 8 else np.longdouble
    return function.reference(*(x.astype(wider) for x in inputs))
