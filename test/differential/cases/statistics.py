"""Quantiles, histograms and interpolation."""

import math
from functools import reduce
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, cases
from cases.reductions import along, lanes
from compare import AnyTie, Near, finite_size
from draw import TAME, Draw
from numpy.lib.array_utils import normalize_axis_tuple
from oracle.dtypes import (
    COMPLEXES,
    FLOAT32,
    FLOAT64,
    HALVES,
    INTEGERS,
    REALS,
    is_inexact,
    promote,
    working,
)
from oracle.names import namesake, snake
from oracle.sorting import BIN_RULES, BLENDING_METHODS, PICKING_METHODS
from rules import NUMPY, declare, refuse, use


declare(
    NUMPY,
    {
        "complex medians": "Each part of a complex median is averaged on its own",
        "weights along axes": "The nan forms take every shape of `weights` that the others do",
        "rules for equal values": "Values that are all equal get one bin",
        "equal bins that collapse": "throw if the edges of equal bins would not all differ",
        "edges of no points": "An empty sample does not change the dtype of the edges",
    },
)


def as_rows(x: np.ndarray, options: dict) -> tuple[np.ndarray, tuple[int, ...]]:
    """A row for each lane, and the shape of a result with an element for each."""
    shape = np.sum(np.zeros(x.shape), **lanes(options)).shape
    axis = options.get("axis")
    axes = tuple(range(x.ndim)) if axis is None else normalize_axis_tuple(axis, x.ndim)
    moved = np.moveaxis(x, axes, range(-len(axes), 0))
    return moved.reshape(math.prod(shape), -1), shape


def complex_median(d: Draw, name: str) -> Case:
    x = d.array(d.dtype(COMPLEXES), d.shape(limit=2**10, empty=False))
    options = along(d, x)

    def of_lane(lane: np.ndarray) -> complex:
        ordered = np.sort(lane)
        numbers = ordered[~np.isnan(ordered)]
        if numbers.size == 0 or (name == "median" and numbers.size < lane.size):
            return ordered[-1]
        middle = wide(numbers[[(numbers.size - 1) // 2, numbers.size // 2]])
        if np.abs(middle).max() < 1e30:
            return np.median(numbers)
        use("complex medians")
        return complex(middle.real.mean(), middle.imag.mean())

    def answer() -> Near:
        rows, shape = as_rows(x, options)
        numpy = np.array([of_lane(row) for row in rows], x.dtype).reshape(shape)
        return Near(numpy, numpy, epsilon(x.dtype) * finite_size(wide(numpy)))

    return Case([x], options, answer, out=True)


def weighted_quantile(d: Draw, name: str) -> Case:
    x = d.array(d.dtype(REALS), d.shape(least=1, limit=2**12, empty=False))
    options = d.options(axis=d.randrange(x.ndim), keepdims=True)
    is_shared = "axis" in options and d.chance(0.5)
    # Eighths add up exactly, so the order of equal elements cannot matter.
    weights = d.rng.integers(d.pick(0, 1), 9, x.shape[options["axis"]] if is_shared else x.shape)
    weights = d.pick(weights, weights / 8, weights.astype(FLOAT32))
    q = np.array([d.pick(0, 1, 0.5, 0.25, 0.1, 0.9, d.random()) for _ in range(3)], "float64")
    q = (q * (100 if "percentile" in name else 1)).astype(d.pick(FLOAT32, FLOAT64))

    def answer() -> AnyTie:
        given = weights
        if is_shared and "nan" in name:
            use("weights along axes")
            given = np.expand_dims(weights, [n for n in range(x.ndim) if n != options["axis"]])
            given = np.broadcast_to(given, x.shape)
        values = x.astype(working(x.dtype))
        numpy = namesake(name)(values, q, method="inverted_cdf", weights=given, **options)
        return AnyTie(numpy.astype(x.dtype))

    return Case([x, q], options | {"method": "invertedCdf", "weights": weights}, answer, out=True)


@cases("median nanmedian quantile nanquantile percentile nanpercentile", weight=2)
def quantile(d: Draw, name: str) -> Case:
    if d.chance(0.2):
        return complex_median(d, name) if "median" in name else weighted_quantile(d, name)
    # NumPy's nan forms go through Python once for each lane.
    x = d.array(
        d.dtype(REALS if "median" in name else REALS[1:]),
        d.shape(limit=300 if "nan" in name and d.chance(0.98) else 2**15),
    )
    options, given = along(d, x), [x]
    if "median" not in name:
        levels = np.array([d.pick(0, 1, 0.5, 0.25, 0.1, 0.9, d.random()) for _ in range(3)]) * (
            100 if "percentile" in name else 1
        )
        given.append(
            d.pick(levels, levels[:1].reshape(()), float(levels[0]) if levels[0] % 1 else levels)
        )
        options |= {"method": d.choice(BLENDING_METHODS + PICKING_METHODS)} if d.chance(0.7) else {}
    spelt = options | ({"method": snake(options["method"])} if "method" in options else {})

    def answer() -> Any:
        function, args = namesake(name), given
        if args[1:] and np.asarray(args[1]).dtype.kind == "i":
            use("integer q")
            args = [x, args[1].astype(FLOAT64)]
        if x.size == 0:
            use("quantiles of nothing")
            like = ask(function, [np.ones([n or 1 for n in x.shape], x.dtype), *args[1:]], spelt)
            shape = (
                *np.shape(args[1] if args[1:] else 0),
                *np.sum(np.zeros(x.shape), **lanes(options)).shape,
            )
            if not is_inexact(like.dtype):
                np.max(x, **lanes(options))
            return np.full(shape, np.nan).astype(like.dtype)
        numpy = ask(function, args, spelt)
        if options.get("method") in PICKING_METHODS:
            return AnyTie(numpy)
        if isinstance(args[-1], np.ndarray) and args[1:] and numpy.dtype != FLOAT64:
            use("dtype of NaN quantiles")
            numpy = cast(numpy, FLOAT64)
        values = wide(x)
        if np.isinf(values).any():
            use("quantiles beside an infinity")
            # Finite here, but infinite in the result's dtype whatever its share.
            values = np.where(np.isinf(values), np.sign(values) * np.longdouble("1e2000"), values)
        exact = function(values, *args[1:], **spelt)
        size = finite_size(wide(x)).max(**lanes(options))
        # The position is rounded to float64, and its error scales the gap between two elements.
        bound = 4 * epsilon(FLOAT64) * size * (1 if "median" in name else x.size // size.size)
        # Two opposite infinities have no limit between them.
        unsettled = (
            values.max(**lanes(options), where=values == values, initial=0)
            > 1e308 * np.longdouble(10)
        ) & (
            values.min(**lanes(options), where=values == values, initial=0)
            < -1e308 * np.longdouble(10)
        )
        return Near(numpy, exact, bound, unsettled=unsettled & (np.abs(exact) > size))

    return Case(given, options, answer, out=True)


@cases("bincount")
def bincount(d: Draw, _: str) -> Case:
    x = d.indices(d.shape(1), d.size(5000), negative=d.chance(0.02))
    options = d.options(minlength=d.randint(0, 30), weights=d.array(d.dtype(REALS), x.shape, TAME))

    def answer() -> Any:
        numpy = ask(np.bincount, [x], options)
        if "weights" not in options:
            return numpy
        size = np.bincount(x, np.abs(options["weights"].astype(FLOAT64)), len(numpy))
        return Near(cast(numpy, FLOAT64), numpy, x.size**0.5 * epsilon(FLOAT64) * size)

    return Case([x], options, answer, eager=True)


@cases("histogram", weight=3)
def histogram(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REALS), styles=[*TAME, *TAME, "spread", "edges", "runs"])
    options = d.options(bins=d.size(300), range=d.pick([-3, 3], [0, 1], [-0.7, 100.3], [2, 2]))
    if d.chance(0.25):
        options = {
            "bins": np.sort(
                d.array(d.pick(FLOAT32, FLOAT64, d.choice(INTEGERS)), [d.randint(2, 40)], TAME)
            )
        }
    options |= {"weights": d.array(d.dtype(REALS), x.shape, ["positive"])} if d.chance(0.25) else {}
    options |= {"density": True} if d.chance(0.2) else {}

    def answer() -> dict:
        given = dict(options)
        if x.dtype in HALVES or "weights" in options:
            use("histogram dtypes")
        if "weights" in options:
            given["weights"] = options["weights"].astype(FLOAT64)
        hist, edges = np.histogram(cast(x, working(x.dtype)), **given)
        if is_inexact(hist.dtype):
            # With explicit edges, NumPy subtracts running sums.
            widths = np.diff(edges.astype(FLOAT64)) if "density" in options else 1
            everything = given["weights"].sum() if "weights" in given else x.size
            inside = np.histogram(cast(x, working(x.dtype)), **given | {"density": False})[0].sum()
            size = everything / inside / widths if "density" in options else everything
            # It also rounds the widths to the dtype of the edges.
            rounding = epsilon(edges.dtype) * np.abs(hist) if "density" in options else 0
            hist = Near(hist, hist, (4 + x.size**0.5) * epsilon(FLOAT64) * size + rounding)
        return {"hist": hist, "bin_edges": edges}

    return Case([x], options, answer, eager=True)


@cases("histogramBinEdges", weight=3)
def bin_edges(d: Draw, _: str) -> Case:
    # Rounding decides the count where a root or the logarithm of the size is whole.
    size = d.pick(d.size(3000), d.randint(1, 60) ** 2, d.randint(1, 16) ** 3)
    x = d.array(d.dtype(REALS), [size], [*TAME, "runs"])
    options = d.options(range=d.pick([-3, 3], [0, 1], [-0.7, 100.3], [2, 2]))
    options["bins"] = d.pick(*BIN_RULES, d.size(300))

    def answer() -> np.ndarray:
        values = cast(x, working(x.dtype))
        low, high = options.get("range", (-np.inf, np.inf))
        inside = values[(values >= low - (low == high) / 2) & (values <= high + (low == high) / 2)]
        if options["bins"] in BIN_RULES and np.unique(inside).size == 1:
            # NumPy's deviation of them may be a rounding error, and not 0.
            use("rules for equal values")
            return np.histogram_bin_edges(values, **options | {"bins": 1})
        return np.histogram_bin_edges(values, **options)

    return Case([x], options, answer, method=False, eager=options["bins"] in BIN_RULES)


@cases("histogram2d histogramdd", weight=3)
def histogram_grid(d: Draw, name: str) -> Case:
    rank = 2 if name == "histogram2d" else d.randint(1, 4)
    count, dtype = 0 if d.chance(0.02) else d.size(2**17), d.dtype(REALS)
    styles = [*TAME, *TAME, "spread", "one edge", "runs"]
    columns = [d.array(d.pick(*[dtype] * 5, FLOAT64), [count], styles) for _ in range(rank)]

    def draw_edges(column: np.ndarray) -> np.ndarray:
        size = d.randint(1, 12)
        if count and d.chance(0.4):
            chosen = d.rng.choice(column, size).astype(working(column.dtype))
            return np.sort(np.nan_to_num(chosen))
        return d.pick(np.arange(size) - 3, np.linspace(-1, 2, size), np.geomspace(0.1, 99, size))

    bins = [d.size(2 ** (16 // rank)) if d.chance(0.7) else draw_edges(c) for c in columns]
    ends = [None, [-3, 3], [0, 1], [-0.7, 100.3], [2, 2]]
    ranges = [d.choice(ends) if isinstance(each, int) else None for each in bins]
    options = d.options(bins=bins, range=ranges, weights=d.array(d.dtype(REALS), [count], TAME))
    if d.chance(0.2):
        options = {key: value for key, value in options.items() if key != "weights"}
        options["density"] = True
    common = reduce(promote, [column.dtype for column in columns])
    points = np.stack([cast(column, common) for column in columns], 1)

    def answer() -> dict:
        given = dict(options)
        if "weights" in given:
            given["weights"] = given["weights"].astype(FLOAT64)
        if common in HALVES:
            use("histogram dtypes")
        hist, edges = np.histogramdd(cast(points, working(common)), **given)
        for axis, each in enumerate(edges):
            if "bins" in options and not isinstance(bins[axis], int):
                continue
            if not (np.isfinite(np.diff(each)) & (np.diff(each) > 0)).all():
                refuse("equal bins that collapse")
            if count == 0 and working(common) == FLOAT32:
                if "range" not in options or ranges[axis] is None:
                    use("edges of no points")
                    edges[axis] = each.astype(FLOAT32)
        if "density" in options:
            # NumPy rounds the widths to the dtype of the edges.
            counts = np.histogramdd(cast(points, working(common)), edges)[0]
            widths = np.ix_(*(np.diff(each.astype(FLOAT64)) for each in edges))
            exact = reduce(np.divide, widths, counts) / counts.sum()
            hist = Near(hist, exact, 8 * epsilon(FLOAT64) * finite_size(exact))
        if name == "histogramdd":
            return {"hist": hist, "bin_edges": edges}
        return {"hist": hist, "x_edges": edges[0], "y_edges": edges[1]}

    args = columns if name == "histogram2d" else [d.pick(columns, points)]
    return Case(args, options, answer, method=False)


@cases("interp", weight=2)
def interp(d: Draw, _: str) -> Case:
    count = d.size(3000)
    xp = np.sort(d.array(d.pick(FLOAT64, FLOAT32, d.choice(INTEGERS)), [count], TAME))
    fp, x = d.array(shape=[count], styles=[*TAME, "one edge"]), d.array(d.dtype(REALS))
    options = d.options(left=-1.5, right=7)
    if d.chance(0.15):
        xp, options = np.linspace(-3, 3, count, endpoint=False) + 0.1, {"period": d.pick(6.5, -7)}

    def answer() -> Near:
        numpy = np.asarray(np.interp(*(cast(v, working(v.dtype)) for v in (x, xp, fp)), **options))
        if count == 1 and np.isnan(x).any():
            use("interp of NaN")
            numpy = np.where(np.isnan(x), np.nan, numpy)
        return Near(numpy, numpy, 4 * epsilon(FLOAT64) * finite_size(wide(fp)).max())

    return Case([x, xp, fp], options, answer)
