"""PageRank over a list of links."""

import numpy as np

DAMPING = 0.85


def run(sources: np.ndarray, targets: np.ndarray, iterations: int) -> np.ndarray:
    n = max(sources.max(), targets.max()) + 1
    degree = np.maximum(np.bincount(sources, minlength=n), 1)
    rank = np.full(n, 1 / n)
    for _ in range(iterations):
        received = np.bincount(targets, weights=(rank / degree)[sources], minlength=n)
        rank = (1 - DAMPING) / n + DAMPING * received
    return rank
