"""Slopes, integrals and jumps of sampled values, and the Kaiser window."""

import math
from typing import Any

import numpy as np
import rules
from asking import ask, cast, epsilon, wide
from case import Case, cases
from compare import Near, finite_size
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, DTYPES, FLOAT64, INTEGERS, REALS, is_inexact, promote, working

rules.declare(
    "fft",
    {
        "a list of one axis": "a list of axes always gives a list",
        "integrals of integers": "In `trapezoid`, integers and bools do not wrap",
        "jumps of integers": "the jumps between narrow integers do not wrap",
        "weak ends": "Whole numbers in `toBegin` and `toEnd` are weak",
    },
)

NUMBERS = [dtype for dtype in DTYPES if dtype != BOOL]


def quotient(dtype: np.dtype) -> np.dtype:
    return dtype if is_inexact(dtype) else FLOAT64


def coordinates(d: Draw, size: int) -> np.ndarray:
    """Neighbouring steps differ by at most a factor of 4."""
    steps = d.rng.integers(1, 5, size) * d.pick(1, -1)
    return np.cumsum(steps) if d.chance(0.3) else np.cumsum(steps * d.uniform(1, 3))


@cases("gradient", weight=3)
def gradient(d: Draw, _: str) -> Case:
    shape = [max(size, d.pick(2, 3, 3, 3, 3)) for size in d.shape(limit=2**17)]
    options = d.options(axis=d.any_axes(len(shape)), edgeOrder=d.pick(1, 2))
    axis = options.get("axis")
    axes = range(len(shape)) if axis is None else np.atleast_1d(axis).astype(int)
    each = [d.pick(-1.5, coordinates(d, shape[axis % len(shape)])) for axis in axes]
    spacings = d.pick([], [d.pick(3, 1.1)], each)
    is_exact = options.get("edgeOrder") != 2 and all(np.ndim(x) == 0 for x in spacings)
    dtype = d.dtype(NUMBERS)
    is_exact &= dtype.kind != "c"
    f = d.array(dtype, shape, STYLES if is_exact else TAME)
    dtype = quotient(dtype)

    def slopes(values: np.ndarray) -> list[np.ndarray]:
        result = ask(np.gradient, [values, *spacings], options)
        return list(result) if isinstance(result, tuple) else [result]

    def answer() -> Any:
        expected = [cast(x, dtype) for x in slopes(cast(f, working(dtype)))]
        if not is_exact:
            bound = 64 * epsilon(working(dtype)) * abs(wide(f)).max()
            expected = [Near(x, exact, bound) for x, exact in zip(expected, slopes(wide(f)))]
        if isinstance(axis, tuple) and len(axis) == 1:
            rules.use("a list of one axis")
        return expected[0] if len(expected) == 1 and not isinstance(axis, tuple) else expected

    return Case([f, *spacings], options, answer, method=False)


@cases("trapezoid", weight=2)
def trapezoid(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    y = d.array(own, d.shape(least=1), TAME)
    options = d.options(axis=d.randrange(-y.ndim, y.ndim))
    axis = options.get("axis", -1)
    x = d.array(other, d.pick(y.shape, [y.shape[axis]]), TAME)
    options |= d.pick({}, {"dx": d.pick(2, 0.1)}, {"x": x})

    def answer() -> Near:
        if not is_inexact(own):
            rules.use("integrals of integers")
        dtype = quotient(promote(own, other) if "x" in options else own)
        exact = np.asarray(
            np.trapezoid(wide(y), **options | ({"x": wide(x)} if "x" in options else {}))
        )
        widest = 2 * finite_size(wide(x)).max(initial=0) if "x" in options else options.get("dx", 1)
        bound = 16 * epsilon(working(dtype)) * widest * finite_size(wide(y)).sum(axis)
        return Near(cast(exact, dtype), exact, bound)

    return Case([y], options, answer, out=True)


@cases("unwrap", weight=2)
def unwrap(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REALS), d.shape(least=1), TAME)
    options = d.options(axis=d.axis(x.ndim), period=d.pick(2, 3, 0.75, 10), discont=d.pick(0, 2.5))

    def answer() -> Any:
        dtype = promote(x.dtype, options.get("period", 2 * math.pi))
        if dtype.kind == "u":
            rules.refuse("jumps of integers")
        if dtype in INTEGERS:
            rules.use("jumps of integers")
            return np.unwrap(x.astype("int64"), **options).astype(dtype)
        values, axis = cast(x, working(dtype)), options.get("axis", -1)
        numpy = np.unwrap(values, **options)
        # NumPy's running sum rounds at each step, and in float32 ours does not.
        bound = 2 * epsilon(values.dtype) * np.cumsum(abs(wide(numpy)) + abs(wide(x)), axis)
        return Near(cast(numpy, dtype), numpy, bound)

    return Case([x], options, answer, out=True)


@cases("ediff1d")
def ediff1d(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(NUMBERS))
    ends = [d.pick(3, [1, 2], d.array(x.dtype, d.shape(limit=9))) for _ in range(2)]
    options = d.options(toBegin=ends[0], toEnd=ends[1])

    def answer() -> np.ndarray:
        if not all(isinstance(end, np.ndarray) for end in options.values()):
            rules.use("weak ends")
        return ask(np.ediff1d, [x], {key: cast(end, x.dtype) for key, end in options.items()})

    return Case([x], options, answer, method=False)


@cases("kaiser")
def kaiser(d: Draw, _: str) -> Case:
    length, beta = d.size(5000) - d.pick(0, 2), d.pick(0, d.uniform(-5, 40))

    def answer() -> Near:
        exact = np.kaiser(length, beta)
        return Near(exact, exact, 16 * (1 + abs(beta)) * epsilon(FLOAT64))

    return Case([length, beta], {}, answer, method=False)
