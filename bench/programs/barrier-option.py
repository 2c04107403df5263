"""The price of an option that lapses above a barrier, over simulated paths."""

import numpy as np

BARRIER = 120
STRIKE = 100


def run(shocks: np.ndarray) -> np.ndarray:
    days, paths = shocks.shape
    price = np.full(paths, 100.0)
    alive = np.ones(paths, dtype=bool)
    for day in range(days):
        price = price * np.exp(0.0002 + 0.03 * shocks[day])
        alive = alive & (price < BARRIER)
    return np.where(alive, np.maximum(price - STRIKE, 0), 0).mean()
