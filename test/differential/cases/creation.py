"""New arrays, and casts."""

import math
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import BigInt, Case, Step, cases
from compare import Near
from draw import Draw
from oracle.dtypes import DTYPES, FLOAT64, FLOATS, REALS, is_inexact, working
from oracle.names import namesake
from rules import use


@cases("astype array asarray ascontiguousarray", weight=3)
def convert(d: Draw, name: str) -> Case:
    own, dtype = d.dtype_pair()
    x = d.array(own)
    if name == "astype":
        return Case(
            [x, dtype], d.options(order=d.pick("C", "F"), copy=False), lambda: cast(x, dtype)
        )
    if name == "ascontiguousarray":
        return Case([x], {"dtype": dtype}, lambda: np.ascontiguousarray(cast(x, dtype)))
    if x.size < 500 and 0 not in x.shape and d.chance(0.5):
        nested = x.astype(working(own)).tolist()
        return Case([nested], {"dtype": own}, lambda: x)
    return Case([x], {"dtype": dtype}, lambda: cast(x, dtype))


@cases("copy")
def copy(d: Draw, _: str) -> Case:
    return Case([d.array()], d.options(order=d.pick("C", "F")))


@cases("frombuffer")
def frombuffer(d: Draw, _: str) -> Case:
    x, dtype = d.array(shape=d.shape(1)), d.dtype(DTYPES[1:])
    steps = [(".toTypedArray", [x]), ("frombuffer", [Step(0), {"dtype": dtype}])]
    return Case([], answer=lambda: np.frombuffer(x.tobytes(), dtype), steps=steps, eager=True)


@cases("zeros ones empty full zerosLike onesLike emptyLike fullLike")
def filled(d: Draw, name: str) -> Case:
    x = d.array()
    options = d.options(dtype=d.dtype(), order=d.pick("C", "F"))
    options |= d.options(shape=d.shape()) if "Like" in name else {}
    shape = options.get("shape", x.shape)
    value = (
        [d.pick(0.5, -0.0, math.inf, True, d.array(shape=d.narrowed(shape)))]
        if "full" in name
        else []
    )
    args = [x if "Like" in name else shape, *value]

    def answer() -> np.ndarray:
        if value:
            dtype = options.get("dtype", x.dtype if "Like" in name else np.asarray(value[0]).dtype)
            return np.full(shape, cast(value[0], dtype))
        if "empty" in name:
            use("empty")
        return namesake(name.replace("empty", "zeros"))(*args, **options)

    return Case(args, options, answer)


@cases("eye tri identity")
def diagonal_ones(d: Draw, name: str) -> Case:
    sizes = [d.size(300) - 1 for _ in range(1 if name == "identity" else d.pick(1, 2))]
    return Case(
        sizes, d.options(dtype=d.dtype(), **({} if name == "identity" else {"k": d.randint(-9, 9)}))
    )


@cases("arange", weight=2)
def arange(d: Draw, _: str) -> Case:
    is_whole = d.chance(0.4)
    start, step = (
        (d.randint(-50, 50), d.pick(1, 2, -1, -3, 7))
        if is_whole
        else (d.uniform(-9, 9), d.pick(0.1, -0.3, 1.5, 1e-3))
    )
    stop = start + step * (d.size() - 2) + d.pick(0, 1)
    args = d.pick([stop], [start, stop], [start, stop, step], [start, stop, step])
    if is_whole and d.chance(0.5):
        options = d.options(dtype=d.dtype(REALS[1:]))
        return Case([BigInt(n) for n in args], options, lambda: np.arange(*args, **options))
    dtype = d.dtype(FLOATS)

    def answer() -> np.ndarray:
        numpy = np.arange(*args, dtype=dtype)
        first = cast(numpy[:2], working(dtype))
        if numpy.size > 1 and (second := cast(first[0] + (first[1] - first[0]), dtype)) != numpy[1]:
            use("arange's second value")
            numpy[1] = second
        return numpy

    return Case(args, {} if dtype == FLOAT64 else {"dtype": dtype}, answer)


@cases("linspace logspace geomspace", weight=2)
def spaced(d: Draw, name: str) -> Case:
    ends = [d.pick(d.uniform(0.01, 9), d.randint(1, 9)) for _ in range(2)]
    if d.chance(0.4):
        shape = d.shape(limit=6)
        ends = [
            d.array(dtype, d.narrowed(shape), ["positive"]) for dtype in d.dtype_pair(DTYPES[1:])
        ]
    elif d.chance(0.4):
        ends = [-ends[0], ends[1] * (-1 if name == "geomspace" else 1)]
    args = [*ends, d.size(5000) - 1][: d.pick(2, 3, 3, 3)]
    options = d.options(
        endpoint=False, **({"base": d.pick(2, 0.5, math.e)} if name == "logspace" else {})
    )
    options |= d.options(axis=d.axis(max(map(np.ndim, ends)) + 1))
    typed = options | (
        {"dtype": d.dtype(REALS if name == "linspace" and np.isscalar(ends[0]) else FLOATS)}
        if d.chance(0.2)
        else {}
    )

    def answer() -> Any:
        numpy = ask(namesake(name), args, typed)
        if not is_inexact(numpy.dtype):
            return (
                numpy
                if numpy.dtype == bool
                else cast(np.floor(np.linspace(*args, **options)), numpy.dtype)
            )
        ends = [wide(end) for end in args[:2]]
        exact = namesake(name)(*ends, *args[2:], **options)
        ends = [np.expand_dims(end, options.get("axis", 0)) for end in np.broadcast_arrays(*ends)]
        exact = exact if numpy.dtype.kind == "c" else exact.real
        eps = epsilon(ask(namesake(name), args, options).dtype)
        if name == "linspace":
            return Near(numpy, exact, 2 * eps * (abs(ends[0]) + abs(ends[1])))
        # The power multiplies the rounding of its exponent.
        logs = sum(abs(np.log(end + 0j) if name == "geomspace" else 2.4 * end) for end in ends)
        return Near(numpy, exact, eps * (4 + 3 * logs) * abs(exact))

    return Case(args, typed, answer)


@cases("hanning hamming blackman bartlett")
def window(d: Draw, name: str) -> Case:
    length = d.size(2**14) - d.pick(0, 2)
    numpy = namesake(name)(length).astype(FLOAT64)
    return Case([length], {}, lambda: Near(numpy, numpy, 4 * epsilon(FLOAT64)))
