"""Nearest neighbours, by scoring every row with NumPy and SciPy and sorting."""

import numpy as np

from oracle.models import distances

FLOAT_METRICS = ["dot", "cosine", "euclidean", "sqeuclidean"]


def score_dtype(queries: np.ndarray, rows: np.ndarray, metric: str) -> np.dtype:
    if metric == "hamming":
        return np.dtype("int32")
    return np.dtype("float64" if "float64" in (queries.dtype, rows.dtype) else "float32")


def scaled(rows: np.ndarray, scale: object = 1) -> np.ndarray:
    return rows.astype("float64") * np.asarray(scale, "float64").reshape(-1, 1)


def scores(queries: np.ndarray, rows: np.ndarray, metric: str, scale: object = 1) -> np.ndarray:
    """`[q, n]`, in float64."""
    queries = np.atleast_2d(queries)
    if metric == "hamming":
        return np.bitwise_count(queries[:, None] ^ rows).sum(-1, "float64")
    if metric == "dot":
        return (queries.astype("float64")[:, None] * scaled(rows, scale)).sum(-1)
    return distances(queries, scaled(rows, scale), metric)


def ranking(values: np.ndarray, metric: str) -> np.ndarray:
    """Best first, with NaN as the largest value, and ties in their order."""
    sign = -1 if metric == "dot" else 1
    is_nan = np.isnan(values)
    return np.lexsort([sign * np.where(is_nan, 0, values), sign * is_nan])


def nearest(
    queries: np.ndarray,
    rows: np.ndarray,
    k: int,
    metric: str = "dot",
    scale: object = 1,
    mask: np.ndarray | None = None,
) -> dict[str, np.ndarray]:
    dtype = score_dtype(queries, rows, metric)
    allowed = np.arange(len(rows)) if mask is None else np.flatnonzero(mask)
    found = scores(queries, rows, metric, scale)[:, allowed].astype(dtype)
    order = ranking(found, metric)[:, :k]
    worst = {"dot": -np.inf, "hamming": 2**31 - 1}.get(metric, np.inf)
    values, indices = np.full((len(found), k), worst, dtype), np.full((len(found), k), -1)
    values[:, : order.shape[1]] = np.take_along_axis(found, order, 1)
    indices[:, : order.shape[1]] = allowed[order]
    shape = (*queries.shape[:-1], k)
    return {"values": values.reshape(shape), "indices": indices.reshape(shape)}
