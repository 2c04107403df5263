"""A tridiagonal solve, whose two recurrences go one element at a time."""

import numpy as np


def run(below: np.ndarray, diagonal: np.ndarray, above: np.ndarray, b: np.ndarray) -> np.ndarray:
    d, x = diagonal.copy(), b.copy()
    n = len(b)
    for i in range(1, n):
        factor = below[i] / d[i - 1]
        d[i] -= factor * above[i - 1]
        x[i] -= factor * x[i - 1]
    x[-1] /= d[-1]
    for i in range(n - 2, -1, -1):
        x[i] = (x[i] - above[i] * x[i + 1]) / d[i]
    return x
