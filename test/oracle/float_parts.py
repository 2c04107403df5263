"""NumPy's answers for taking numbers apart and putting them together, with bfloat16 too."""

import numpy as np

from oracle.dtypes import cast, loop_dtypes, working


def as_float(x: np.ndarray) -> np.ndarray:
    """Raises a `TypeError` for a complex number."""
    return cast(x, loop_dtypes(np.spacing, [x])[0])


def frexp(x: np.ndarray) -> dict[str, np.ndarray]:
    x = as_float(x)
    mantissa, exponent = map(np.asarray, np.frexp(cast(x, working(x.dtype))))
    # What C gives as the exponent of an infinity or NaN depends on the platform.
    return {"mantissa": cast(mantissa, x.dtype), "exponent": np.where(np.isfinite(x), exponent, 0)}


def modf(x: np.ndarray) -> dict[str, np.ndarray]:
    x = as_float(x)
    parts = np.modf(cast(x, working(x.dtype)))
    return {name: cast(np.asarray(y), x.dtype) for name, y in zip(["fractional", "integral"], parts)}


def ldexp(x: np.ndarray, exponent: np.ndarray | float) -> np.ndarray:
    """NumPy takes only integers as exponents, and no uint64."""
    x = as_float(x)
    exponent = np.asarray(exponent).astype(working(x.dtype))
    whole = np.nan_to_num(exponent).clip(-5000, 5000).astype("int32")
    scaled = np.ldexp(cast(x, working(x.dtype)), whole)
    return cast(np.where(exponent == np.trunc(exponent), scaled, np.nan), x.dtype)


def spacing(x: np.ndarray) -> np.ndarray:
    """For float16 alone, NumPy steps upwards from a negative number too."""
    x = as_float(x)
    size = np.abs(x)
    gap = np.nextafter(size, np.array(np.inf, x.dtype)) - size
    return np.where(x < 0, -gap, gap)
