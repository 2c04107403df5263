"""What the cases of linear algebra share: matrices to work on, and how results are judged."""

from collections.abc import Callable
from typing import Any

import numpy as np
from asking import ask, cast, epsilon, retyped
from cases.products import double
from compare import Near, require
from draw import Draw
from oracle.dtypes import COMPLEXES, FLOAT32, FLOAT64, HALVES, is_inexact
from rules import use


def side(d: Draw) -> int:
    """Either side of 8, where LAPACK takes over, and at times past its block sizes."""
    return d.choices([0, d.randint(1, 10), d.randint(11, 40), d.randint(41, 140)], [2, 80, 16, 2])[
        0
    ]


def matrices(
    d: Draw, rows: int, columns: int, *, deficient: bool = False, batches: bool = True
) -> np.ndarray:
    dtype = d.pick(FLOAT32, FLOAT64, *COMPLEXES, d.dtype())
    batch = (
        d.shape(d.randint(1, 2), limit=d.pick(4, 4, 300) if rows * columns < 30 else 2)
        if batches and rows * columns < 1000 and d.chance(0.35)
        else ()
    )
    x = d.values(dtype, int(np.prod([*batch, rows, columns])), "normal").reshape(
        *batch, rows, columns
    )
    if deficient and min(rows, columns) > 1 and d.chance(0.2):
        x[..., -1, :], x[..., -1] = x[..., 0, :], 0
    if dtype in (FLOAT32, FLOAT64) and d.chance(0.1):
        x = x * 2.0 ** d.pick(-20, 20)
    return x


def invertible(d: Draw, n: int) -> np.ndarray:
    """Well conditioned, with the large entries off the diagonal so that pivoting is needed."""
    x = matrices(d, n, n)
    pivots = np.eye(n)[d.rng.permutation(n)]
    if not is_inexact(x.dtype):
        return (
            pivots * (100 if x.dtype != bool else 1) + (x % 3 if x.dtype != bool else 0)
        ).astype(x.dtype)
    return cast(double(x) + pivots * 3 * n**0.5 * np.abs(double(x)).max(initial=0), x.dtype)


def solved(function: Callable, args: list, options: dict | None = None) -> Any:
    """NumPy's answer, which it has only for single and double precision."""
    if any(getattr(x, "dtype", None) in HALVES for x in args if isinstance(x, np.ndarray)):
        use("decompositions of half types")
    return ask(function, retyped(args, HALVES, FLOAT32), options)


def error_of(dtype: np.dtype, x: np.ndarray) -> float:
    """The backward error of a stable method, relative to the norm of the matrix."""
    return (16 + 2 * max(x.shape[-2:])) * epsilon(dtype)


def largest(x: np.ndarray, axes: Any = (-2, -1)) -> np.ndarray:
    return np.abs(x).max(axes, keepdims=True, initial=0)


def norm(x: np.ndarray) -> np.ndarray:
    return np.linalg.norm(double(x), axis=(-2, -1), keepdims=True)


def near(numpy: np.ndarray, bound: Any) -> Near:
    """NumPy works in double precision, so its answer serves as the exact one."""
    return Near(numpy, numpy, bound)


def adjoint(x: np.ndarray) -> np.ndarray:
    return x.mT.conj()


def require_orthonormal(columns: np.ndarray, error: float, name: str) -> None:
    gram = adjoint(double(columns)) @ double(columns)
    require(np.abs(gram - np.eye(columns.shape[-1])) <= error, f"{name} is not orthonormal")
