"""QR factors by the modified Gram-Schmidt process."""

import numpy as np


def run(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    q = matrix.copy()
    n = q.shape[1]
    r = np.zeros((n, n))
    for k in range(n):
        r[k, k] = np.linalg.norm(q[:, k])
        q[:, k] /= r[k, k]
        r[k, k + 1 :] = q[:, k] @ q[:, k + 1 :]
        q[:, k + 1 :] -= np.outer(q[:, k], r[k, k + 1 :])
    return q, r
