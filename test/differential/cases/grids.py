"""Grids of coordinates, and the indices of triangles and diagonals."""

from typing import Any

import numpy as np
from asking import cast
from case import Case, Parameter, Program, Step, cases
from draw import Draw
from oracle.dtypes import BOOL, DTYPES, FLOAT32, FLOAT64, FLOATS
from oracle.names import namesake


def grid_range(d: Draw) -> slice:
    start, step = d.pick(0, -3, d.uniform(-9, 9)), d.pick(1, 2, -1, 0.25, 0.1, -0.3)
    count = d.pick(0, 1, 2, d.size(40))
    if d.chance(0.3):
        return slice(start, d.uniform(-9, 9), count * 1j)
    return slice(start, start + step * count + d.pick(0, step / 2), step)


@cases("mgrid ogrid")
def grid(d: Draw, name: str) -> Case:
    ranges = [grid_range(d) for _ in range(d.randint(1, 3))]
    options = d.options(dtype=d.dtype(FLOATS))
    steps, args = [], []
    for part in ranges:
        if isinstance(part.step, complex):
            args.append(f"{part.start}:{part.stop}:{part.step}")
        elif d.chance(0.5):
            args.append(part)
        else:
            args.append(Step(len(steps)))
            steps.append(("slice", [part.start, part.stop, part.step]))

    def answer() -> Any:
        floats = [slice(float(part.start), float(part.stop), part.step) for part in ranges]
        numpy = getattr(np, name)[floats[0] if len(floats) == 1 else tuple(floats)]
        dtype = options.get("dtype", FLOAT64)
        return [cast(x, dtype) for x in numpy] if isinstance(numpy, tuple) else cast(numpy, dtype)

    return Case([], answer=answer, steps=[*steps, (name, [*args, options])])


@cases("indices")
def indices(d: Draw, _: str) -> Case:
    return Case([d.shape(limit=2**14)], d.options(dtype=d.dtype(DTYPES[1:9]), sparse=True))


@cases("fromfunction")
def fromfunction(d: Draw, _: str) -> Case:
    shape, options = d.shape(2, limit=2**14), d.options(dtype=d.pick(FLOAT32, np.dtype("int32")))
    difference = Program([("subtract", [Parameter(0), Parameter(1)])])
    return Case(
        [difference, shape], options, lambda: np.fromfunction(np.subtract, shape, **options)
    )


@cases("ix")
def ix(d: Draw, _: str) -> Case:
    vectors = [d.array(shape=[d.randint(0, 9)]) for _ in range(d.randint(1, 3))]
    has_mask = any(x.dtype == BOOL for x in vectors)
    return Case(vectors, {}, lambda: np.ix_(*vectors), eager=has_mask)


@cases("trilIndices triuIndices")
def triangle_indices(d: Draw, _: str) -> Case:
    options = d.options(k=d.pick(d.randint(-9, 9), d.randint(-400, 400)), m=d.size(300) - 1)
    return Case([d.size(300) - 1], options)


@cases("trilIndicesFrom triuIndicesFrom")
def triangle_indices_from(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(d.pick(2, 2, 2, 2, 1, 3), limit=2**14))
    return Case([x], d.options(k=d.randint(-9, 9)))


@cases("diagIndices")
def diag_indices(d: Draw, _: str) -> Case:
    return Case([d.size(5000) - 1], d.options(ndim=d.randint(0, 4)))


@cases("diagIndicesFrom")
def diag_indices_from(d: Draw, _: str) -> Case:
    side = d.randint(0, 6)
    return Case([d.array(shape=[side + d.chance(0.05) for _ in range(d.randint(1, 4))])])


@cases("maskIndices")
def mask_indices(d: Draw, _: str) -> Case:
    n, name, options = d.size(200) - 1, d.pick("tril", "triu"), d.options(k=d.randint(-5, 5))
    masker = Program([(name, [Parameter(0), Parameter(1)])])
    return Case(
        [n, masker], options, lambda: np.mask_indices(n, namesake(name), **options), eager=True
    )
