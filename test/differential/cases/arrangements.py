"""Blocks, resizing and trimming, and the smaller questions about arrays and dtypes."""

from typing import Any

import numpy as np
from asking import ask, cast, plain, transform
from case import Case, Step, cases
from draw import Draw
from oracle.dtypes import BFLOAT16, DTYPES, FLOAT64, promote
from rules import NUMPY, declare, use

declare(NUMPY, {"block's weak scalars": "A scalar among arrays is weak"})


@cases("block", weight=2)
def block(d: Draw, _: str) -> Case:
    rank, dtypes, leaves = d.randint(1, 3), d.dtype_pair(), []

    def nest(shape: list[int], axis: int) -> Any:
        """Cuts `shape` at random along each axis from `axis` on."""
        if axis < rank:
            cuts = sorted(d.randint(0, shape[axis]) for _ in range(d.randint(0, 2)))
            lengths = np.diff([0, *cuts, shape[axis]]).tolist()
            return [nest([*shape[:axis], n, *shape[axis + 1 :]], axis + 1) for n in lengths]
        if leaves and set(shape) == {1} and d.chance(0.5):
            use("block's weak scalars")
            leaves.append(d.pick(3, 0.5))
        else:
            own = [n + d.chance(0.003) for n in shape]
            leaves.append(d.array(d.choice(dtypes), own[1:] if own[0] == 1 else own))
        return leaves[-1]

    blocks = nest(list(d.shape(rank, limit=d.pick(9, 2**16))), d.randint(0, rank))

    def answer() -> np.ndarray:
        dtype = promote(*(getattr(x, "dtype", x) for x in leaves))
        return np.block(transform(blocks, lambda x: cast(x, dtype)))

    return Case([blocks], {}, answer)


@cases("resize")
def resize(d: Draw, _: str) -> Case:
    return Case([d.array(shape=d.shape(limit=d.pick(9, 2**16))), d.shape(limit=2**18)])


@cases("trimZeros")
def trim_zeros(d: Draw, _: str) -> Case:
    core = d.array(shape=d.shape(least=1, limit=2**12), styles=["few", "one edge"])
    x = np.pad(core, [(d.randint(0, 2), d.randint(0, 2)) for _ in core.shape])
    options = d.options(trim=d.pick("f", "b", "fb"), axis=d.any_axes(x.ndim))
    return Case([x], options, eager=True)


@cases("rollaxis")
def rollaxis(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=2**12))
    return Case([x, d.axis(x.ndim)], d.options(start=d.randint(-x.ndim - 1, x.ndim + 1)))


@cases("asfortranarray")
def asfortranarray(d: Draw, _: str) -> Case:
    own, dtype = d.dtype_pair()
    x, options = d.array(own), d.options(dtype=dtype)
    return Case([x], options, lambda: np.asfortranarray(cast(x, options.get("dtype", own))))


@cases("around")
def around(d: Draw, _: str) -> Case:
    return Case([d.array(FLOAT64, d.shape(limit=100), ["normal"]), d.randint(0, 3)], out=True)


@cases("arrayEquiv")
def array_equiv(d: Draw, _: str) -> Case:
    shape = d.shape(limit=2**12)
    a = d.array(shape=d.narrowed(shape), styles=["few", "one edge"])
    b = d.pick(np.broadcast_to(a, shape).copy(), d.array(a.dtype, d.pick(shape, d.shape(limit=9))))
    pair = d.pick([a, b], [b, a])
    return Case(pair, {}, lambda: bool(ask(np.array_equiv, pair)), eager=True)


@cases("mayShareMemory")
def may_share_memory(d: Draw, name: str) -> Case:
    x = d.array(shape=d.shape(least=1, limit=60)).copy()
    indices = [[d.slice(n) for n in x.shape] for _ in range(2)]
    views = [(".get", [Step(0), *index]) for index in indices]
    return Case(
        [],
        answer=lambda: np.may_share_memory(*(x[tuple(index)] for index in indices)),
        steps=[("copy", [x]), *views, (name, [Step(1), Step(2)])],
        eager=True,
    )


@cases("promoteTypes")
def promote_types(d: Draw, _: str) -> Case:
    pair = list(d.dtype_pair())
    return Case(pair, {}, lambda: promote(*pair).name)


@cases("minScalarType")
def min_scalar_type(d: Draw, _: str) -> Case:
    dtype = d.dtype([each for each in DTYPES if each != BFLOAT16])
    x = d.pick(d.scalar(), d.array(dtype, ()), d.array(dtype, ()), d.array(dtype, [1]))
    return Case([x], {}, lambda: np.min_scalar_type(plain(x)).name, eager=True)
