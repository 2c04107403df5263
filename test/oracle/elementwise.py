"""The table of elementwise ops. README.md says how to add a row, and `row.py` what it can hold."""

import numpy as np
from scipy import special

from oracle import formulas
from oracle.domains import (
    EXPONENTS,
    LOGARITHMS,
    MODERATE,
    UNIT,
    Domain,
    angles,
    pairs,
    powers,
    spread,
)
from oracle.dtypes import FLOAT32, FLOAT64, FLOATS, INTEGERS
from oracle.formulas import from_libm, in_double
from oracle.row import Recorded, Row

ON_NUMBERS = Recorded(dtypes=INTEGERS + FLOATS)
ON_INTEGERS = Recorded(dtypes=INTEGERS)
ON_FLOATS = Recorded(dtypes=FLOATS)
# SciPy's own error reaches this.
FROM_SCIPY = Recorded(ulp=32)


def transcendental(function: np.ufunc, domain: Domain = MODERATE) -> Row:
    return Row(function, ulp=4, complex_ulp=8, domain=domain, recorded=Recorded(complex_ulp=4))


def incomplete_gamma(function: np.ufunc) -> Row:
    # SciPy's relative error reaches 1e-12 in the tails, so the sweep for these uses mpmath.
    return Row(in_double(function), np.hypot, ulp=1, domain=None, reference_error=1e-12, tame=True)


UNARY = {
    "abs": Row(np.abs, complex_ulp=2),
    "fabs": Row(np.fabs),
    "negative": Row(np.negative),
    "positive": Row(np.positive),
    "square": Row(
        np.square, complex_ulp=2, is_product=True, recorded=Recorded(finite_complex=True)
    ),
    "reciprocal": Row(
        formulas.reciprocal, np.reciprocal, complex_ulp=4, recorded=Recorded(complex_ulp=2)
    ),
    "sign": Row(np.sign, complex_ulp=2),
    "signbit": Row(np.signbit),
    "floor": Row(np.floor),
    "ceil": Row(np.ceil),
    "trunc": Row(np.trunc),
    "rint": Row(np.rint),
    "round": Row(np.round),
    "isnan": Row(np.isnan),
    "isinf": Row(np.isinf),
    "isfinite": Row(np.isfinite),
    "isposinf": Row(np.isposinf),
    "isneginf": Row(np.isneginf),
    "isreal": Row(np.isreal),
    "iscomplex": Row(np.iscomplex),
    "logicalNot": Row(np.logical_not),
    "bitwiseInvert": Row(np.invert),
    "bitwiseCount": Row(np.bitwise_count),
    "conj": Row(np.conj),
    "relu": Row(lambda x: np.where(x <= 0, np.zeros_like(x), x), np.floor),
    "angle": Row(np.angle, ulp=4, domain=None, recorded=Recorded(ulp=2, complex_ulp=2)),
    "deg2rad": Row(np.deg2rad, ulp=1.5, domain=None, recorded=Recorded(ulp=1)),
    "rad2deg": Row(np.rad2deg, ulp=1.5, domain=None, recorded=Recorded(ulp=1)),
    "sqrt": Row(np.sqrt, complex_ulp=2, domain=LOGARITHMS, recorded=Recorded(ulp=4, complex_ulp=4)),
    "cbrt": transcendental(np.cbrt),
    "exp": transcendental(np.exp, EXPONENTS),
    "exp2": Row(
        np.exp2,
        ulp=4,
        complex_ulp=4,
        domain=spread((-1, 1), (-155, 130), (-1080, 1030)),
        slack=formulas.exp2_slack,
    ),
    "expm1": Row(
        formulas.expm1,
        np.expm1,
        ulp=4,
        complex_ulp=4,
        domain=EXPONENTS,
        recorded=Recorded(finite_complex=True),
    ),
    "log": transcendental(np.log, LOGARITHMS),
    "log2": transcendental(np.log2, LOGARITHMS),
    "log10": transcendental(np.log10, LOGARITHMS),
    "log1p": Row(
        formulas.log1p,
        np.log1p,
        ulp=4,
        complex_ulp=4,
        domain=spread((-1, 1), (0, 1000), near=(-1,)),
    ),
    "sin": transcendental(np.sin, angles),
    "cos": transcendental(np.cos, angles),
    "tan": transcendental(np.tan, angles),
    "arcsin": transcendental(np.arcsin, UNIT),
    "arccos": transcendental(np.arccos, UNIT),
    "arctan": transcendental(np.arctan),
    "sinh": transcendental(np.sinh, EXPONENTS),
    "cosh": transcendental(np.cosh, EXPONENTS),
    "tanh": transcendental(np.tanh),
    "arcsinh": transcendental(np.arcsinh),
    "arccosh": transcendental(np.arccosh, spread((1, 1.2), (1, 100), near=(1,))),
    "arctanh": transcendental(np.arctanh, UNIT),
    "erf": Row(
        in_double(special.erf), np.cbrt, ulp=4, long_double=from_libm("erfl"), reference_error=5e-16
    ),
    "erfc": Row(
        in_double(special.erfc),
        np.cbrt,
        ulp=4,
        long_double=from_libm("erfcl"),
        slack=formulas.tail_slack,
        reference_error=3e-15,
        recorded=FROM_SCIPY,
    ),
    "lgamma": Row(
        in_double(formulas.lgamma),
        np.cbrt,
        ulp=8,
        domain=spread((0, 1), (0, 5), (-20, 200), near=(1, 2)),
        long_double=from_libm("lgammal"),
        slack=lambda y, x: np.maximum(abs(y), np.where(x < 0, 4, 1)),
        recorded=FROM_SCIPY,
    ),
    "gelu": Row(
        in_double(formulas.gelu),
        np.cbrt,
        ulp=4,
        long_double=formulas.gelu_long_double,
        slack=formulas.tail_slack,
        reference_error=3e-15,
        recorded=FROM_SCIPY,
    ),
    "sigmoid": Row(special.expit, np.cbrt, ulp=4, domain=EXPONENTS),
    "softplus": Row(lambda x: np.logaddexp(x, 0), np.cbrt, ulp=4, domain=EXPONENTS),
}

GELU_TANH = Row(formulas.gelu_tanh, np.cbrt, ulp=5)
"""`gelu` with `{ approximate: 'tanh' }`."""

BINARY = {
    "add": Row(np.add),
    "subtract": Row(np.subtract),
    "multiply": Row(np.multiply, complex_ulp=2, is_product=True),
    "divide": Row(np.divide, complex_ulp=4),
    "floorDivide": Row(np.floor_divide),
    "remainder": Row(np.remainder),
    "fmod": Row(np.fmod),
    "power": Row(
        np.power,
        ulp=2,
        complex_ulp=8,
        domain=powers,
        slack=formulas.power_slack,
        recorded=Recorded(complex_ulp=32, finite_complex=True),
    ),
    "minimum": Row(np.minimum, any_tie=True),
    "maximum": Row(np.maximum, any_tie=True),
    "fmin": Row(np.fmin, any_tie=True),
    "fmax": Row(np.fmax, any_tie=True),
    "arctan2": Row(np.arctan2, ulp=4),
    "hypot": Row(np.hypot, ulp=2),
    "copysign": Row(np.copysign),
    "heaviside": Row(np.heaviside),
    "nextafter": Row(np.nextafter, recorded=Recorded(dtypes=[FLOAT32, FLOAT64])),
    "logaddexp": Row(np.logaddexp, ulp=4, floor=0.5),
    "logaddexp2": Row(np.logaddexp2, ulp=4, floor=1),
    "gcd": Row(np.gcd),
    "lcm": Row(np.lcm),
    "equal": Row(np.equal),
    "notEqual": Row(np.not_equal),
    "less": Row(np.less),
    "lessEqual": Row(np.less_equal),
    "greater": Row(np.greater),
    "greaterEqual": Row(np.greater_equal),
    "isclose": Row(np.isclose),
    "logicalAnd": Row(np.logical_and),
    "logicalOr": Row(np.logical_or),
    "logicalXor": Row(np.logical_xor),
    "bitwiseAnd": Row(np.bitwise_and),
    "bitwiseOr": Row(np.bitwise_or),
    "bitwiseXor": Row(np.bitwise_xor),
    "leftShift": Row(np.left_shift),
    "rightShift": Row(np.right_shift),
    "reverseSubtract": Row(lambda a, b: b - a, np.subtract),
    "reverseDivide": Row(lambda a, b: b / a, np.divide, complex_ulp=4),
    "reverseMod": Row(lambda a, b: b % a, np.remainder),
    "truncateDivide": Row(formulas.truncate_divide, np.fmod, recorded=ON_NUMBERS),
    "squaredDifference": Row(
        lambda a, b: np.square(a - b),
        np.subtract,
        complex_ulp=4,
        is_product=True,
        recorded=ON_NUMBERS,
    ),
    "divideNoNan": Row(
        lambda a, b: np.where(b == 0, 0, a / b), np.divide, complex_ulp=4, recorded=ON_NUMBERS
    ),
    "absMin": Row(formulas.by_magnitude(np.less), np.minimum, recorded=ON_NUMBERS),
    "absMax": Row(formulas.by_magnitude(np.greater), np.maximum, recorded=ON_NUMBERS),
    "xdivy": Row(
        lambda a, b: np.where(a == 0, 0, a / b), np.divide, complex_ulp=4, recorded=ON_NUMBERS
    ),
    "xlogy": Row(
        formulas.times_log(special.xlogy, np.log),
        np.hypot,
        ulp=4,
        domain=pairs(MODERATE, LOGARITHMS),
        recorded=ON_FLOATS,
    ),
    "xlog1py": Row(
        formulas.times_log(special.xlog1py, np.log1p), np.hypot, ulp=4, recorded=ON_FLOATS
    ),
    "igamma": incomplete_gamma(special.gammainc),
    "igammac": incomplete_gamma(special.gammaincc),
    "rotateLeft": Row(lambda a, b: formulas.rotate(a, b, 1), np.left_shift, recorded=ON_INTEGERS),
    "rotateRight": Row(lambda a, b: formulas.rotate(a, b, -1), np.left_shift, recorded=ON_INTEGERS),
    "assign": Row(lambda a, b: np.broadcast_arrays(a, b)[1], np.maximum),
}

COMPARISONS = ["equal", "notEqual", "less", "lessEqual", "greater", "greaterEqual"]

UNARY_ALIASES = {
    "absolute": "abs",
    "fix": "trunc",
    "conjugate": "conj",
    "invert": "bitwiseInvert",
    "bitwiseNot": "bitwiseInvert",
    "radians": "deg2rad",
    "degrees": "rad2deg",
    **{f"a{name}": f"arc{name}" for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]},
}

BINARY_ALIASES = {
    "pow": "power",
    "atan2": "arctan2",
    "mod": "remainder",
    "trueDivide": "divide",
    "bitwiseLeftShift": "leftShift",
    "bitwiseRightShift": "rightShift",
}
