"""Sorts, selection, searches and sets."""

from typing import Any

import numpy as np
from asking import ask, cast, transform
from case import Case, cases
from compare import AnyTie, Property, compare, require
from draw import STYLES, Draw
from oracle.dtypes import REALS, promote, working
from oracle.names import namesake
from oracle.sorting import INTERSECTION_FIELDS, UNIQUE_FIELDS, best_of, stable_order
from rules import use


def with_axis(d: Draw) -> tuple[np.ndarray, dict, int | None]:
    x = d.array(shape=d.shape(least=1, limit=2**18))
    options = d.options(axis=d.pick(None, *[d.axis(x.ndim)] * 4))
    return x, options, options.get("axis", -1)


@cases("sort argsort", weight=4)
def sort(d: Draw, name: str) -> Case:
    x, options, axis = with_axis(d)
    options |= d.options(descending=d.chance(0.6), stable=True)

    def answer() -> np.ndarray:
        if options.get("descending"):
            use("descending")
        order = stable_order(x, axis, descending=options.get("descending", False))
        return order if name == "argsort" else np.take_along_axis(x, order, axis)

    return Case([x], options, answer)


@cases("lexsort", weight=2)
def lexsort(d: Draw, _: str) -> Case:
    shape, count = d.shape(least=1, limit=2**16), d.randint(1, 5)
    styles = [*STYLES, *["few"] * 8]
    if d.chance(0.3):
        keys = d.array(shape=(count, *shape), styles=styles)
    else:
        keys = [d.array(shape=shape, styles=styles) for _ in range(count)]
    options = d.options(axis=d.axis(len(shape)))

    def answer() -> np.ndarray:
        return np.lexsort([key.astype(working(key.dtype)) for key in keys], **options)

    return Case([keys], options, answer, method=False)


@cases("sortComplex")
def sort_complex(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=2**14))
    return Case([x], {}, lambda: AnyTie(np.sort_complex(x.astype(working(x.dtype)))))


@cases("topK", weight=3)
def top_k(d: Draw, _: str) -> Case:
    x, options, axis = with_axis(d)
    options |= d.options(largest=False)
    n = x.size if axis is None else x.shape[axis % x.ndim]
    k = d.pick(d.randint(0, n), min(n, d.randint(1, 20)))

    def answer() -> dict:
        if "largest" not in options:
            use("descending")
        return best_of(x, k, axis, largest="largest" not in options)

    return Case([x, k], options, answer)


@cases("partition argpartition", weight=2)
def partition(d: Draw, name: str) -> Case:
    x, options, axis = with_axis(d)
    n = x.size if axis is None else x.shape[axis % x.ndim]
    kth = [d.randint(-n, max(n - 1, 0)) for _ in range(d.pick(1, 1, 3))]

    def check(got: np.ndarray) -> None:
        along, values = axis or 0, got
        if name == "argpartition":
            lanes = np.moveaxis(np.sort(got, along), along, -1)
            require(lanes == np.arange(n), "the indices are not a permutation")
            values = np.take_along_axis(x, got, axis)
        cuts = sorted({cut for k in kth for cut in (k % max(n, 1), k % max(n, 1) + 1)})
        pieces = [
            np.take_along_axis(piece, stable_order(piece, along), along)
            for piece in np.split(values, cuts, along)
        ]
        compare(
            np.concatenate(pieces, along),
            AnyTie(np.take_along_axis(x, stable_order(x, axis), axis)),
        )

    return Case([x, kth], options, lambda: Property(ask(namesake(name), [x, kth], options), check))


def ascending(x: np.ndarray) -> np.ndarray:
    return x[stable_order(x, 0)]


def overlapping(d: Draw, among: list[np.dtype] | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Two arrays with some values in common."""
    own, other = d.dtype_pair(among) if among else d.dtype_pair()
    a = d.array(own, d.shape(limit=2**16))
    b = np.array(d.array(other, d.shape(limit=2**16)))
    if a.size and d.chance(0.7):
        b = np.where(d.rng.random(b.shape) < 0.5, b, cast(d.rng.choice(a.ravel(), b.shape), other))
    return a, b


@cases("searchsorted", weight=2)
def searchsorted(d: Draw, _: str) -> Case:
    a, values = overlapping(d)
    a, options = a.ravel(), d.options(side=d.pick("left", "right"))
    if d.chance(0.2):
        return Case([a, values], options | {"sorter": stable_order(a, 0)})
    return Case([ascending(a), values], options)


@cases("digitize")
def digitize(d: Draw, _: str) -> Case:
    bins, x = overlapping(d, REALS)
    bins = ascending(bins[bins == bins])
    return Case([x, bins[:: d.pick(1, -1)]], d.options(right=True))


def any_tie(tree: Any) -> Any:
    return transform(tree, AnyTie)


@cases("isin union1d intersect1d setdiff1d setxor1d", weight=2)
def sets(d: Draw, name: str) -> Case:
    a, b = overlapping(d)
    options = d.options(
        **{"isin": {"invert": True}, "intersect1d": {"returnIndices": True}}.get(name, {})
    )

    def answer() -> Any:
        pair, common = [a, b], promote(a.dtype, b.dtype)
        rounds = any(x.dtype.name.endswith("int64") and x.dtype != common for x in pair)
        if rounds and name in ("intersect1d", "setdiff1d", "setxor1d"):
            use("sets in the common dtype")
            pair = [cast(x, common) for x in pair]
        if name == "setdiff1d" and rounds:
            distinct = ask(np.unique, [a])
            rounded = [cast(distinct, common), pair[1]]
            return AnyTie(distinct[ask(np.isin, rounded, {"invert": True})])
        if name == "setdiff1d":
            return AnyTie(cast(ask(np.setdiff1d, pair), a.dtype))
        numpy = any_tie(ask(namesake(name), pair, options))
        return dict(zip(INTERSECTION_FIELDS, numpy)) if "returnIndices" in options else numpy

    return Case([a, b], options, answer, eager=name != "isin")


RETURNS = {
    "uniqueAll": UNIQUE_FIELDS,
    "uniqueCounts": ["returnCounts"],
    "uniqueInverse": ["returnInverse"],
}


@cases("unique uniqueAll uniqueCounts uniqueInverse uniqueValues", weight=2)
def unique(d: Draw, name: str) -> Case:
    x = d.array(shape=d.shape(limit=2**17))
    options = {}
    if name == "unique":
        options = d.options(returnIndex=True, returnInverse=True, returnCounts=True, equalNan=False)
        if x.ndim and x.size < 2000 and d.chance(0.3):
            options["axis"] = d.axis(x.ndim)

    def answer() -> Any:
        if name == "uniqueValues":
            use("sorted unique values")
        # NumPy sorts stably only when it returns indices, and distinct NaNs show that.
        every = {"equalNan": name == "unique"} | options | dict.fromkeys(UNIQUE_FIELDS, True)
        values, *rest = ask(np.unique, [x], every)
        wanted = RETURNS.get(name, options)
        fields = {
            field: array
            for (key, field), array in zip(UNIQUE_FIELDS.items(), rest)
            if key in wanted
        }
        return {"values": AnyTie(values)} | fields if fields else AnyTie(values)

    return Case([x], options, answer, eager=True)
