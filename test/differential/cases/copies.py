"""Ops that copy elements into a new arrangement: joins, repeats, borders and triangles."""

import numpy as np
from asking import ask, cast
from case import Case, Function, cases
from draw import Draw
from oracle.dtypes import promote
from oracle.indexing import band_part, diagonal_matrices, with_diagonal
from oracle.names import namesake
from rules import use


@cases("roll", weight=3)
def roll(d: Draw, _: str) -> Case:
    x = d.array()
    shifts = [d.pick(d.randint(-9, 9), d.randint(-2 * x.size, 2 * x.size)) for _ in range(3)]
    if x.ndim and d.chance(0.4):
        return Case(
            [x, d.pick(shifts, shifts[0])],
            {"axis": tuple(d.axis(x.ndim) for _ in shifts)},
            out=True,
        )
    return Case([x, shifts[0]], d.options(axis=d.axis(x.ndim)), out=True)


@cases("tile", weight=2)
def tile(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(limit=2**14))
    reps = [d.pick(0, *[1, 2, 3] * 5) for _ in range(d.randint(0, 4))]
    return Case([x, d.pick(reps, reps, d.size(2**18 // (x.size + 1) + 1))], out=True)


@cases("repeat", weight=2)
def repeat(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=2**16))
    options = d.options(axis=d.randrange(-x.ndim, x.ndim))
    counts = d.rng.integers(0, 4, x.shape[options["axis"]] if options else x.size)
    repeats = d.pick(counts, d.pick(0, 1, 2, 3, 4, 17))
    return Case([x, repeats], options, out=True, eager=repeats is counts)


@cases("concatenate concat stack hstack vstack dstack columnStack", weight=2)
def join(d: Draw, name: str) -> Case:
    shape = d.shape(limit=2**17)
    options = (
        d.options(axis=d.axis(len(shape) + (name == "stack")))
        if name == "stack" or name.startswith("con")
        else {}
    )
    along = {"hstack": int(len(shape) > 1), "dstack": 2, "columnStack": 1}.get(
        name, options.get("axis", 0)
    )
    grows = (
        name != "stack"
        and -len(shape) <= along < len(shape)
        and (name != "vstack" or len(shape) > 1)
    )
    arrays = []
    for dtype in (d.dtype_pair() * 2)[: d.randint(1, 4)]:
        own = list(shape)
        if grows and d.chance(0.5):
            own[along] = d.randint(0, 4)
        arrays.append(d.array(dtype, own))
    if name.startswith("con") and d.chance(0.1):
        options["axis"] = None
    if name in ("concatenate", "stack", "hstack", "vstack") and d.chance(0.15):
        options["dtype"] = d.dtype()
    return Case([arrays], options, out=True)


@cases("append")
def append(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own)
    if d.chance(0.8):
        return Case([x, d.array(other, x.shape)], d.options(axis=d.axis(x.ndim)))
    value = d.pick(1, 0.5)

    def answer() -> np.ndarray:
        use("append's weak scalar")
        return ask(np.append, [x, cast(value, promote(own, value))])

    return Case([x, value], {}, answer)


@cases("insert delete", weight=2)
def insert_or_delete(d: Draw, name: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, d.shape(least=1, limit=2**14))
    options = d.options(axis=d.randrange(-x.ndim, x.ndim))
    n = x.shape[options["axis"]] if options else x.size
    places = n + (name == "insert")
    listed = [d.randint(-n, places - 1) if places else 0 for _ in range(d.randint(0, 4))]
    where = d.pick(d.randint(-n, places), listed, d.slice(n), d.rng.random(n) < 0.3)
    if name == "delete":
        return Case([x, where], options, eager=True)
    shape = list(x.shape) if options else [n]
    shape[options.get("axis", 0)] = len(listed) if where is listed else 1
    values = d.array(other, d.narrowed(shape))
    return Case(
        [x, where, values],
        options,
        lambda: np.insert(x, where, cast(values, own), **options),
        eager=True,
    )


@cases("tril triu diag diagflat")
def triangle(d: Draw, name: str) -> Case:
    shape = d.shape(d.pick(1, 2), limit=200) if "diag" in name else d.shape(least=2)
    return Case([d.array(shape=shape)], d.options(k=d.randint(-6, 6)), out="diag" not in name)


@cases("matrixDiagPart matrixSetDiag matrixDiag matrixBandPart")
def matrix_diagonals(d: Draw, name: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, d.shape(least=2, limit=200 if name == "matrixDiag" else 2**20))
    options = d.options(k=d.randint(-4, 4))
    k, diagonal = options.get("k", 0), np.diagonal(x, options.get("k", 0), -2, -1)
    if name == "matrixDiagPart":
        return Case([x], options, lambda: diagonal, out=True)
    if name == "matrixBandPart":
        lower, upper = d.randint(-1, 4), d.randint(-1, 4)
        return Case([x, lower, upper], {}, lambda: band_part(x, lower, upper), out=True)
    if name == "matrixDiag":
        return Case([x], options, lambda: diagonal_matrices(x, k))
    values = d.array(other, d.narrowed(diagonal.shape))
    return Case([x, values], options, lambda: with_diagonal(x, cast(values, own), k))


@cases("meshgrid")
def meshgrid(d: Draw, _: str) -> Case:
    vectors = [d.array(shape=[d.randint(0, 9)]) for _ in range(d.randint(1, 3))]
    options = d.options(indexing=d.pick("xy", "ij"), sparse=True, copy=False)
    return Case(vectors, options, lambda: np.meshgrid(*vectors, **options))


@cases("applyAlongAxis")
def apply_along_axis(d: Draw, _: str) -> Case:
    x, name = d.array(shape=d.shape(least=1, limit=30)), d.pick("flip", "countNonzero", "atleast2d")
    axis = d.axis(x.ndim)
    return Case(
        [Function(name), axis, x],
        {},
        lambda: np.apply_along_axis(namesake(name), axis, x),
        eager=True,
    )
