"""The activations that only nd.nn has. At an infinity each gives its limit, where PyTorch has NaN."""

from dataclasses import replace

import numpy as np

from oracle.domains import EXPONENTS, spread
from oracle.row import Row

AROUND_KINKS = spread((-4, 4), near=(-3, 3))


def leaky_relu(x: np.ndarray, slope: float = 0.01) -> np.ndarray:
    return np.where(x > 0, x, x * slope)


def elu(x: np.ndarray, alpha: float = 1) -> np.ndarray:
    return np.where(x > 0, x, alpha * np.expm1(x))


def silu(x: np.ndarray) -> np.ndarray:
    x = np.maximum(x, -1000)
    return x * np.exp(np.minimum(x, 0)) / (1 + np.exp(-np.abs(x)))


def mish(x: np.ndarray) -> np.ndarray:
    x = np.maximum(x, -1000)
    return x * np.tanh(np.logaddexp(x, 0))


def hardsigmoid(x: np.ndarray) -> np.ndarray:
    return np.clip(x + 3, 0, 6) / 6


ACTIVATIONS = {
    "relu6": Row(lambda x: np.where(x <= 0, np.zeros_like(x), np.minimum(x, 6)), np.cbrt),
    "leakyRelu": Row(leaky_relu, np.cbrt, ulp=2, domain=None),
    "elu": Row(elu, np.cbrt, ulp=4, domain=EXPONENTS),
    "silu": Row(silu, np.cbrt, ulp=4, domain=EXPONENTS),
    "mish": Row(mish, np.cbrt, ulp=4, domain=EXPONENTS),
    "hardsigmoid": Row(hardsigmoid, np.cbrt, ulp=2, domain=AROUND_KINKS),
    "hardswish": Row(
        lambda x: np.maximum(x, -3) * hardsigmoid(x), np.cbrt, ulp=4, domain=AROUND_KINKS
    ),
}

COEFFICIENTS = {"leakyRelu": "negativeSlope", "elu": "alpha"}
"""The option of each activation that has one."""


def with_coefficient(name: str, value: float) -> Row:
    row = ACTIVATIONS[name]
    return replace(row, function=lambda x: row.function(x, value))
