"""Taking each element from one of several arrays, and the functions that write into one."""

from collections.abc import Callable
from typing import Any

import numpy as np
from asking import cast
from case import Case, Function, cases
from draw import Draw
from oracle.dtypes import BOOL, can_cast, promote
from rules import refuse


def operands(d: Draw, shape: tuple[int, ...], count: int) -> list:
    """At least one is an array."""
    dtypes = d.dtype_pair()
    arrays = [d.array(d.choice(dtypes), d.narrowed(shape)) for _ in range(count)]
    kept = d.randrange(count)
    return [
        x if at == kept or d.chance(0.7) else d.pick(0, 3, 0.5, True) for at, x in enumerate(arrays)
    ]


def in_common_dtype(values: list) -> list[np.ndarray]:
    dtype = promote(*(getattr(x, "dtype", x) for x in values))
    return [cast(x, dtype) for x in values]


@cases("select", weight=2)
def select(d: Draw, _: str) -> Case:
    shape, count = d.shape(limit=2**17), d.randint(1, 4)
    conditions = [d.array(BOOL, d.narrowed(shape)) for _ in range(count)]
    choices = operands(d, shape, count)
    options = d.options(default=d.pick(1, 0.5, d.array(shape=d.narrowed(shape))))

    def answer() -> np.ndarray:
        *values, default = in_common_dtype([*choices, options.get("default", 0)])
        return np.select(conditions, values, default)

    return Case([conditions, choices], options, answer)


@cases("choose", weight=2)
def choose(d: Draw, _: str) -> Case:
    shape, count = d.shape(limit=2**16), d.randint(1, 5)
    options = d.options(mode=d.pick("wrap", "clip"))
    indices = d.indices(d.narrowed(shape), 3 * count if options else count, negative=bool(options))
    is_listed = d.chance(0.7)
    choices = operands(d, shape, count) if is_listed else d.array(shape=(count, *d.narrowed(shape)))

    def answer() -> np.ndarray:
        values = in_common_dtype(choices) if is_listed else [np.asarray(x) for x in choices]
        if not options and (indices >= count).any():
            refuse("bad index")
        return np.asarray(np.choose(indices, values, **options))

    return Case([indices, choices], options, answer, out=True)


@cases("piecewise")
def piecewise(d: Draw, _: str) -> Case:
    x, count = d.array(shape=d.shape(limit=2**16)), d.randint(1, 3)
    conditions = [d.array(BOOL, x.shape) for _ in range(count)]
    pieces = [d.pick(1, 7, Function("flip"), Function("copy")) for _ in range(count + d.pick(0, 1))]
    numpy = [getattr(np, piece.name) if isinstance(piece, Function) else piece for piece in pieces]
    return Case(
        [x, conditions, pieces],
        {},
        lambda: np.piecewise(x, conditions, numpy),
        eager=any(map(callable, numpy)),
    )


def after(write: Callable, x: np.ndarray, *args: Any, **options: Any) -> np.ndarray:
    result = x.copy()
    write(result, *args, **options)
    return result


def target_and_values(d: Draw, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    own, other = d.dtype_pair()
    return d.array(own, shape), d.array(other, d.pick((), shape, d.shape(limit=20)))


@cases("put")
def put(d: Draw, _: str) -> Case:
    x, values = target_and_values(d, d.shape(limit=2**16, empty=False))
    options = d.options(mode=d.pick("wrap", "clip"))
    indices = d.indices(d.shape(limit=2**12), 3 * x.size if options else x.size)
    return Case(
        [x, indices, values],
        options,
        lambda: after(np.put, x, indices, cast(values, x.dtype), **options),
        writes=True,
    )


@cases("putmask place")
def masked_write(d: Draw, name: str) -> Case:
    x, values = target_and_values(d, d.shape(limit=2**17))
    mask = d.array(d.pick(BOOL, BOOL, d.dtype()), d.pick(x.shape, x.shape, [x.size]))
    return Case(
        [x, mask, values],
        {},
        lambda: after(getattr(np, name), x, mask != 0, cast(values, x.dtype)),
        writes=True,
        eager=name == "place" and values.size != 1,
    )


@cases("fillDiagonal")
def fill_diagonal(d: Draw, _: str) -> Case:
    cube = [d.randint(0, 5)] * d.randint(1, 4)
    x, values = target_and_values(d, d.pick(d.shape(2, limit=2**14), tuple(cube)))
    options = d.options(wrap=True)
    return Case(
        [x, values],
        options,
        lambda: after(np.fill_diagonal, x, cast(values, x.dtype), **options),
        writes=True,
    )


@cases("copyto", weight=2)
def copyto(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own, d.shape(limit=2**17))
    values = d.array(other, d.narrowed(x.shape)) if d.chance(0.8) else d.pick(1, 100, 0.5, True)
    options = d.options(
        casting=d.pick("safe", "no", "unsafe", "unsafe"), where=d.array(BOOL, d.narrowed(x.shape))
    )

    def answer() -> np.ndarray:
        dtype = other if isinstance(values, np.ndarray) else promote(own, values)
        if not can_cast(dtype, own, options.get("casting", "same_kind")):
            raise TypeError(f"cannot cast {dtype} to {own}")
        return after(np.copyto, x, cast(values, own), where=options.get("where", True))

    return Case([x, values], options, answer, writes=True)
