"""NumPy's `unpackbits`, but for the one case that it leaves undefined."""

from typing import Any

import numpy as np


def unpackbits(x: np.ndarray, **options: Any) -> np.ndarray:
    """NumPy pads an empty array to `count` with uninitialised memory, where zeros are meant."""
    bits = np.unpackbits(x, **options)
    return bits if x.size else np.zeros_like(bits)
