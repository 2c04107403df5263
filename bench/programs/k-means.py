"""Lloyd's method for k-means clusters."""

import numpy as np

CLUSTERS = 8


def run(points: np.ndarray, iterations: int) -> np.ndarray:
    centres = points[:CLUSTERS].copy()
    for _ in range(iterations):
        distances = ((points[:, None, :] - centres) ** 2).sum(axis=2)
        labels = distances.argmin(axis=1)
        for k in range(CLUSTERS):
            centres[k] = points[labels == k].mean(axis=0)
    return centres
