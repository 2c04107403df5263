"""Ops that rearrange axes or cut an array, and mostly give views."""

import math

import numpy as np
from case import Case, Step, cases
from draw import Draw
from oracle.dtypes import BOOL, DTYPES, FLOAT32, FLOAT64
from oracle.indexing import tads
from oracle.names import namesake


@cases("matrixTranspose linalg.matrixTranspose fliplr flipud")
def plain(d: Draw, _: str) -> Case:
    return Case([d.array()])


@cases("atleast1d atleast2d atleast3d")
def at_least(d: Draw, name: str) -> Case:
    arrays = [d.array() for _ in range(d.pick(1, 1, 2))]
    return Case(arrays, {}, lambda: namesake(name)(*arrays))


@cases("transpose permuteDims")
def transpose(d: Draw, _: str) -> Case:
    x = d.array()
    return Case([x, d.axes(x.ndim, d.pick(x.ndim, x.ndim, x.ndim, None))][: d.pick(1, 2, 2)])


@cases("swapaxes moveaxis")
def two_axes(d: Draw, name: str) -> Case:
    x = d.array()
    if name == "moveaxis" and d.chance(0.5):
        count = d.randint(0, x.ndim)
        return Case([x, d.axes(x.ndim, count), d.axes(x.ndim, count)])
    return Case([x, d.axis(x.ndim), d.axis(x.ndim)])


@cases("squeeze")
def squeeze(d: Draw, _: str) -> Case:
    x = d.array(shape=[d.pick(1, n) for n in d.shape()])
    return Case([x, d.pick(d.axis(x.ndim), d.axes(x.ndim))][: d.pick(1, 2)])


@cases("expandDims")
def expand_dims(d: Draw, _: str) -> Case:
    x = d.array()
    return Case([x, d.pick(d.axis(x.ndim + 1), d.axes(x.ndim + 2, 2))])


@cases("flip")
def flip(d: Draw, _: str) -> Case:
    x = d.array()
    return Case([x], d.options(axis=d.any_axes(x.ndim)))


@cases("rot90")
def rot90(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=2))
    return Case([x], d.options(k=d.randint(-5, 5), axes=d.axes(x.ndim, 2)))


@cases("ravel flatten")
def ravel(d: Draw, _: str) -> Case:
    x, options = d.array(), d.options(order=d.pick("C", "F"))
    return Case([x], options, lambda: np.ravel(x, **options))


@cases("reshape", weight=2)
def reshape(d: Draw, _: str) -> Case:
    factors = d.shape()
    x = d.array(shape=regrouped(d, factors))
    shape = regrouped(d, factors)
    if shape and x.size and d.chance(0.4):
        shape[d.randrange(len(shape))] = d.pick(-1, -1, -1, 2)
    options = d.options(order=d.pick("C", "F"), copy=True, layout=d.pick("C", "F"))
    return Case([x, shape], options, lambda: np.reshape(x, shape, order=options.get("order", "C")))


def regrouped(d: Draw, factors: tuple[int, ...]) -> list[int]:
    factors = d.sample(factors, len(factors)) if d.chance(0.3) else factors
    cuts = sorted(d.randint(0, len(factors)) for _ in range(d.randint(0, 3)))
    return [math.prod(factors[start:end]) for start, end in zip([0, *cuts], [*cuts, None])]


@cases("view", weight=2)
def view(d: Draw, _: str) -> Case:
    """Another item size needs packed rows, so then the view is of a copy."""
    x, dtype = d.array(), d.dtype([each for each in DTYPES if each != BOOL])
    if dtype.itemsize == x.itemsize:
        return Case([], answer=lambda: x.view(dtype), steps=[(".view", [x, dtype])])
    steps = [("copy", [x]), (".view", [Step(0), dtype])]
    return Case([], answer=lambda: x.copy().view(dtype), steps=steps)


@cases("nbytes itemsize")
def byte_counts(d: Draw, name: str) -> Case:
    x = d.array()
    return Case([], answer=lambda: getattr(x, name), steps=[(f".{name}", [x])])


@cases("flat")
def flat(d: Draw, _: str) -> Case:
    x = d.array(d.dtype([BOOL, FLOAT32, FLOAT64]), d.shape(limit=200))
    elements = [each.item() for each in x.flat]
    return Case([], answer=lambda: elements, steps=[(".flat", [x])], eager=True)


@cases("broadcastTo broadcastArrays broadcastShapes")
def broadcast(d: Draw, name: str) -> Case:
    shape = d.shape()
    shapes = [
        d.narrowed(shape) if d.chance(0.95) else d.shape(limit=4) for _ in range(d.randint(1, 3))
    ]
    if name == "broadcastTo":
        return Case([d.array(shape=shapes[0]), shape])
    args = shapes if name == "broadcastShapes" else [d.array(shape=own) for own in shapes]
    return Case(args, {}, lambda: namesake(name)(*args))


@cases("diagonal linalg.diagonal")
def diagonal(d: Draw, name: str) -> Case:
    x = d.array(shape=d.shape(least=2))
    axes = dict(zip(["axis1", "axis2"], d.axes(x.ndim, 2))) if name == "diagonal" else {}
    return Case([x], d.options(offset=d.randint(-5, 5), **axes))


@cases("slidingWindowView")
def windows(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=2000))
    axes = tuple(d.randrange(x.ndim) for _ in range(d.randint(1, 2))) if d.chance(0.6) else None
    window = [d.randint(0, min(4, x.shape[axis] + 1)) for axis in axes or range(x.ndim)]
    options = {"axis": axes} if axes else {}
    return Case(
        [x, window], options, lambda: np.lib.stride_tricks.sliding_window_view(x, window, **options)
    )


@cases("split arraySplit hsplit vsplit dsplit")
def split(d: Draw, name: str) -> Case:
    x = d.array(shape=d.shape(least=d.pick(1, 3)))
    cuts = d.pick(d.randint(1, 4), [d.randint(-4, 9) for _ in range(d.randint(0, 3))])
    return Case(
        [x, cuts], d.options(axis=d.axis(x.ndim)) if name in ("split", "arraySplit") else {}
    )


@cases("unstack")
def unstack(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(limit=60))
    return Case([x], d.options(axis=d.axis(x.ndim)))


@cases("tensorAlongDimension tensorsAlongDimension")
def along_dimension(d: Draw, name: str) -> Case:
    x = d.array(shape=d.shape(limit=40))
    dims = d.axes(x.ndim)
    every = tads(x, dims)
    if name == "tensorsAlongDimension":
        return Case([x, dims], {}, lambda: every, eager=True)
    index = d.randint(0, len(every))
    return Case([x, index, dims], {}, lambda: every[index])


@cases("sharesMemory")
def shares_memory(d: Draw, _: str) -> Case:
    x = np.array(d.array(shape=d.shape(least=1, limit=200)))
    indices = [tuple(d.slice(n) for n in x.shape) for _ in range(2)]
    steps = [*((".get", [x, *index]) for index in indices), ("sharesMemory", [Step(0), Step(1)])]
    return Case(
        [],
        answer=lambda: np.shares_memory(*(x[index] for index in indices)),
        steps=steps,
        eager=True,
    )
