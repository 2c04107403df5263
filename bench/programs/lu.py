"""LU factors with partial pivoting, eliminating one row at a time."""

import numpy as np


def run(matrix: np.ndarray) -> np.ndarray:
    a = matrix.copy()
    n = a.shape[0]
    for k in range(n - 1):
        pivot = k + np.argmax(np.abs(a[k:, k]))
        a[[k, pivot]] = a[[pivot, k]]
        for i in range(k + 1, n):
            factor = a[i, k] / a[k, k]
            a[i, k + 1 :] -= factor * a[k, k + 1 :]
            a[i, k] = factor
    return a
