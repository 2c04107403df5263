"""NumPy's polynomials, where ours keep a shape or a dtype from depending on values."""

from typing import Any

import numpy as np


def in_double(x: np.ndarray) -> np.ndarray:
    return x.astype(complex if x.dtype.kind == "c" else float)


def fitted(x: np.ndarray, y: np.ndarray, deg: int, w: Any = None, **options: Any) -> Any:
    """`polyfit` in double precision, with its results by name."""
    x, y, w = in_double(x), in_double(y), None if w is None else in_double(w)
    result = np.polyfit(x, y, deg, w=w, **options)
    if options.get("cov"):
        return {"coefficients": result[0], "covariance": result[1].astype(result[0].dtype)}
    if not options.get("full"):
        return result
    coefficients, _, rank, _, _ = result
    weights, powers = 1 if w is None else w, np.vander(x, deg + 1)
    errors, weighted = (powers @ coefficients - y).T * weights, powers.T * weights
    # NumPy's norms of the powers do not conjugate.
    values = np.linalg.svdvals(weighted / np.linalg.norm(weighted, axis=1, keepdims=True))
    return {
        "coefficients": coefficients,
        "residuals": np.atleast_1d((np.abs(errors) ** 2).sum(-1)),
        "rank": np.asarray(rank, "int64"),
        "singularValues": values,
    }


def product(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`polymul`, with its leading zeros."""
    return np.convolve(*(p if p.size else np.zeros(1, p.dtype) for p in (a, b)))


def division(a: np.ndarray, b: np.ndarray) -> dict[str, np.ndarray]:
    """`polydiv`, with zeros where NumPy drops the remainder's first coefficients."""
    # NumPy would round the reciprocal of b[0] to the dtype of `b`.
    quotient, remainder = np.polydiv(a, b.astype(np.result_type(a + 0.0, b + 0.0)))
    length = max(min(a.size, b.size - 1), 1)
    return {"quotient": quotient, "remainder": np.pad(remainder, (length, 0))[-length:]}
