"""The incomplete gamma functions to 40 digits, and where to sample them."""

import mpmath as mp
import numpy as np


def true_tails(a: float, x: float) -> tuple[float, float]:
    """igamma(a, x) and igammac(a, x), from the series for the first."""
    with mp.workdps(380):
        shape, point = mp.mpf(a), mp.mpf(x)
        leading = mp.exp(shape * mp.log(point) - point - mp.loggamma(shape + 1))
        if leading < mp.mpf(10) ** -335:
            return (0, 1) if x < a else (1, 0)
        lower = leading * mp.hyp1f1(1, shape + 1, point, maxterms=10**6)
        return float(lower), float(1 - lower)


def draw_pairs(random: np.random.RandomState, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Shapes from 1e-12 to 1e5, with points near them, far from them and near 1."""
    a = 10 ** np.where(
        random.rand(count) < 0.8, random.uniform(-1, 3, count), random.uniform(-12, 5, count)
    )
    near = np.abs(a + 3 * np.sqrt(a) * random.randn(count))
    choices = [near, a * 2 ** random.uniform(-2, 2, count), 10 ** random.uniform(-2, 1.5, count)]
    return a, np.choose(random.randint(3, size=count), choices)
