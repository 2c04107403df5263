"""The shortest paths between all pairs of nodes."""

import numpy as np


def run(distance: np.ndarray) -> np.ndarray:
    for k in range(distance.shape[0]):
        distance = np.minimum(distance, distance[:, k, None] + distance[k])
    return distance
