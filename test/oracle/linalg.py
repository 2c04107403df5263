"""Where `linalg` differs from NumPy and SciPy, and the orders of its norms."""

import math

import numpy as np
import scipy.linalg

MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf]


def residuals_of(a: np.ndarray, x: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Those of `lstsq`, which NumPy gives only for a tall matrix of full rank."""
    return np.atleast_1d((np.abs(a @ x - b) ** 2).sum(0))


def triangular_solution(
    a: np.ndarray, b: np.ndarray, lower: bool = False, trans: str = "N", unit_diagonal: bool = False
) -> np.ndarray:
    """SciPy's answer, with the dtypes and the broadcasting of NumPy's `solve`."""
    like = np.linalg.solve(np.broadcast_to(np.eye(a.shape[-1], dtype=a.dtype), a.shape), b)
    if like.size == 0:
        return like
    sides = b[:, None] if b.ndim == 1 else b
    a, sides = (x.astype(np.result_type(like, float)) for x in (a, sides))
    x = scipy.linalg.solve_triangular(a, sides, trans, lower, unit_diagonal, check_finite=False)
    return x.reshape(like.shape).astype(like.dtype)


def cholesky_solution(c: np.ndarray, b: np.ndarray, lower: bool = True) -> np.ndarray:
    first, second = ("N", "C") if lower else ("C", "N")
    halfway = triangular_solution(c, b[:, None] if b.ndim == 1 else b, lower, first)
    x = triangular_solution(c, halfway, lower, second)
    return x[..., 0] if b.ndim == 1 else x


def exponential(a: np.ndarray) -> np.ndarray:
    """Computed in double precision. Integers give float64."""
    dtype = a.dtype if a.dtype.kind in "fc" else np.dtype(float)
    return scipy.linalg.expm(a.astype(np.result_type(dtype, float))).astype(dtype)


def lu_factors(a: np.ndarray, p_indices: bool = False) -> dict[str, np.ndarray]:
    a = a if a.dtype.kind in "fc" else a.astype(float)
    *batch, rows, columns = a.shape
    side = min(rows, columns)
    places = np.broadcast_to(np.arange(rows), (*batch, rows)).copy()
    lower, upper = np.ones((*batch, rows, side), a.dtype), np.ones((*batch, side, columns), a.dtype)
    for at in np.ndindex(*batch) if side else []:
        places[at], lower[at], upper[at] = scipy.linalg.lu(a[at].copy(), p_indices=True)
    matrices = np.eye(rows, dtype=a.real.dtype)[places]
    return {"P": places if p_indices else matrices, "L": lower, "U": upper}
