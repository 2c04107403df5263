"""Linear algebra whose result is unique: solutions, inverses, determinants, ranks and norms."""

import math
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, cases
from cases.matrices import error_of, invertible, largest, matrices, near, side, solved
from cases.products import double
from cases.reductions import sum_error
from compare import Near
from draw import STYLES, TAME, Draw
from oracle.dtypes import FLOAT32, HALVES, is_inexact
from oracle.linalg import MATRIX_ORDERS, residuals_of
from oracle.names import namesake
from rules import use

VECTOR_ORDERS = [2, 1, 0, 3, 0.5, -1, -2.5, math.inf, -math.inf]


def condition(x: np.ndarray, rtol: float = 0) -> np.ndarray:
    """Of the part of each matrix above the cutoff."""
    values = np.linalg.svdvals(double(x))
    top = values.max(-1, keepdims=True, initial=0)
    return (top / np.where(values > rtol * top, values, np.inf)).max(-1, initial=1)[..., None, None]


def square(d: Draw) -> np.ndarray:
    x = invertible(d, side(d))
    if x.size and d.chance(0.03):
        x[..., -1] = 0
    return x


@cases("linalg.inv linalg.solve", weight=2)
def solve(d: Draw, name: str) -> Case:
    args = [a := square(d)]
    if name == "linalg.solve":
        n = a.shape[-1]
        shape = d.pick([n], [*d.narrowed(a.shape[:-2]), n, side(d)])
        args.append(d.array(d.pick(a.dtype, a.dtype, d.dtype()), shape, TAME))

    def answer() -> Near:
        numpy = solved(namesake(name), args)
        is_vector = args[-1].ndim == 1
        size = (
            condition(a)[..., 0] * largest(numpy, -1)
            if is_vector
            else condition(a) * largest(numpy)
        )
        return near(numpy, error_of(numpy.dtype, a) * size)

    return Case(args, {}, answer)


@cases("linalg.det linalg.slogdet", weight=2)
def determinant(d: Draw, name: str) -> Case:
    x = square(d)

    def answer() -> Any:
        sign, log = solved(np.linalg.slogdet, [x]).values()
        error = error_of(log.dtype, x) * condition(x, 1e-9)[..., 0, 0]
        if name == "linalg.slogdet":
            return {
                "sign": near(sign, error),
                "logabsdet": near(log, error + 4 * epsilon(log.dtype) * np.abs(log)),
            }
        exact_sign, exact_log = np.linalg.slogdet(double(x))
        exact = exact_sign * np.exp(wide(exact_log))
        # NumPy goes through the logarithm.
        error = error + 4 * epsilon(exact_log.dtype) * np.abs(exact_log)
        return Near(solved(np.linalg.det, [x]), exact, error * np.abs(exact))

    return Case([x], {}, answer)


@cases("linalg.matrixPower")
def matrix_power(d: Draw, _: str) -> Case:
    x, n = invertible(d, min(side(d), 40)), d.randint(-3, 5)

    def answer() -> Any:
        numpy = (solved if n < 0 else ask)(np.linalg.matrix_power, [x, n])
        if not is_inexact(numpy.dtype):
            return numpy
        exact = np.linalg.matrix_power(double(x), n)
        size = abs(n) * condition(x) * largest(exact)
        unsettled = (
            largest(exact)
            > float(np.finfo(FLOAT32 if numpy.dtype.name == "bfloat16" else numpy.dtype).max) / 100
        )
        return Near(numpy, exact, error_of(numpy.dtype, x) * size + 1e-44, unsettled=unsettled)

    return Case([x, n], {}, answer)


def separated(d: Draw, **shape: Any) -> tuple[np.ndarray, float]:
    """A matrix, and a cutoff that none of its singular values is near."""
    while True:
        x = matrices(d, side(d), side(d), deficient=True, **shape)
        values, rtol = np.linalg.svdvals(double(x)), d.pick(1e-4, 1e-4, 0.3)
        ratios = values / values.max(-1, keepdims=True, initial=0) / rtol
        if not (
            (ratios > 0.9) & (ratios < 1.1) if rtol > 0.1 else (ratios > 1e-9) & (ratios < 10)
        ).any():
            return x, rtol


@cases("linalg.pinv linalg.matrixRank", weight=2)
def cutoff(d: Draw, name: str) -> Case:
    x, rtol = separated(d)
    options = {"rtol": rtol} if rtol > 0.1 or d.chance(0.5) else {}

    def answer() -> Any:
        if name == "linalg.matrixRank":
            return np.asarray(solved(np.linalg.matrix_rank, [x], options))
        if not options:
            use("pinv's cutoff")
        if x.size == 0 and not is_inexact(x.dtype):
            use("pinv of nothing")
            return np.linalg.pinv(double(x))
        numpy = solved(np.linalg.pinv, [x], {"rtol": rtol})
        return near(
            numpy,
            error_of(numpy.dtype, x)
            * condition(x, rtol)
            * largest(numpy)
            * (10 if rtol > 0.1 else 1),
        )

    return Case([x], options, answer)


@cases("linalg.lstsq", weight=2)
def lstsq(d: Draw, _: str) -> Case:
    a, rcond = separated(d, batches=False)
    b = d.array(
        d.pick(a.dtype, a.dtype, d.dtype()), [len(a), d.randint(1, 5)][: d.pick(1, 2)], TAME
    )
    options = {"rcond": rcond} if rcond > 0.1 or d.chance(0.5) else {}

    def answer() -> dict:
        x, residuals, rank, values = solved(np.linalg.lstsq, [a, b], {"rcond": rcond})
        error, kappa = error_of(x.dtype, a) * (10 if rcond > 0.1 else 1), condition(a, rcond).item()
        size = np.linalg.norm(double(b)) * kappa / values.max(initial=1e-300)
        if residuals.size == 0:
            use("lstsq's residuals")
            residuals = cast(residuals_of(double(a), double(x), double(b)), values.dtype)
        return {
            "x": near(x, error * (kappa + 1) * size),
            "residuals": near(residuals, error * kappa * np.linalg.norm(double(b)) ** 2),
            "rank": cast(rank, np.dtype("int64")),
            "s": near(values, error * values.max(initial=0)),
        }

    return Case([a, b], options, answer)


@cases("linalg.cond")
def cond(d: Draw, _: str) -> Case:
    x, options = invertible(d, side(d)), d.options(p=d.choice(MATRIX_ORDERS))

    def answer() -> Near:
        numpy = solved(np.linalg.cond, [x], options)
        return near(numpy, error_of(numpy.dtype, x) * condition(x)[..., 0, 0] * numpy)

    return Case([x], options, answer)


@cases("linalg.norm linalg.vectorNorm linalg.matrixNorm", weight=2)
def norm(d: Draw, name: str) -> Case:
    is_matrix = name == "linalg.matrixNorm" or (name == "linalg.norm" and d.chance(0.4))
    options = d.options(keepdims=True) | (
        {"ord": d.choice(MATRIX_ORDERS if is_matrix else VECTOR_ORDERS)} if d.chance(0.7) else {}
    )
    is_spectral = is_matrix and options.get("ord") in ("nuc", 2, -2)
    x = d.array(
        shape=d.shape(least=1 + is_matrix, limit=2000 if is_spectral else 2**17),
        styles=TAME if is_spectral else STYLES,
    )
    if name != "linalg.matrixNorm":
        axes = (
            d.axes(x.ndim, 2)
            if is_matrix
            else d.any_axes(x.ndim)
            if "vector" in name
            else d.axis(x.ndim)
        )
        options |= {"axis": axes} if "ord" in options or d.chance(0.7) else {}

    def answer() -> Near:
        numpy = (solved if is_spectral else ask)(namesake(name), [x], options)
        if is_spectral:
            size = namesake(name)(double(x), **options | {"ord": "nuc"})
            rounded = cast(numpy, x.dtype) if x.dtype in HALVES else numpy
            return Near(rounded, numpy, (16 + 2 * max(x.shape)) * epsilon(numpy.dtype) * size)
        exact = namesake(name)(wide(x), **options)
        return Near(numpy, exact, 2 * sum_error(numpy.dtype, x.size) * exact)

    return Case([x], options, answer)
