"""Flow in a box with a sliding lid, as vorticity and a stream function."""

import numpy as np

DT = 0.1
VISCOSITY = 0.5


def neighbours(f: np.ndarray) -> np.ndarray:
    return f[:-2, 1:-1] + f[2:, 1:-1] + f[1:-1, :-2] + f[1:-1, 2:]


def run(start: np.ndarray, iterations: int) -> tuple[np.ndarray, np.ndarray]:
    w = start.copy()
    psi = np.zeros_like(w)
    for _ in range(iterations):
        for _ in range(10):
            psi[1:-1, 1:-1] = 0.25 * (neighbours(psi) + w[1:-1, 1:-1])
        w[0] = -2 * psi[1]
        w[-1] = -2 * psi[-2] - 2
        w[:, 0] = -2 * psi[:, 1]
        w[:, -1] = -2 * psi[:, -2]
        u = (psi[2:, 1:-1] - psi[:-2, 1:-1]) / 2
        v = (psi[1:-1, :-2] - psi[1:-1, 2:]) / 2
        dwdx = (w[1:-1, 2:] - w[1:-1, :-2]) / 2
        dwdy = (w[2:, 1:-1] - w[:-2, 1:-1]) / 2
        diffusion = VISCOSITY * (neighbours(w) - 4 * w[1:-1, 1:-1])
        w[1:-1, 1:-1] += DT * (diffusion - u * dwdx - v * dwdy)
    return w, psi
