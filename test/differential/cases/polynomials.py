"""Polynomials, against NumPy's."""

from typing import Any

import numpy as np
from asking import ask, cast, epsilon, transform
from case import Case, cases
from cases.matrices import near
from compare import Near, Property, require
from draw import TAME, Draw
from oracle.dtypes import BOOL, COMPLEXES, DTYPES, FLOAT32, FLOAT64, HALVES, REALS, is_inexact
from oracle.names import namesake
from oracle.polynomials import division, fitted, in_double, product
from rules import declare, refuse, use

declare(
    "polynomials",
    {
        "polyfit in double": "`polyfit` computes in double precision whatever the dtypes",
        "undetermined fits": "throws where NumPy warns",
        "leading zeros": "`polymul` and `polydiv` keep leading zeros",
        "complex roots": "`roots` is always complex",
        "dtype of poly": "`poly` is complex whenever its input is",
    },
)

EPSILON = epsilon(FLOAT64)
FULL = [dtype for dtype in DTYPES if dtype not in HALVES]


def coefficients(d: Draw, dtype: np.dtype | None = None, least: int = 0) -> np.ndarray:
    length = d.randint(least, d.pick(6, 6, 40))
    return d.array(d.dtype() if dtype is None else dtype, [length], TAME)


def factorable(dtype: np.dtype) -> np.dtype:
    return FLOAT32 if dtype in HALVES else dtype if is_inexact(dtype) else FLOAT64


@cases("polyval", weight=2)
def polyval(d: Draw, _: str) -> Case:
    of_p, of_x = d.dtype_pair(FULL)
    x = d.array(of_x, d.shape(limit=2**16), TAME)
    length = d.randint(1, 6 if of_p in COMPLEXES or of_x in COMPLEXES else d.pick(6, 40))
    p = d.array(of_p, [length, *(d.narrowed(x.shape) if d.chance(0.2) else [])], TAME)

    def answer() -> Any:
        numpy = ask(np.polyval, [p, x])
        if numpy.dtype not in COMPLEXES:
            return numpy
        size = np.polyval(np.abs(in_double(p)), np.abs(in_double(x)))
        return near(numpy, 4 * length * epsilon(numpy.dtype) * size)

    return Case([p, x], {}, answer, method=False)


@cases("polyfit", weight=2)
def polyfit(d: Draw, _: str) -> Case:
    count, deg = d.size(2**14), d.randint(0, 5)
    x = d.array(d.dtype(), [count], ["normal", "normal", "few"])
    y = d.array(d.dtype(), [count, d.randint(1, 3)][: d.pick(1, 2)], TAME)
    options = d.options(w=d.rng.uniform(1, 4, count).astype(d.dtype(REALS)))
    # NumPy's covariance does not conjugate.
    kinds = [{}, {"full": True}] + [{"cov": True}, {"cov": "unscaled"}] * (x.dtype not in COMPLEXES)
    options |= d.choice(kinds)
    is_determined = np.unique(in_double(x)).size > deg
    if not is_determined:
        options.pop("full", None)

    def answer() -> Any:
        if not is_determined:
            refuse("undetermined fits")
        use("polyfit in double")
        full = fitted(x, y, deg, options.get("w"), full=True)
        largest, least = full["singularValues"][[0, -1]]
        error = (64 + count) * EPSILON * (largest / least) ** 2
        size = 4 * np.linalg.norm(in_double(y))
        scales = np.linalg.norm(np.vander(in_double(x), deg + 1), axis=0)
        of_coefficients = error * size / scales.reshape(-1, *[1] * (y.ndim - 1))
        expected = fitted(x, y, deg, **options)
        if not isinstance(expected, dict):
            return near(expected, of_coefficients)
        of_covariance = error * (1 + size**2 / count) / np.outer(scales, scales) / least**2
        bounds = {
            "coefficients": of_coefficients,
            "covariance": of_covariance[..., None] if y.ndim == 2 else of_covariance,
            "residuals": error * size**2,
            "rank": 0,
            "singularValues": (64 + count) * EPSILON * largest,
        }
        return {key: near(value, bounds[key]) for key, value in expected.items()}

    return Case([x, y, deg], options, answer, method=False)


@cases("vander")
def vander(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(1, limit=2**13), styles=TAME)
    options = d.options(increasing=True) | {"N": d.randint(0, 12)}
    if x.size < 40 and d.chance(0.5):
        del options["N"]

    def answer() -> Any:
        numpy = np.vander(in_double(x) if x.dtype in HALVES else x, **options)
        return near(numpy, 4 * numpy.shape[1] * EPSILON * np.abs(numpy))

    return Case([x], options, answer, method=False)


@cases("polyder polyint")
def calculus(d: Draw, name: str) -> Case:
    p, options = coefficients(d), d.options(m=d.randint(1, 5))
    if name == "polyint":
        options |= d.options(k=d.pick(1.5, d.array(d.dtype(FULL), [d.randint(1, 6)], TAME)))

    def answer() -> Any:
        numpy = namesake(name)(in_double(p) if p.dtype in HALVES else p, **options)
        return near(numpy, 8 * EPSILON * np.abs(numpy))

    return Case([p], options, answer, method=False)


@cases("polyadd polysub")
def polyadd(d: Draw, name: str) -> Case:
    args = [coefficients(d, dtype) for dtype in d.dtype_pair()]
    return Case(args, {}, lambda: ask(namesake(name), args), method=False)


@cases("polymul")
def polymul(d: Draw, _: str) -> Case:
    args = [coefficients(d, dtype) for dtype in d.dtype_pair(FULL)]

    def answer() -> Near:
        numpy = product(*args)
        if numpy.size != np.polymul(*args).size:
            use("leading zeros")
        size = product(*(np.abs(in_double(p)) for p in args))
        return near(numpy, 80 * epsilon(numpy.dtype) * size)

    return Case(args, {}, answer, method=False)


@cases("polydiv")
def polydiv(d: Draw, _: str) -> Case:
    a, b = (coefficients(d, dtype, 1).copy() for dtype in d.dtype_pair(FULL))
    # A leading coefficient that outweighs the others keeps the division stable.
    if is_inexact(b.dtype):
        b[0] = 1 + 2 * np.abs(b).sum()
    else:
        b = (b % 3 if b.dtype != BOOL else b[:2]).astype(b.dtype)
        b[0] = 127

    def answer() -> dict:
        use("leading zeros")
        numpy = division(a, b)
        # NumPy drops coefficients of the remainder up to 1e-8.
        bound = 8 * a.size * epsilon(numpy["quotient"].dtype) * np.abs(in_double(a)).sum() + 1e-8
        return transform(numpy, lambda x: near(x, bound))

    return Case([a, b], {}, answer, method=False)


@cases("roots")
def roots(d: Draw, _: str) -> Case:
    p = d.array(d.dtype(), [d.randint(0, 12)], ["normal", "few"])

    def answer() -> Property:
        use("complex roots")
        numpy = np.roots(in_double(p))
        dtype = np.result_type(factorable(p.dtype), "complex64")
        monic = np.atleast_1d(np.poly(numpy))
        size = np.poly(-np.abs(numpy)).max(initial=0) if numpy.size else 0

        def check(got: np.ndarray) -> None:
            # Roots that are close together are uncertain, but the polynomial that they make is not.
            errors = np.abs(np.poly(in_double(got)) - monic)
            require(errors <= 400 * epsilon(dtype) * size, "these are not its roots")
            require((got == 0) == (numpy == 0), "the roots at 0 are not exact and last")

        return Property(numpy.astype(dtype), check)

    return Case([p], {}, answer, method=False, eager=True)


@cases("poly")
def poly(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(), [d.randint(1, 8)] * d.pick(1, 2), TAME)

    def answer() -> Near:
        use("dtype of poly")
        exact = np.poly(in_double(x))
        sizes = np.abs(in_double(x)) if x.ndim == 1 else [np.linalg.norm(in_double(x), 2)] * len(x)
        bound = 32 * len(x) * EPSILON * np.poly(np.negative(sizes))
        return Near(cast(exact, factorable(x.dtype)), exact, bound)

    return Case([x], {}, answer, method=False)
