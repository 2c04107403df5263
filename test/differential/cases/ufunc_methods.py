"""The functions of `ufunc`."""

from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, cases
from cases import binary
from cases.reductions import mask
from compare import AnyTie, Near, finite_size
from draw import STYLES, TAME, Draw
from oracle.dtypes import DTYPES, FLOAT64, INTEGERS, is_inexact, working
from oracle.elementwise import BINARY_ALIASES
from oracle.names import namesake
from oracle.ufunc_methods import FOLDING, UPDATING
from rules import NUMPY, declare, refuse, use

declare(NUMPY, {"at rounds once": "Half types are combined in float32 and rounded once"})

ROUNDING = ["add", "multiply", "hypot", "logaddexp", "logaddexp2"]


def input_of(d: Draw, op: str) -> np.ndarray:
    """Products and multiples are kept from overflow, where the order of the steps would show."""
    shape = d.shape(least=1, limit=2**16)
    dtype = d.dtype(INTEGERS if op[:3] in ("bit", "gcd", "lcm") and d.chance(0.9) else DTYPES)
    if op == "multiply" and is_inexact(dtype):
        return cast(d.rng.choice([1, -1], shape) * (1 + d.rng.normal(0, 0.002, shape)), dtype)
    if op == "lcm":
        return d.array(dtype, shape, ["few"])
    return d.array(dtype, shape, TAME if op in [*ROUNDING, "gcd"] else STYLES)


def folded(op: str, method: str, x: np.ndarray, args: list, options: dict) -> Any:
    name = f"{op}.{method}"
    numpy = ask(namesake(name), [x, *args], options)
    if op not in ROUNDING or not is_inexact(numpy.dtype):
        return AnyTie(numpy)
    rest = {key: value for key, value in options.items() if key != "dtype"}
    values = wide(cast(x, numpy.dtype))
    exact = np.asarray(namesake(name)(values, *args, **rest))
    summed = getattr(np.add, method)
    count = summed(np.ones(x.shape), *args, **rest)
    size = summed(finite_size(values), *args, **rest) if op == "add" else finite_size(exact)
    if op.startswith("logaddexp"):
        size = size + finite_size(values).max(initial=1)
    steps = count if op == "multiply" else np.log2(count + 1)
    error = (8 + 4 * steps) * epsilon(working(numpy.dtype)) + count * epsilon(FLOAT64)
    return Near(numpy, exact, error * size)


@cases("ufunc.reduce ufunc.accumulate ufunc.reduceat", weight=len(FOLDING))
def fold(d: Draw, name: str) -> Case:
    op, method = d.choice(FOLDING), name.removeprefix("ufunc.")
    x = input_of(d, op)
    args, options = [], d.options(axis=d.axis(x.ndim))
    if method == "reduce":
        # NumPy takes only one axis for lcm.
        options = options if op == "lcm" else d.options(axis=d.any_axes(x.ndim))
        options |= d.options(keepdims=True, initial=d.pick(0, 1, 3)) | mask(d, x)
    elif method == "reduceat":
        length = x.shape[options.get("axis", 0) % x.ndim]
        starts = d.indices([d.pick(0, 1, 3, 8, min(length // 2, 200))], length, negative=False)
        args = [np.sort(starts) if d.chance(0.6) else starts]
    if x.dtype in INTEGERS and op != "lcm" and d.chance(0.15):
        options["dtype"] = d.dtype([*INTEGERS, FLOAT64])
    # A wider `out` changes the dtype that sums and products are computed in.
    takes_out = op not in ("add", "multiply")
    return Case([op, x, *args], options, lambda: folded(op, method, x, args, options), out=takes_out)


@cases("ufunc.outer", weight=20)
def outer(d: Draw, _: str) -> Case:
    name = d.choice([*binary.NAMES, *BINARY_ALIASES])
    op = BINARY_ALIASES.get(name, name)
    a, b = (
        d.array(dtype, d.shape(d.randint(0, 2), limit=100), binary.styles_for(op))
        for dtype in d.dtype_pair()
    )
    spread = a.reshape(a.shape + (1,) * b.ndim)
    return Case([name, a, b], {}, lambda: binary.answer(op, spread, b), out=True)


@cases("ufunc.at", weight=2 * len(UPDATING))
def at(d: Draw, _: str) -> Case:
    op = d.choice(UPDATING)
    styles = TAME if op in ("add", "subtract", "multiply") else STYLES
    dtype = d.dtype([each for each in DTYPES if each.kind != "c" or op != "multiply"])
    x = d.array(dtype, d.shape(least=1, limit=2**12, empty=False), styles).copy()
    shape = d.shape(d.randint(0, 2), limit=30)
    index = [
        d.pick(d.indices(shape, n), d.indices(shape, n), d.randrange(-n, n), slice(None))
        for n in x.shape[: d.randint(1, x.ndim)]
    ]
    try:
        picked = x[tuple(index)].shape
    except IndexError:
        picked = ()
    values = d.array(dtype, d.narrowed(picked), styles)

    def answer() -> AnyTie:
        if working(dtype) != dtype:
            use("at rounds once")
        result = x.astype(working(dtype))
        # NumPy reads past the end of a list of values that it must broadcast.
        namesake(op).at(result, tuple(index), np.broadcast_to(values, picked).astype(result.dtype))
        arrays = [(each, n) for each, n in zip(index, x.shape) if isinstance(each, np.ndarray)]
        if any((each == n).any() for each, n in arrays):
            refuse("bad index")
        return AnyTie(cast(result, dtype))

    given = [":" if isinstance(each, slice) else each for each in index]
    return Case([op, x, *given, values], {}, answer, writes=True)
