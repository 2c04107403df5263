"""The Mandelbrot set, with a mask of the points that have not yet escaped."""

import numpy as np


def run(x: np.ndarray, y: np.ndarray, iterations: int) -> np.ndarray:
    c = np.sort(x) + 1j * np.sort(y)[:, None]
    z = np.zeros_like(c)
    counts = np.zeros(c.shape, dtype=np.int64)
    for i in range(iterations):
        inside = np.abs(z) < 2
        z[inside] = z[inside] ** 2 + c[inside]
        counts[inside] = i
    return counts
