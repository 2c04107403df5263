"""Sums, products, moments, extrema and truth."""

import math
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, Parameter, Program, cases
from compare import AnyTie, Near, finite_size, limits
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, FLOAT64, FLOATS, INTEGERS, is_inexact, working
from oracle.names import namesake
from rules import NUMPY, declare, refuse, use

declare(
    NUMPY,
    {
        "masked var without elements": "With `where`, so do `var` and `std`",
        "dtype of a given mean": "A given `mean` does not change the result's dtype",
    },
)


def along(d: Draw, x: np.ndarray) -> dict:
    options = {"axis": d.any_axes(x.ndim)} if d.chance(0.8) else {}
    return options | ({"keepdims": d.chance(0.8)} if d.chance(0.3) else {})


def mask(d: Draw, x: np.ndarray) -> dict:
    """Now and then the option `where`."""
    return {"where": d.array(BOOL, d.narrowed(x.shape), TAME)} if d.chance(0.3) else {}


def lanes(options: dict) -> dict:
    return {key: options[key] for key in ("axis", "keepdims") if key in options}


def sum_error(dtype: np.dtype, count: int) -> float:
    """Relative to the sum of magnitudes: 16 terms in a row, then a tree."""
    return (8 + math.log2(count + 1) / 2) * epsilon(working(dtype))


def check_dtype(name: str, x: np.ndarray, dtype: np.dtype | None) -> None:
    if dtype is None:
        return
    needs_float = "mean" in name or (name.startswith("nan") and is_inexact(x.dtype))
    if (needs_float and not is_inexact(dtype)) or (x.dtype.kind == "c" and dtype.kind != "c"):
        refuse("reduction dtypes")


def total(name: str, x: np.ndarray, options: dict) -> Any:
    """The expected `sum`, `prod` or `mean`, or a nan form."""
    dtype, function = options.get("dtype"), namesake(name)
    check_dtype(name, x, dtype)
    if dtype is not None and not is_inexact(dtype):
        return ask(function, [cast(x, dtype)], options)
    numpy = ask(function, [x], options)
    if not is_inexact(numpy.dtype):
        return numpy
    values = wide(x)
    exact = function(values, **{key: value for key, value in options.items() if key != "dtype"})
    count = x.size // max(numpy.size, 1)
    chosen = options.get("where", True)
    values = np.where(chosen, values, np.nan)
    # A narrower `dtype` may round the inputs first.
    rounding = epsilon(numpy.dtype) if numpy.dtype != x.dtype and dtype is not None else 0
    if "prod" in name:
        bound = (count + 1) * (2 * epsilon(working(numpy.dtype)) + rounding) * np.abs(exact)
        # Long double has limits too, and complex infinities turn to NaN by the order of the steps.
        logs = np.abs(np.log2(np.where(finite_size(values) > 0, finite_size(values), 1))).sum(
            **lanes(options)
        )
        unsettled = (logs > np.finfo(np.longdouble).maxexp) | (
            (numpy.dtype.kind == "c") & ~np.isfinite(exact)
        )
        return Near(numpy, exact, bound, unsettled=unsettled)
    size = finite_size(values).sum(**lanes(options)) + abs(options.get("initial", 0))
    terms = np.maximum((values == values).sum(**lanes(options)), 1) if "mean" in name else 1
    bound = (sum_error(numpy.dtype, count) + rounding) * size / terms + limits(numpy.dtype)[1] * (
        count if rounding else 1
    )
    return Near(
        numpy,
        exact,
        bound,
        signed_zeros=numpy.dtype.kind != "c",
        unsettled=size > limits(working(numpy.dtype))[2],
    )


def input_and_dtype(d: Draw, least: int = 0) -> tuple[np.ndarray, dict]:
    """A float `dtype` may or may not round the inputs first, so they stay within its range."""
    shape, dtype = d.shape(least=least), d.dtype()
    if d.chance(0.8):
        return d.array(shape=shape), {}
    return d.array(shape=shape, styles=TAME if is_inexact(dtype) else STYLES), {"dtype": dtype}


@cases("sum nansum prod nanprod mean nanmean", weight=3)
def totals(d: Draw, name: str) -> Case:
    x, typed = input_and_dtype(d)
    options = along(d, x) | typed | mask(d, x)
    if "mean" not in name and d.chance(0.15):
        options["initial"] = d.pick(0, 1, 3)
    return Case(
        [x],
        options,
        lambda: total(name, x, options),
        out=True,
        answer_in=lambda dtype: total(name, x, options | {"dtype": dtype}),
    )


def variance_around(d: Draw, name: str) -> Case:
    x = d.array(styles=[*TAME, "one edge"])
    axes = d.axes(x.ndim)
    kept = x.sum(axes, keepdims=True).shape
    mean = d.array(d.pick(x.dtype, FLOAT64), d.narrowed(kept), TAME)
    rest = {"axis": axes} | d.options(keepdims=True, ddof=1) | mask(d, x)

    def answer() -> Near:
        like = ask(namesake(name), [x], rest)
        if mean.dtype != x.dtype:
            use("dtype of a given mean")
        exact = np.asarray(namesake(name)(wide(x), mean=wide(mean), **rest))
        squares = finite_size(wide(x)) ** 2
        return Near(
            cast(exact.astype(FLOAT64), like.dtype),
            exact,
            4 * sum_error(FLOAT64, x.size) * exact,
            unsettled=(squares.sum(**lanes(rest)) > limits(FLOAT64)[2] / 2),
        )

    return Case([x], rest | {"mean": mean}, answer, out=True)


@cases("var std nanvar nanstd", weight=3)
def variance(d: Draw, name: str) -> Case:
    if d.chance(0.15):
        return variance_around(d, name)
    x = d.array()
    options = along(d, x) | d.options(**{d.pick("ddof", "correction"): d.pick(0, 1, 1, 2, 0.5)})
    if x.dtype.kind != "c" and d.chance(0.1):
        options["dtype"] = d.dtype(FLOATS)
    options |= mask(d, x)

    def answer() -> Near:
        numpy, values = ask(namesake(name), [x], options), wide(x)
        rest = {key: value for key, value in options.items() if key != "dtype"}
        exact = namesake(name)(values, **rest)
        if name.startswith("nan") and not is_inexact(x.dtype) and np.isinf(numpy).any():
            use("nanvar without elements")
        elif "where" in options and not name.startswith("nan"):
            counts = np.broadcast_to(options["where"], x.shape).sum(**lanes(options))
            has_none = counts <= options.get("ddof", options.get("correction", 0))
            if (has_none & np.isinf(numpy)).any():
                use("masked var without elements")
            exact = np.where(has_none, np.nan, exact)
        values = np.where(options.get("where", True), values, 0)
        error = 2 * sum_error(FLOAT64, x.size)
        # The mean is rounded to float64, as are 64-bit integers, and each deviation moves by that.
        shift = 4 * epsilon(FLOAT64) * finite_size(values).max(initial=0, **lanes(options))
        spread = np.sqrt(exact) if "var" in name else exact
        moved = (
            shift
            if x.dtype.itemsize == 8 and not is_inexact(x.dtype)
            else np.minimum(shift, shift**2 / spread)
        )
        bound = error * exact + (moved * (2 * spread + moved) if "var" in name else moved)
        # Both overflow on the way to such a deviation, and NumPy can then reach NaN.
        unsettled = np.isnan(numpy) & (spread**2 * x.size > limits(FLOAT64)[2])
        return Near(numpy, exact, np.where(np.isnan(bound), 0, bound), unsettled=unsettled)

    return Case([x], options, answer, out=True)


@cases("min max amin amax nanmin nanmax ptp", weight=2)
def extrema(d: Draw, name: str) -> Case:
    x = d.array()
    options = along(d, x) | (
        {"initial": d.pick(0, 1, 50)} if name != "ptp" and d.chance(0.2) else {}
    )
    if name != "ptp" and ("initial" in options or d.chance(0.05)):
        options |= mask(d, x)
    return Case([x], options, lambda: AnyTie(ask(namesake(name), [x], options)), out=True)


@cases("argmin argmax nanargmin nanargmax", weight=3)
def arg_extrema(d: Draw, name: str) -> Case:
    x = d.array()
    options = d.options(axis=d.axis(x.ndim), keepdims=True)

    def answer() -> np.ndarray:
        numpy = ask(namesake(name), [x], options)
        if not name.startswith("nan") or not is_inexact(x.dtype) or not x.size:
            return numpy
        # NumPy puts an infinity in place of each NaN, and can then point at it.
        axis = options.get("axis")
        valid = ~np.isnan(x.ravel() if axis is None else x)
        kept = numpy.reshape(valid.sum(axis, keepdims=True).shape)
        hits = np.take_along_axis(valid, kept, axis).reshape(numpy.shape)
        if not hits.all():
            use("nanargmax skips NaN")
        return np.where(hits, numpy, valid.argmax(axis).reshape(numpy.shape))

    return Case([x], options, answer, out=True)


@cases("any all countNonzero", weight=2)
def truth(d: Draw, name: str) -> Case:
    x = d.array()
    if d.chance(0.3):
        x = np.where(d.rng.random(x.shape) < 2 / (x.size + 1), x, np.zeros_like(x))
    options = along(d, x) | ({} if name == "countNonzero" else mask(d, x))
    return Case([x], options, lambda: np.asarray(ask(namesake(name), [x], options)), out=True)


@cases("average", weight=2)
def average(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, styles=[*TAME, "one edge"])
    options = along(d, x)
    axis = options.get("axis")
    is_listed = isinstance(axis, int) and -x.ndim <= axis < x.ndim and d.chance(0.5)
    weights = d.array(other, [x.shape[axis]] if is_listed else x.shape, ["positive", "few"])
    if d.chance(0.1):
        return Case([x], options, lambda: total("mean", x, options))

    def answer() -> Near:
        numpy = ask(np.average, [x], options | {"weights": weights})
        values, w = wide(x), wide(weights)
        exact = np.average(values, weights=w, **options)
        w = np.broadcast_to(
            w.reshape([-1] + [1] * (x.ndim - 1 - axis % x.ndim)) if is_listed else w, x.shape
        )
        size = (finite_size(values) * np.abs(w)).sum(**options)
        bound = (size + np.abs(exact) * np.abs(w).sum(**options)) / np.abs(w.sum(**options))
        bound = bound * sum_error(numpy.dtype, x.size) + 4 * limits(numpy.dtype)[1]
        unsettled = (size > limits(working(numpy.dtype))[2]) | (
            (numpy.dtype.kind == "c") & ~np.isfinite(exact)
        )
        return Near(numpy, exact, bound, unsettled=unsettled)

    return Case([x], options | {"weights": weights}, answer, out=True)


@cases("applyOverAxes")
def apply_over_axes(d: Draw, _: str) -> Case:
    x, name = d.array(d.dtype(INTEGERS), d.shape(least=1)), d.pick("sum", "max", "cumsum")
    axes = [d.randrange(-x.ndim, x.ndim) for _ in range(d.randint(0, 3))]
    program = Program([(name, [Parameter(0), Parameter(1)])])
    return Case(
        [program, x, axes], {}, lambda: np.apply_over_axes(namesake(name), x, axes), method=False
    )


@cases("trace linalg.trace")
def trace(d: Draw, name: str) -> Case:
    x, typed = input_and_dtype(d, least=2)
    offset = d.options(offset=d.randint(-3, 3))
    axes = (
        dict(zip(["axis1", "axis2"], d.axes(x.ndim, 2)))
        if name == "trace" and d.chance(0.5)
        else {}
    )
    diagonal = namesake(name.replace("trace", "diagonal"))(x, **offset, **axes)

    def answer(dtype: np.dtype | None = typed.get("dtype")) -> Any:
        return total("sum", diagonal, {"axis": -1, "dtype": dtype})

    return Case([x], offset | axes | typed, answer, out=name == "trace", answer_in=answer)
