"""Sums of products: matrices, tensors, covariances and convolutions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, transform, wide
from case import Case, Step, cases
from compare import Near, limits
from draw import STYLES, TAME, Draw
from oracle.dtypes import FLOAT64, FLOATS, is_inexact, promote, working
from oracle.names import namesake
from rules import use


def double(x: Any) -> Any:
    """BLAS has no long double."""
    return x.astype(promote(x.dtype, FLOAT64)) if isinstance(x, np.ndarray) else x


def factor(d: Draw, dtype: np.dtype, shape: Any) -> np.ndarray:
    """Any integers, or floats far from overflow, at times with an infinity or a NaN."""
    x = d.array(dtype, shape, [*TAME, "spread"] if is_inexact(dtype) else STYLES)
    if is_inexact(dtype) and x.size and d.chance(0.06):
        x = x.copy()
        x.flat[d.randrange(x.size)] = d.pick(math.inf, -math.inf, math.nan)
    return x


def products(function: Callable, args: list, options: dict, terms: int) -> Any:
    """The error of a sum of `terms` products grows about as their square root."""
    numpy = ask(function, args, options)
    if not is_inexact(numpy.dtype):
        return numpy
    exact = np.asarray(function(*transform(args, double), **options))
    sizes = transform(
        args,
        lambda x: np.nan_to_num(np.abs(double(x)), posinf=0) if isinstance(x, np.ndarray) else x,
    )
    size = np.asarray(function(*sizes, **options))
    bound = (4 + terms**0.5 + terms / 16) * epsilon(working(numpy.dtype)) * size
    return Near(numpy, exact, bound, unsettled=(numpy.dtype.kind == "c") & ~np.isfinite(exact))


def product_case(d: Draw, name: str, args: list, options: dict, terms: int, **more: Any) -> Case:
    """At times with a `dtype`, which means that both operands are cast to it first."""
    function = namesake(name)
    if name in ("inner", "vdot") or d.chance(0.75):
        return Case(args, options, lambda: products(function, args, options, terms), **more)
    dtype = d.dtype()

    def answer() -> Any:
        for x in args:
            if not np.can_cast(working(x.dtype), working(dtype), "same_kind"):
                raise TypeError("it cannot be cast")
        return products(function, [cast(x, dtype) for x in args], options, terms)

    return Case(args, options | {"dtype": dtype}, answer, **more)


def sides(d: Draw, dtype: np.dtype) -> list[int]:
    """Rows, depth and columns. NumPy's loops are slow where it has no BLAS."""
    sizes, budget = [], 2**22 if dtype in FLOATS[2:] or dtype.kind == "c" else 2**18
    for _ in range(3):
        sizes.append(
            0 if d.chance(0.015) else d.pick(d.randint(1, 4), d.size(budget), d.size(budget))
        )
        budget = max(1, budget // max(1, sizes[-1]))
    return d.sample(sizes, 3)


@cases("matmul linalg.matmul dot inner", weight=4)
def matmul(d: Draw, name: str) -> Case:
    pair = d.dtype_pair()
    m, k, n = sides(d, promote(*pair))
    batch = (
        d.shape(d.randint(1, 2), limit=d.pick(6, 6, 200) if m * k * n < 500 else 2)
        if m * n < 2**14 and d.chance(0.35)
        else ()
    )
    batch = batch if "matmul" in name else tuple(min(size, 3) for size in batch)
    left = [k] if d.chance(0.15) else [*d.narrowed(batch), m, k]
    right = (
        [k] if d.chance(0.15) else [*d.narrowed(batch), *([n, k] if name == "inner" else [k, n])]
    )
    a, b = factor(d, pair[0], left), factor(d, pair[1], right if d.chance(0.98) else [])
    if name == "matmul" and a.ndim > 1 and m < 600 and d.chance(0.1):
        steps = [("matrixTranspose", [a]), ("matmul", [a, Step(0)])]
        return Case([], answer=lambda: products(np.matmul, [a, a.mT], {}, k), steps=steps)
    return product_case(d, name, [a, b], {}, k, out=name != "inner")


@cases("vecdot linalg.vecdot vdot cross linalg.cross", weight=2)
def vectors(d: Draw, name: str) -> Case:
    shape = list(d.shape(least=1, limit=2**17))
    options = {} if name == "vdot" else d.options(axis=-d.randint(1, len(shape)))
    axis = options.get("axis", -1)
    if name.endswith("cross"):
        shape[axis] = 3
    other = [n if name == "vdot" or d.chance(0.8) else 1 for n in shape]
    other[axis] = shape[axis]
    args = [
        factor(d, dtype, own) for dtype, own in zip(d.dtype_pair(), d.sample([shape, other], 2))
    ]
    if not name.endswith("cross"):
        terms = args[0].size if name == "vdot" else shape[axis]
        return product_case(d, name, args, options, terms, out=name != "vdot")

    def answer() -> Any:
        numpy = ask(np.linalg.cross, args, options)
        if not is_inexact(numpy.dtype):
            return numpy
        a, b = (np.abs(double(x)) for x in args)
        size = np.roll(a, 1, axis) * np.roll(b, 2, axis) + np.roll(a, 2, axis) * np.roll(b, 1, axis)
        exact = np.linalg.cross(*map(double, args), **options)
        bound = 3 * epsilon(numpy.dtype) * size + limits(numpy.dtype)[1]
        return Near(numpy, exact, bound, unsettled=(numpy.dtype.kind == "c") & ~np.isfinite(exact))

    return Case(args, options, answer, method=False)


@cases("outer linalg.outer kron")
def outer(d: Draw, name: str) -> Case:
    args = [
        factor(d, dtype, d.shape(1 if "linalg" in name else None, limit=300))
        for dtype in d.dtype_pair()
    ]
    return Case(args, {}, lambda: products(namesake(name), args, {}, 1), out=name == "outer")


@cases("tensordot linalg.tensordot")
def tensordot(d: Draw, name: str) -> Case:
    common, left, right = (list(d.shape(d.randint(0, 2), limit=60)) for _ in range(3))
    a, b = (
        factor(d, dtype, shape)
        for dtype, shape in zip(d.dtype_pair(), [left + common, common + right])
    )
    axes: Any = len(common)
    if d.chance(0.6):
        orders = [d.sample(range(x.ndim), x.ndim) for x in (a, b)]
        axes = [
            [order.index(start + i) for i in range(axes)]
            for order, start in zip(orders, [len(left), 0])
        ]
        a, b = a.transpose(orders[0]), b.transpose(orders[1])
    return product_case(d, name, [a, b], {"axes": axes}, math.prod(common))


@cases("einsum", weight=4)
def einsum(d: Draw, _: str) -> Case:
    sizes = {letter: d.pick(1, 2, 3, 4, 5, 9, 17) if d.chance(0.99) else 0 for letter in "aijK"}
    batch = d.shape(d.randint(0, 2), limit=4) if d.chance(0.25) else None
    terms, arrays = [], []
    for dtype in (d.dtype_pair() * 2)[: d.pick(1, 2, 2, 3)]:
        letters = d.choices("aijK", k=d.randint(0, 3))
        shape = [sizes[letter] for letter in letters]
        terms.append("".join(letters) if batch is None else "..." + "".join(letters))
        arrays.append(factor(d, dtype, shape if batch is None else [*d.narrowed(batch), *shape]))
    subscripts, used = ",".join(terms), sorted(set("".join(terms)) - {"."})
    if d.chance(0.7):
        subscripts += (
            "->"
            + "".join(d.sample(used, d.randint(0, len(used))))
            + ("" if batch is None else "...")
        )

    def answer() -> Any:
        expected = products(
            np.einsum, [subscripts, *arrays], {}, math.prod(sizes[letter] for letter in used)
        )
        if isinstance(expected, Near) and any(np.isinf(x).any() for x in arrays):
            use("einsum's order")
            expected.unsettled = ~np.isfinite(expected.exact)
        return expected

    return Case([subscripts, *arrays], {}, answer)


@cases("convolve correlate", weight=2)
def convolve(d: Draw, name: str) -> Case:
    lengths = (
        d.sample([d.size(2**13), d.size(1500)], 2)
        if d.chance(0.95)
        else [d.randint(300, 1500) for _ in range(2)]
    )
    args = [factor(d, dtype, [length]) for dtype, length in zip(d.dtype_pair(), lengths)]
    options, method = d.options(mode=d.pick("full", "same", "valid")), d.options(method="direct")

    def answer() -> Any:
        expected = products(namesake(name), args, options, min(lengths))
        if isinstance(expected, Near) and not method and min(lengths) > 100:
            use("convolution by FFT")
            expected.bound += np.nan_to_num(
                8 * epsilon(FLOAT64) * math.prod(np.linalg.norm(double(x)) for x in args), posinf=0
            )
        return expected

    return Case(args, options | method, answer)


@cases("cov corrcoef", weight=2)
def covariance(d: Draw, name: str) -> Case:
    count, (own, other) = d.size(3000) + 3, d.dtype_pair()
    options = d.options(rowvar=False)

    def variables(dtype: np.dtype) -> np.ndarray:
        x = d.array(dtype, d.pick([count], [d.size(40), count], [d.size(40), count]), TAME)
        return x.T if options else x

    x = variables(own)
    extra = {"y": variables(other)} if d.chance(0.3) else {}
    if name == "cov":
        extra |= d.options(**d.pick({"bias": True}, {"ddof": d.randint(0, 2)}))
        extra |= (
            d.options(fweights=d.rng.integers(1, 4, count), aweights=d.rng.random(count) + 0.5)
            if d.chance(0.4)
            else {}
        )

    def answer() -> Near:
        given = options | extra | ({"y": double(extra["y"])} if "y" in extra else {})
        numpy = np.asarray(namesake(name)(double(x), **given))
        exact = namesake(name)(wide(x), **given)
        spreads = np.sqrt(np.abs(np.atleast_2d(np.cov(double(x), **given)).diagonal()))
        # Each deviation has the rounding of its element and of the mean.
        largest = max(np.abs(double(v)).max() for v in (x, extra.get("y", x)))
        error = (8 + count**0.5 + count / 16) * epsilon(FLOAT64)
        loose = spreads + error * largest
        bound = error * np.outer(loose, loose) + (error * largest) ** 2 * 4
        is_constant = spreads < 4 * error * largest
        if name == "cov":
            return Near(numpy, exact, bound.reshape(numpy.shape))
        unsettled = np.logical_or.outer(is_constant, is_constant).reshape(numpy.shape)
        return Near(
            numpy,
            exact,
            2 * (bound / np.outer(spreads, spreads)).reshape(numpy.shape),
            unsettled=unsettled,
        )

    return Case([x], options | extra, answer)
