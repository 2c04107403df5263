"""Heat spreading over a plate, by the five-point stencil."""

import numpy as np


def run(start: np.ndarray, iterations: int) -> np.ndarray:
    u = start.copy()
    for _ in range(iterations):
        neighbours = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
        u[1:-1, 1:-1] += 0.2 * (neighbours - 4 * u[1:-1, 1:-1])
    return u
