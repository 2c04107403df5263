"""Reading and writing by indices and masks."""

import math
from typing import Any

import numpy as np
from asking import ask, cast, transform
from case import Case, Step, cases
from cases.reductions import total
from compare import AnyTie, Near
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, INTEGERS, working
from oracle.indexing import COMBINERS, empty_segment, gathered, one_hot_of, scattered
from oracle.names import namesake
from rules import refuse


def check_indices(indices: np.ndarray, length: int) -> None:
    if indices.size and not -length <= indices.min() <= indices.max() < length:
        refuse("bad index")


def index_into(d: Draw, shape: tuple[int, ...]) -> tuple[tuple, list[tuple[np.ndarray, int]]]:
    """An index, and its integer arrays with the lengths of their axes."""
    picks, is_fancy = d.shape(d.randint(1, 2), limit=d.pick(9, 9, 300)), d.chance(0.6)
    index, arrays, axis = [], [], 0
    while axis < len(shape) and d.chance(0.9):
        kind, n = (
            d.pick("int", "slice", "slice", "new", "dots", *["array", "array", "mask"] * is_fancy),
            shape[axis],
        )
        if kind == "new":
            index.append(None)
        elif kind == "dots" and not any(item is ... for item in index):
            index.append(...)
            return (*index, *(d.slice(m) for m in shape[d.randint(axis, len(shape)) :])), arrays
        elif kind == "mask" and not arrays:
            count = d.randint(1, len(shape) - axis)
            index.append(d.array(BOOL, shape[axis : axis + count]))
            axis, is_fancy = axis + count, False
        else:
            if kind == "array":
                arrays.append((d.indices(d.narrowed(picks) or [1], n), n))
            index.append(
                arrays[-1][0]
                if kind == "array"
                else d.randint(-n, max(n - 1, 0))
                if kind == "int"
                else d.slice(n)
            )
            axis += 1
    return tuple(index), arrays


@cases("slice")
def computed_slice(d: Draw, name: str) -> Case:
    x = d.array(d.dtype(), d.shape(d.randint(1, 3), limit=2**12))
    part = d.slice(x.shape[0])
    steps = [(name, [part.start, part.stop, part.step]), (".get", [x, Step(0)])]
    return Case([], answer=lambda: x[part], steps=steps)


@cases(".get .set", weight=5)
def get_or_set(d: Draw, name: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, d.shape(limit=2**17))
    index, arrays = index_into(d, x.shape)

    def read() -> np.ndarray:
        numpy = np.asarray(x[index])
        for pair in arrays:
            check_indices(*pair)
        return numpy

    has_mask = any(getattr(item, "dtype", None) == BOOL for item in index)
    if name == ".get":
        return Case([x, *index], {}, read, eager=has_mask)
    try:
        value = d.array(other, d.narrowed(x[index].shape))
    except IndexError:
        value = d.array(other, ())

    def write() -> np.ndarray:
        read()
        result = x.copy()
        result[index] = cast(value, own).copy()
        return result

    return Case([x, *index, value], {}, write, writes=True, eager=has_mask)


@cases(".fill")
def fill(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own)
    value = d.array(other, d.pick((), d.narrowed(x.shape)))
    return Case([x, value], {}, lambda: np.full(x.shape, cast(value, own)), writes=True)


@cases(".toArray")
def to_array(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(limit=50))
    listed = transform(
        x.astype(working(x.dtype)).tolist(),
        lambda z: {"re": z.real, "im": z.imag} if isinstance(z, complex) else z,
    )
    return Case([x], {}, lambda: listed, eager=True)


@cases("take", weight=3)
def take(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=2**16))
    options = d.options(axis=d.randrange(-x.ndim, x.ndim), mode=d.pick("raise", "wrap", "clip"))
    n, is_strict = (
        x.shape[options["axis"]] if "axis" in options else x.size,
        options.get("mode", "raise") == "raise",
    )
    indices = d.indices(
        d.shape(d.randint(0, 2), limit=2**18 * (n + 1) // (x.size + n + 1)),
        n if is_strict else 3 * n,
    )

    def answer() -> np.ndarray:
        numpy = np.asarray(np.take(x, indices, **options))
        if is_strict or n == 0:
            check_indices(indices, n)
        return numpy

    return Case([x, indices], options, answer, out=True)


@cases("takeAlongAxis putAlongAxis", weight=2)
def along_axis(d: Draw, name: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, d.shape(least=1, limit=2**16))
    axis = d.randrange(-x.ndim, x.ndim)
    shape = [d.pick(1, n, n, n) for n in x.shape]
    shape[axis] = d.pick(x.shape[axis], d.randint(0, 5))
    indices = d.indices(shape, x.shape[axis])

    def read() -> np.ndarray:
        numpy = np.take_along_axis(x, indices, axis)
        check_indices(indices, x.shape[axis])
        return numpy

    if name == "takeAlongAxis":
        return Case([x, indices], {"axis": axis}, read, out=True)
    values = d.array(other, d.narrowed(shape))

    def write() -> np.ndarray:
        read()
        result = x.copy()
        np.put_along_axis(result, indices, cast(values, own).copy(), axis)
        return result

    return Case([x, indices, values, axis], {}, write, writes=True)


@cases("gatherNd")
def gather_nd(d: Draw, _: str) -> Case:
    x, shape = d.array(shape=d.shape(least=1, limit=5000, empty=False)), d.shape(limit=100)
    columns = [d.indices(shape, n).astype("int64") for n in x.shape[: d.randint(1, x.ndim)]]
    indices = np.stack(columns, -1)
    return Case([x, indices], {}, lambda: gathered(x, indices), out=True)


@cases("nonzero argwhere flatnonzero")
def nonzero(d: Draw, _: str) -> Case:
    return Case([d.array(d.pick(BOOL, d.dtype()))], eager=True)


@cases("compress extract")
def masked(d: Draw, name: str) -> Case:
    x, dtype = d.array(shape=d.shape(least=1)), d.pick(BOOL, d.dtype())
    if name == "extract":
        mask = d.array(dtype, x.shape)
        return Case([mask, x], {}, lambda: np.extract(mask, x), eager=True)
    options = d.options(axis=d.randrange(-x.ndim, x.ndim))
    n = x.shape[options["axis"]] if options else x.size
    mask = d.array(dtype, [d.pick(n, n, n // 2, n + 1)])
    return Case(
        [mask, x],
        options,
        lambda: np.compress(mask, x, **options),
        out=True,
        eager=True,
        method=False,
    )


@cases("unravelIndex ravelMultiIndex")
def coordinates(d: Draw, name: str) -> Case:
    dims, shape, order = (
        d.shape(least=1, empty=False),
        d.shape(limit=5000),
        d.options(order=d.pick("C", "F")),
    )
    if name == "unravelIndex":
        return Case([d.indices(shape, math.prod(dims), negative=False), dims], order)
    mode = d.options(mode=d.pick("wrap", "clip"))
    return Case(
        [
            [d.indices(d.narrowed(shape), 2 * n if mode else n, negative=bool(mode)) for n in dims],
            dims,
        ],
        order | mode,
    )


@cases("oneHot")
def one_hot(d: Draw, _: str) -> Case:
    depth = d.size(100)
    ids = d.indices(d.shape(limit=2000), depth, negative=False)
    options = d.options(axis=d.axis(ids.ndim + 1), dtype=d.dtype())
    return Case([ids, depth], options, lambda: one_hot_of(ids, depth, **options))


@cases("scatter", weight=3)
def scatter(d: Draw, _: str) -> Case:
    how, dtype = d.pick("update", *COMBINERS), d.dtype()
    # Whole numbers keep complex products exact.
    styles = ["few"] if how == "multiply" and dtype.kind == "c" else STYLES
    x = d.array(dtype, d.shape(least=1, limit=2**14), styles)
    axis = d.randrange(x.ndim)
    shape = d.shape(
        d.randint(0, 2),
        limit=9 if styles is not STYLES else 40 * (x.shape[axis] + 1) // (x.size + 1) + 9,
    )
    indices = d.indices(shape, x.shape[axis])
    index, full = (*[slice(None)] * axis, indices), (*x.shape[:axis], *shape, *x.shape[axis + 1 :])
    updates = d.array(dtype, d.narrowed(full), styles)

    def answer() -> Any:
        check_indices(indices, x.shape[axis])
        result = scattered(x, index, updates, how)
        return AnyTie(result) if how in ("min", "max") or styles is not STYLES else result

    return Case([x, indices, updates], {"op": how, "axis": axis}, answer, out=True)


@cases("segmentSum segmentProd segmentMean segmentMin segmentMax")
def segments(d: Draw, name: str) -> Case:
    x, count, how = (
        d.array(shape=d.shape(least=1, limit=2**16), styles=[*TAME, "one edge"]),
        d.randint(1, 5),
        name[7:].lower(),
    )
    ids = d.rng.integers(0, count, len(x)).astype(d.choice(INTEGERS))

    def answer() -> Any:
        parts = [x[ids == n] for n in range(count)]
        if how in ("min", "max"):
            options = {"initial": empty_segment(how, x.dtype)}
            return AnyTie(np.stack([ask(namesake(how), [part, 0], options) for part in parts]))
        rows = [total(how, part, {"axis": 0}) for part in parts]
        if not isinstance(rows[0], Near):
            return np.stack(rows)
        numpy, exact, bound, unsettled = (
            np.stack([np.broadcast_to(getattr(row, field), x.shape[1:]) for row in rows])
            for field in ("numpy", "exact", "bound", "unsettled")
        )
        return Near(numpy, exact, bound, unsettled=unsettled)

    return Case([x, ids], {"numSegments": count}, answer, out=True)
