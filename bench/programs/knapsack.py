"""The best value for each capacity of a knapsack, as a recurrence over the items."""

import numpy as np

CAPACITY = 10_000


def run(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    best = np.zeros(CAPACITY + 1)
    for i in range(len(weights)):
        weight = weights[i]
        best[weight:] = np.maximum(best[weight:], best[:-weight] + values[i])
    return best
