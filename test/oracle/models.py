"""Distances, from SciPy, and quantization, from the formulas of ONNX's operators."""

import numpy as np
from scipy.spatial import distance

from oracle.dtypes import HALVES

METRICS = ["euclidean", "sqeuclidean", "cityblock", "cosine", "hamming", "jaccard"]
QUANTIZED_ARITHMETIC = ["add", "subtract", "multiply"]


def distances(a: np.ndarray, b: np.ndarray, metric: str) -> np.ndarray:
    """In float64, over batches that broadcast."""
    each = np.vectorize(lambda p, q: distance.cdist(p, q, metric), signature="(m,k),(n,k)->(m,n)")
    return each(a.astype("float64"), b.astype("float64"))


def quantized(x: np.ndarray, scale: object, zero: object, dtype: str) -> np.ndarray:
    x = x.astype("float32" if x.dtype in [*HALVES, np.dtype("float32")] else "float64")
    with np.errstate(all="ignore"):
        steps = np.where(np.isnan(x), 0, np.rint(x / np.asarray(scale, x.dtype)))
    return np.asarray(np.clip(steps + zero, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype))


def dequantized(q: np.ndarray, scale: object, zero: object, dtype: object = "f4") -> np.ndarray:
    working = "float64" if dtype == "float64" else "float32"
    steps = q.astype(working) - np.asarray(zero, working)
    return (steps * np.asarray(scale, working)).astype(dtype)
