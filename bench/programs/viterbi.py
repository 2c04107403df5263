"""The likeliest states of a hidden Markov model, from log probabilities."""

import numpy as np


def run(transition: np.ndarray, emission: np.ndarray) -> np.ndarray:
    length = emission.shape[0]
    best_previous = np.zeros(emission.shape, dtype=np.int64)
    score = emission[0]
    for t in range(1, length):
        candidates = score[:, None] + transition
        best_previous[t] = candidates.argmax(axis=0)
        score = candidates.max(axis=0) + emission[t]
    path = np.zeros(length, dtype=np.int64)
    path[-1] = score.argmax()
    for t in range(length - 1, 0, -1):
        path[t - 1] = best_previous[t, path[t]]
    return path
