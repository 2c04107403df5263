"""Training a classifier with one hidden layer, by gradient descent on small batches."""

import numpy as np

BATCH = 64
RATE = 0.1


def run(
    x: np.ndarray, labels: np.ndarray, w1: np.ndarray, w2: np.ndarray, iterations: int
) -> tuple[np.ndarray, ...]:
    b1, b2 = np.zeros(w1.shape[1]), np.zeros(w2.shape[1])
    targets = np.eye(w2.shape[1])[labels]
    for i in range(iterations):
        start = i * BATCH % (x.shape[0] - BATCH)
        batch = x[start : start + BATCH]
        hidden = np.maximum(batch @ w1 + b1, 0)
        logits = hidden @ w2 + b2
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        predicted = odds / odds.sum(axis=1, keepdims=True)
        d_logits = (predicted - targets[start : start + BATCH]) / BATCH
        d_hidden = d_logits @ w2.T * (hidden > 0)
        w2 = w2 - RATE * (hidden.T @ d_logits)
        b2 = b2 - RATE * d_logits.sum(axis=0)
        w1 = w1 - RATE * (batch.T @ d_hidden)
        b1 = b1 - RATE * d_hidden.sum(axis=0)
    return w1, b1, w2, b2
