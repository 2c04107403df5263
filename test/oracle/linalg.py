"""Where `linalg` differs from NumPy, and the orders of its norms."""

import math

import numpy as np

MATRIX_ORDERS = ["fro", "nuc", 1, -1, 2, -2, math.inf, -math.inf]


def residuals_of(a: np.ndarray, x: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Those of `lstsq`, which NumPy gives only for a tall matrix of full rank."""
    return np.atleast_1d((np.abs(a @ x - b) ** 2).sum(0))
