"""Triangular factors and systems, exponentials, and products of chains, tensors and vectors."""

import math
from typing import Any

import numpy as np
from asking import cast, epsilon
from case import Case, Program, Step, cases
from cases import math_derivatives as smooth
from cases.matrices import error_of, invertible, largest, matrices, near, norm, side, solved
from cases.products import double
from cases.solvers import condition
from compare import Near, Property, require
from draw import TAME, Draw
from oracle.dtypes import DTYPES, HALVES, is_inexact
from oracle.linalg import cholesky_solution, exponential, lu_factors, triangular_solution
from oracle.names import namesake
from pullbacks import A, B, pullback_case
from rules import declare, use

declare("linalg", {"multiDot's dtype": "`multiDot` computes every product in the common dtype"})

FULL = [dtype for dtype in DTYPES if dtype not in HALVES]


@cases("linalg.lu", weight=2)
def lu(d: Draw, _: str) -> Case:
    rows = side(d)
    x = matrices(d, rows, d.pick(rows, side(d)), deficient=True)
    options = d.options(pIndices=True)

    def check(got: dict) -> None:
        # Where two pivots are as large, either may be chosen.
        p = np.eye(rows)[got["P"]] if options else got["P"]
        lower, upper = double(got["L"]), double(got["U"])
        require(np.isin(p, (0, 1)) & (p @ p.mT == np.eye(rows)), "P is not a permutation")
        require(np.triu(lower) == np.eye(*lower.shape[-2:]), "L is not a unit triangle")
        require(np.abs(lower) <= 1.42, "a pivot was not the largest")
        require(np.tril(upper, -1) == 0, "U is not a triangle")
        bound = error_of(got["L"].dtype, x) * largest(np.abs(lower) @ np.abs(upper))
        require(np.abs(p @ lower @ upper - double(x)) <= bound, "P L U is not the matrix")

    return Case([x], options, lambda: Property(solved(lu_factors, [x], options), check))


@cases("linalg.solveTriangular linalg.choSolve", weight=2)
def triangular(d: Draw, name: str) -> Case:
    n = side(d)
    x = matrices(d, n, n)
    # Small elements beside the diagonal keep either triangle well conditioned.
    if is_inexact(x.dtype):
        a = double(x) / (largest(double(x)) + 1e-30) / max(n, 1)
        a = cast(a + np.diag(d.rng.choice([-2, 1.5, 3], n)), x.dtype)
    else:
        a = np.where(np.eye(n, dtype=bool), np.array(100).astype(x.dtype), x % 2 * (n < 8))
        a = a.astype(x.dtype)
    if a.size and d.chance(0.03):
        a[..., -1, -1] = 0
    shape = d.pick([n], [*d.narrowed(a.shape[:-2]), n, side(d)])
    b = d.array(d.pick(a.dtype, a.dtype, d.dtype()), shape, TAME)
    options = d.options(lower=d.chance(0.5))
    if name == "linalg.solveTriangular":
        options |= d.options(trans=d.choice("NTC"), unitDiagonal=True)

    def answer() -> Near:
        function = cholesky_solution if name == "linalg.choSolve" else triangular_solution
        scipy = solved(function, [a, b], options)
        size = largest(scipy, -1) if b.ndim == 1 else largest(scipy)
        return near(scipy, 4 * error_of(scipy.dtype, a) * size)

    return Case([a, b], options, answer)


@cases("linalg.expm", weight=2)
def expm(d: Draw, _: str) -> Case:
    n = side(d)
    x = matrices(d, n, n)
    if is_inexact(x.dtype):
        x = cast(double(x) / (norm(x) + 1e-30) * 2 ** d.uniform(-9, 6), x.dtype)
    else:
        x = (x % 2 * (n < 40)).astype(x.dtype)
    x = d.pick(x, x, x, np.triu(x), np.tril(x), np.triu(np.tril(x)))

    def answer() -> Near:
        scipy = solved(exponential, [x])
        # The second term is for SciPy's own error.
        error = error_of(scipy.dtype, x) + 4e-13
        return near(scipy, error * (1 + norm(x)) * largest(scipy))

    return Case([x], {}, answer)


@cases("linalg.tensorinv linalg.tensorsolve")
def tensors(d: Draw, name: str) -> Case:
    rows = [d.randint(1, 3) for _ in range(d.randint(1, 3))]
    n = math.prod(rows)
    matrix = invertible(d, n).reshape(-1, n, n)
    matrix = matrix[0] if len(matrix) else np.eye(n)
    a = matrix.reshape(*rows, *d.pick([n], rows[::-1]))
    args, options = [a], {"ind": len(rows)}
    if name == "linalg.tensorsolve":
        options = d.options(axes=d.axes(a.ndim, a.ndim - len(rows)))
        options = {key: [axis % a.ndim for axis in axes] for key, axes in options.items()}
        moved = options.get("axes", [])
        a = np.moveaxis(a, range(a.ndim - len(moved), a.ndim), moved)
        args = [a, d.array(d.dtype(), rows, TAME)]

    def answer() -> Near:
        numpy = solved(namesake(name), args, options)
        size = condition(matrix).item() * np.abs(numpy).max()
        return near(numpy, error_of(numpy.dtype, matrix) * size)

    return Case(args, options, answer)


def near_product(numpy: Any, of_sizes: Any, depth: int) -> Near:
    numpy = np.asarray(numpy)
    return near(numpy, 2 * (depth + 2) * epsilon(numpy.dtype) * of_sizes)


@cases("linalg.multiDot")
def multi_dot(d: Draw, _: str) -> Case:
    sides = [side(d) for _ in range(d.randint(3, 7))]
    shapes = [list(pair) for pair in zip(sides, sides[1:])]
    shapes[0], shapes[-1] = shapes[0][d.pick(0, 1) :], shapes[-1][: d.pick(1, 2)]
    dtypes = d.dtype_pair(FULL)
    arrays = [d.array(d.choice(dtypes), shape, TAME) for shape in shapes]

    def answer() -> Near:
        use("multiDot's dtype")
        numpy = np.linalg.multi_dot([x.astype(np.result_type(*arrays)) for x in arrays])
        sizes = np.linalg.multi_dot([np.abs(double(x)) for x in arrays])
        return near_product(numpy, sizes, sum(sides))

    return Case([arrays], {}, answer, out=True)


@cases("matvec vecmat")
def matvec(d: Draw, name: str) -> Case:
    batch, depth, length = d.shape(d.randint(0, 2), limit=40), side(d), side(d)
    of_matrices, of_vectors = d.dtype_pair(FULL)
    sides = [length, depth] if name == "matvec" else [depth, length]
    a = d.array(of_matrices, [*d.narrowed(batch), *sides], TAME)
    v = d.array(of_vectors, [*d.narrowed(batch), depth], TAME)
    args = [a, v] if name == "matvec" else [v, a]

    def answer() -> Near:
        sizes = namesake(name)(*(np.abs(double(x)) for x in args))
        return near_product(namesake(name)(*args), sizes, depth)

    return Case(args, {}, answer, out=True, method=False)


@cases("grad:triangles", weight=2)
def derivatives(d: Draw, _: str) -> Case:
    import torch

    dtype, n = d.dtype(smooth.BOTH), d.randint(1, 6)
    name = d.pick("lu", "solveTriangular", "choSolve", "expm")
    a = smooth.matrices(d, dtype, n, d.randint(1, 6) if name == "lu" else n)
    if name == "expm":
        return pullback_case(d, ("linalg.expm", [A]), torch.linalg.matrix_exp, [a], slack=512)
    if name == "lu":
        ours = Program([("linalg.lu", [A]), smooth.field("L"), smooth.field("U")], [Step(1), Step(2)])
        return pullback_case(d, ours, lambda t: torch.linalg.lu(t)[1:], [a], slack=smooth.LOOSE)
    lower, unit = d.chance(0.5), name == "solveTriangular" and d.chance(0.5)
    inputs = [a + 4 * np.eye(n, dtype=dtype), smooth.noise(d, dtype, n, n + 1)]

    def theirs(t: Any, b: Any) -> Any:
        if name == "choSolve":
            return torch.cholesky_solve(b, t.tril() if lower else t.triu(), upper=not lower)
        return torch.linalg.solve_triangular(t, b, upper=not lower, unitriangular=unit)

    options = {"lower": lower} | ({"unitDiagonal": True} if unit else {})
    return pullback_case(d, (f"linalg.{name}", [A, B, options]), theirs, inputs, slack=512)
