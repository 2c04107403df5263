"""The dtypes, and the rules of promotion and casting where they go beyond NumPy's."""

import math
from typing import Any

import ml_dtypes
import numpy as np

BOOL = np.dtype("bool")
FLOAT16 = np.dtype("float16")
BFLOAT16 = np.dtype(ml_dtypes.bfloat16)
FLOAT32 = np.dtype("float32")
FLOAT64 = np.dtype("float64")

INTEGERS = [np.dtype(f"{sign}int{bits}") for sign in ("", "u") for bits in (8, 16, 32, 64)]
HALVES = [FLOAT16, BFLOAT16]
FLOATS = [*HALVES, FLOAT32, FLOAT64]
COMPLEXES = [np.dtype("complex64"), np.dtype("complex128")]
REALS = [BOOL, *INTEGERS, *FLOATS]
DTYPES = [*REALS, *COMPLEXES]

KINDS = [
    "bool",
    "signed integer",
    "unsigned integer",
    "integral",
    "real floating",
    "complex floating",
    "numeric",
]


def is_inexact(dtype: np.dtype) -> bool:
    return dtype.kind not in "biu"


def working(dtype: np.dtype) -> np.dtype:
    """The dtype that stridewise computes a result of `dtype` in."""
    return FLOAT32 if dtype in HALVES else dtype


def stand_in(dtype: np.dtype) -> np.dtype:
    """The dtype whose rules `dtype` follows: NumPy has none for bfloat16."""
    return FLOAT16 if dtype == BFLOAT16 else dtype


def promote(*operands: np.dtype | complex) -> np.dtype:
    """NumPy's `result_type`, with bfloat16 promoting as float16 does."""
    dtypes = [x for x in operands if isinstance(x, np.dtype)]
    weak = [x for x in operands if not isinstance(x, np.dtype)]
    result = np.result_type(*map(stand_in, dtypes), *weak)
    if result == FLOAT16 and BFLOAT16 in dtypes:
        return FLOAT32 if FLOAT16 in dtypes else BFLOAT16
    return result


def loop_dtypes(like: np.ufunc, operands: list, dtype: np.dtype | None = None) -> list[np.dtype]:
    """The dtype of each operand in NumPy's inner loop, then that of the result."""
    given = [x.dtype for x in operands if isinstance(x, np.ndarray)] if dtype is None else [dtype]
    half = FLOAT32 if FLOAT16 in given and BFLOAT16 in given else FLOAT16

    def for_numpy(x: Any) -> Any:
        own = np.dtype(bool) if isinstance(x, bool) else x.dtype if isinstance(x, np.ndarray) else x
        return (half if own == BFLOAT16 else own) if isinstance(own, np.dtype) else type(x)

    signature = (None,) * like.nin + (None if dtype is None else for_numpy(dtype),)
    loop = like.resolve_dtypes((*map(for_numpy, operands), None), signature=signature)
    return [BFLOAT16 if x == FLOAT16 and BFLOAT16 in given else x for x in loop]


def cast(x: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """NumPy's `astype`, but floats saturate to integers, with NaN as 0."""
    if x.dtype == dtype:
        return x.copy()
    if x.dtype in HALVES:
        x = x.astype(FLOAT32)
    if x.dtype in COMPLEXES and dtype not in [BOOL, *COMPLEXES]:
        x = x.real
    if x.dtype in FLOATS and dtype in INTEGERS:
        info = np.iinfo(dtype)
        values = x.ravel().tolist()
        whole = [0 if math.isnan(v) else int(min(max(v, info.min), info.max)) for v in values]
        return np.array(whole, dtype).reshape(x.shape)
    return x.astype(dtype)


def can_cast(source: np.dtype, target: np.dtype, casting: str) -> bool:
    """NumPy's `can_cast`. bfloat16 casts as float16 does, and neither holds the other."""
    if {source, target} == set(HALVES):
        return casting in ("same_kind", "unsafe")
    return bool(np.can_cast(stand_in(source), stand_in(target), casting))


def is_kind(dtype: np.dtype, kind: str | tuple[str, ...]) -> bool:
    return np.isdtype(stand_in(dtype), kind)
