"""Softmax, its relatives and distances, from SciPy, and quantization, from ONNX's formulas."""

import numpy as np
from scipy import special
from scipy.spatial import distance

from oracle.dtypes import HALVES

METRICS = ["euclidean", "sqeuclidean", "cityblock", "cosine", "hamming", "jaccard"]
QUANTIZED_ARITHMETIC = ["add", "subtract", "multiply"]


def softmax(x: np.ndarray, axis: object = -1) -> np.ndarray:
    """In the precision of `x`, which may be long double, as are the next three."""
    return special.softmax(x, axis) if x.size else x


def log_softmax(x: np.ndarray, axis: object = -1) -> np.ndarray:
    return special.log_softmax(x, axis) if x.size else x


def logsumexp(x: np.ndarray, axis: object = None, keepdims: bool = False) -> np.ndarray:
    if x.size == 0:
        return np.full_like(x.sum(axis, keepdims=keepdims), -np.inf)
    return np.asarray(special.logsumexp(x, axis, keepdims=keepdims))


def standardized(x: np.ndarray, axis: object = -1, ddof: int = 0, epsilon: float = 0) -> np.ndarray:
    variance = x.var(axis, ddof=ddof, keepdims=True) + epsilon
    return np.where(variance == 0, 0, (x - x.mean(axis, keepdims=True)) / np.sqrt(variance))


SOFTMAX_FAMILY = {
    "softmax": softmax,
    "logSoftmax": log_softmax,
    "logsumexp": logsumexp,
    "standardize": standardized,
}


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


def quantized_product(a: dict, b: dict) -> np.ndarray:
    """Of two operands whose lists of parameters run along the rows of `a` and the columns of `b`."""

    def parameter(operand: dict, name: str, dtype: str) -> np.ndarray:
        value = np.asarray(operand.get(name, 0), dtype)
        return value[:, None] if operand is a and value.ndim == 1 else value

    left, right = (x["values"] - parameter(x, "zeroPoint", "int64") for x in (a, b))
    scales = [parameter(x, "scale", "float32").astype("float64") for x in (a, b)]
    if right.ndim == 1 and scales[0].ndim:
        scales[0] = scales[0][:, 0]
    return np.asarray((left @ right) * scales[0] * scales[1], "float32")
