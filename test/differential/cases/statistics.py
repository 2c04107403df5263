"""Quantiles, histograms and interpolation."""

from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, cases
from cases.reductions import along, lanes
from compare import AnyTie, Near, finite_size
from draw import TAME, Draw
from oracle.dtypes import FLOAT32, FLOAT64, HALVES, INTEGERS, REALS, is_inexact, working
from oracle.names import namesake, snake
from oracle.sorting import BLENDING_METHODS, PICKING_METHODS
from rules import use


@cases("median nanmedian quantile nanquantile percentile nanpercentile", weight=2)
def quantile(d: Draw, name: str) -> Case:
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
