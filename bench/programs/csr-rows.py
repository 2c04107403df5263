"""A sparse matrix in compressed rows, times a vector, one row at a time."""

import numpy as np


def run(lengths: np.ndarray, columns: np.ndarray, values: np.ndarray, x: np.ndarray) -> np.ndarray:
    starts = np.concatenate([[0], np.cumsum(lengths)])
    y = np.zeros(len(lengths))
    for i in range(len(lengths)):
        row = slice(starts[i], starts[i + 1])
        y[i] = values[row] @ x[columns[row]]
    return y
