"""Many damped pendulums, advanced by the classic Runge-Kutta method."""

import numpy as np

DT = 0.01


def slope(state: np.ndarray) -> np.ndarray:
    angle, speed = state
    return np.stack([speed, -9.81 * np.sin(angle) - 0.1 * speed])


def run(state: np.ndarray, iterations: int) -> np.ndarray:
    for _ in range(iterations):
        k1 = slope(state)
        k2 = slope(state + DT / 2 * k1)
        k3 = slope(state + DT / 2 * k2)
        k4 = slope(state + DT * k3)
        state = state + DT / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return state
