"""Conjugate gradients on a tridiagonal system whose matrix is never formed."""

import numpy as np


def apply(x: np.ndarray) -> np.ndarray:
    y = 2.01 * x
    y[1:] -= x[:-1]
    y[:-1] -= x[1:]
    return y


def run(b: np.ndarray, iterations: int) -> np.ndarray:
    x = np.zeros_like(b)
    r = p = b
    squared = r @ r
    for _ in range(iterations):
        ap = apply(p)
        alpha = squared / (p @ ap)
        x = x + alpha * p
        r = r - alpha * ap
        previous, squared = squared, r @ r
        p = r + squared / previous * p
    return x
