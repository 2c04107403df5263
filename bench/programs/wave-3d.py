"""A wave in a box, by the seven-point stencil and leapfrog steps."""

import numpy as np


def run(start: np.ndarray, iterations: int) -> np.ndarray:
    previous, u = start.copy(), start.copy()
    for _ in range(iterations):
        centre = u[1:-1, 1:-1, 1:-1]
        laplacian = (
            u[:-2, 1:-1, 1:-1]
            + u[2:, 1:-1, 1:-1]
            + u[1:-1, :-2, 1:-1]
            + u[1:-1, 2:, 1:-1]
            + u[1:-1, 1:-1, :-2]
            + u[1:-1, 1:-1, 2:]
            - 6 * centre
        )
        previous[1:-1, 1:-1, 1:-1] = 2 * centre - previous[1:-1, 1:-1, 1:-1] + 0.1 * laplacian
        previous, u = u, previous
    return u
