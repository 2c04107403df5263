"""Two chemicals that react and spread on a grid that wraps around (Gray-Scott)."""

import numpy as np

FEED = 0.04
KILL = 0.06


def laplacian(f: np.ndarray) -> np.ndarray:
    return np.roll(f, 1, 0) + np.roll(f, -1, 0) + np.roll(f, 1, 1) + np.roll(f, -1, 1) - 4 * f


def run(u: np.ndarray, v: np.ndarray, iterations: int) -> tuple[np.ndarray, np.ndarray]:
    for _ in range(iterations):
        reaction = u * v * v
        u = u + 0.16 * laplacian(u) - reaction + FEED * (1 - u)
        v = v + 0.08 * laplacian(v) + reaction - (FEED + KILL) * v
    return u, v
