"""Taking numbers apart and putting them together, `floatPower` and `realIfClose`."""

from dataclasses import replace

import numpy as np
from asking import cast
from case import Case, cases
from cases.binary import answer, operands
from draw import Draw
from oracle import float_parts
from oracle.dtypes import BFLOAT16, COMPLEXES, FLOAT16, FLOAT32, REALS
from oracle.elementwise import BINARY
from rules import declare, use
from ufuncs import apply

declare(
    "special",
    {
        "spacing of float16": "where NumPy's float16 steps upwards",
        "float exponents": "takes floats as exponents too",
    },
)


@cases("frexp modf")
def parts(d: Draw, name: str) -> Case:
    x = d.array()
    return Case([x], {}, lambda: getattr(float_parts, name)(x))


@cases("spacing")
def spacing(d: Draw, _: str) -> Case:
    x = d.array()

    def expected() -> np.ndarray:
        if float_parts.as_float(x).dtype not in (FLOAT16, BFLOAT16):
            return np.asarray(np.spacing(x))
        use("spacing of float16")
        return float_parts.spacing(x)

    return Case([x], {}, expected, out=True)


@cases("ldexp")
def ldexp(d: Draw, _: str) -> Case:
    x = d.array()
    shape, reach = d.narrowed(x.shape), d.pick(30, 300, 2200)
    exponent = d.pick(
        d.rng.integers(-reach, reach, shape),
        d.array(d.dtype(REALS), shape, ["few", "edges"]),
        d.randint(-reach, reach),
    )

    def expected() -> np.ndarray:
        if np.asarray(exponent).dtype.kind not in "biu":
            use("float exponents")
        return float_parts.ldexp(x, exponent)

    return Case([x, exponent], {}, expected, out=True)


@cases("divmod")
def divmod_(d: Draw, _: str) -> Case:
    a, b = operands(d)
    return Case(
        [a, b],
        {},
        lambda: {"quotient": answer("floorDivide", a, b), "remainder": answer("remainder", a, b)},
    )


@cases("floatPower")
def float_power(d: Draw, _: str) -> Case:
    pair = operands(d)
    row = replace(BINARY["power"], function=np.float_power)
    widened = [cast(x, FLOAT32) if np.asarray(x).dtype == BFLOAT16 else x for x in pair]
    return Case(pair, {}, lambda: apply(row, widened), out=True)


@cases("realIfClose")
def real_if_close(d: Draw, _: str) -> Case:
    x = d.array(d.pick(d.dtype(), *COMPLEXES)).copy()
    if x.dtype in COMPLEXES:
        x.imag *= d.pick(0, 1e-16, 1e-14, 1e-7, 1e-4)
    options = d.options(tol=d.pick(0, 1e-9, 1, 2, 1e4))
    return Case([x], options, lambda: np.real_if_close(x, **options), eager=x.dtype in COMPLEXES)
