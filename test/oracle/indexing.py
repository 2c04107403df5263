"""The ops that read or write by index and have no namesake in NumPy."""

import numpy as np

from oracle.dtypes import BOOL, is_inexact, working

COMBINERS = {"add": np.add, "multiply": np.multiply, "min": np.minimum, "max": np.maximum}


def scattered(x: np.ndarray, index: object, updates: np.ndarray, op: str) -> np.ndarray:
    result = x.astype(working(x.dtype))
    values = np.broadcast_to(updates, result[index].shape).astype(result.dtype, order="C")
    if op == "update":
        result[index] = values
    else:
        COMBINERS[op].at(result, index, values)
    return result.astype(x.dtype)


def gathered(x: np.ndarray, coordinates: np.ndarray) -> np.ndarray:
    return np.asarray(x[tuple(np.moveaxis(coordinates, -1, 0))])


def one_hot_of(
    ids: np.ndarray, depth: int, axis: int = -1, dtype: np.dtype | None = None
) -> np.ndarray:
    return np.moveaxis(np.eye(depth, dtype=dtype)[ids], -1, axis)


def empty_segment(extreme: str, dtype: np.dtype) -> complex:
    """The "min" or "max" of a segment with no elements."""
    if is_inexact(dtype):
        low, high = (complex(n, n) if dtype.kind == "c" else n for n in (-np.inf, np.inf))
    else:
        low, high = (False, True) if dtype == BOOL else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    return high if extreme == "min" else low


def tads(x: np.ndarray, dims: tuple[int, ...]) -> list[np.ndarray]:
    kept = sorted(dim % x.ndim for dim in dims)
    moved = np.moveaxis(x, kept, range(x.ndim - len(kept), x.ndim))
    return [np.asarray(moved[index]) for index in np.ndindex(moved.shape[: x.ndim - len(kept)])]


def band_part(x: np.ndarray, lower: int, upper: int) -> np.ndarray:
    """A negative count keeps the whole triangle."""
    below = x if lower < 0 else np.triu(x, -lower)
    return below if upper < 0 else np.tril(below, upper)


def with_diagonal(x: np.ndarray, values: object, k: int) -> np.ndarray:
    result, steps = x.copy(), np.arange(np.diagonal(x, k, -2, -1).shape[-1])
    result[..., steps + max(-k, 0), steps + max(k, 0)] = values
    return result


def diagonal_matrices(values: np.ndarray, k: int) -> np.ndarray:
    n = values.shape[-1] + abs(k)
    return with_diagonal(np.zeros((*values.shape[:-1], n, n), values.dtype), values, k)
