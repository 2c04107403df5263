"""SciPy's answers for the filters of `nd.signal`."""

from functools import reduce
from typing import Any

import numpy as np
from oracle.dtypes import FLOAT64, is_inexact, promote, working
from oracle.names import snake
from scipy import signal

RESAMPLING_PADTYPES = "line edge reflect symmetric wrap mean median minimum maximum".split()


def filter_dtype(*arrays: Any) -> np.dtype:
    dtype = reduce(promote, (np.asarray(x).dtype for x in arrays))
    return working(dtype) if is_inexact(dtype) else FLOAT64


def scipys(name: str, *args: Any, **options: Any) -> Any:
    """Takes stridewise's spellings and defaults, and gives several results under their names."""
    spelt = {key if key == "worN" else snake(key): value for key, value in options.items()}
    if name == "butter":
        spelt.setdefault("output", "sos")
    result = getattr(signal, snake(name))(*args, **spelt)
    if not isinstance(result, tuple):
        return result
    if name.startswith("freqz"):
        return dict(zip(("frequencies", "response"), result))
    return dict(zip(("y", "zf") if "zi" in options else ("b", "a"), result))
