"""Bodies that all attract each other."""

import numpy as np

DT = 0.001
SOFTENING = 0.01


def run(
    position: np.ndarray, velocity: np.ndarray, mass: np.ndarray, iterations: int
) -> tuple[np.ndarray, np.ndarray]:
    for _ in range(iterations):
        offset = position[None, :, :] - position[:, None, :]
        squared = (offset**2).sum(axis=2) + SOFTENING
        pull = mass / (squared * np.sqrt(squared))
        acceleration = (offset * pull[:, :, None]).sum(axis=1)
        velocity = velocity + DT * acceleration
        position = position + DT * velocity
    return position, velocity
