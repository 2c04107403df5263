"""Sorts, sets and quantiles."""

import numpy as np

from oracle.dtypes import working

PICKING_METHODS = ["lower", "higher", "nearest", "invertedCdf", "closestObservation"]
"""The methods of `quantile` that give one of the elements."""
BLENDING_METHODS = [
    "linear",
    "midpoint",
    "averagedInvertedCdf",
    "interpolatedInvertedCdf",
    "hazen",
    "weibull",
    "medianUnbiased",
    "normalUnbiased",
]
BIN_RULES = ["auto", "fd", "doane", "scott", "stone", "rice", "sturges", "sqrt"]

UNIQUE_FIELDS = {
    "returnIndex": "indices",
    "returnInverse": "inverseIndices",
    "returnCounts": "counts",
}
"""The field that each option of `unique` adds, in the order of NumPy's tuple."""
INTERSECTION_FIELDS = ["values", "indicesA", "indicesB"]


def stable_order(x: np.ndarray, axis: int | None, *, descending: bool = False) -> np.ndarray:
    """A stable argsort. Descending, NaN comes first and equal elements still keep their order."""
    x = x.astype(working(x.dtype), copy=False)
    if not descending:
        return np.argsort(x, axis, kind="stable")
    x, axis = (x.ravel(), 0) if axis is None else (x, axis)
    return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, kind="stable"), axis)


def best_of(x: np.ndarray, k: int, axis: int | None, *, largest: bool) -> dict[str, np.ndarray]:
    indices = stable_order(x, axis, descending=largest).take(np.arange(k), axis or 0)
    return {"values": np.take_along_axis(x, indices, axis), "indices": indices}
