"""Where the elementwise ops are tried: the edges of each dtype, and the spans of the sweep."""

import math
from collections.abc import Callable

import ml_dtypes
import numpy as np

from oracle.dtypes import BOOL, COMPLEXES, INTEGERS

Domain = Callable[[np.random.RandomState, int, np.dtype], list[np.ndarray]]
"""Draws about so many values for one operand, or for both."""

PI = 4 * np.arctan(np.longdouble(1))


def edges(dtype: np.dtype) -> np.ndarray:
    """The values at which arithmetic tends to go wrong, and a few ordinary ones."""
    if dtype == BOOL:
        return np.array([False, True])
    if dtype in INTEGERS:
        info = np.iinfo(dtype)
        low = [-1, -7, info.min, info.min + 1] if info.min else [info.max // 2 + 1, info.max - 1]
        return np.array([0, 1, 2, 3, 7, info.bits - 1, info.bits, 100, info.max, *low], dtype)
    nan, inf = math.nan, math.inf
    if dtype in COMPLEXES:
        parts = [(0, 0), (1, 0), (-2, 0), (0, 1), (1, -1), (1, 2), (-0.3, 2.7), (3, -4)]
        parts += [(nan, 0), (1, nan), (inf, 0), (-1, -inf)]
        return np.array([complex(*z) for z in parts], dtype)
    limits = ml_dtypes.finfo(dtype)
    extremes = [float(limits.max), -float(limits.max), float(limits.smallest_subnormal)]
    return np.array(
        [0.0, -0.0, 1, -1, 0.1, 0.5, 2, -3, -2.5, 7.3, *extremes, inf, -inf, nan], dtype
    )


def any_bits(random: np.random.RandomState, count: int, dtype: np.dtype) -> np.ndarray:
    """Every float is as likely as any other, so every exponent is."""
    return np.frombuffer(random.bytes(count * dtype.itemsize), dtype)


def spread(*spans: tuple[float, float], near: tuple[float, ...] = ()) -> Domain:
    """Equal shares of any float, of each span, and of ever closer neighbours of `near`."""

    def draw(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
        share = count // (2 + len(spans))
        offsets = random.uniform(-1, 1, share) * 2 ** -random.uniform(0, 60, share)
        parts = [random.choice([0, *near], share) + offsets]
        parts += [random.uniform(*span, share) for span in spans]
        return [np.concatenate([any_bits(random, share, dtype), *parts], dtype=dtype)]

    return draw


def angles(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
    """Adds the floats nearest to multiples of π/2, where a reduction loses most."""
    share = count // 4
    turns = np.floor(2 ** random.uniform(0, 45, share))
    wide = 2 ** random.uniform(0, 45, share)
    usual = spread((-2, 2), (-100, 100))(random, 2 * share, dtype)
    return [np.concatenate([*usual, turns * PI / 2, wide], dtype=dtype)]


def pairs(first: Domain, second: Domain) -> Domain:
    def draw(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
        both = first(random, count, dtype) + second(random, count, dtype)
        return [x[: min(map(len, both))] for x in both]

    return draw


def powers(random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
    """Exponents that take each base anywhere in the range; whole ones for a negative base."""
    [base] = spread((0.5, 2), (-10, 100), near=(1,))(random, count, dtype)
    limits = np.finfo(dtype)
    logarithm = random.uniform(np.log(limits.smallest_subnormal), np.log(limits.max), base.size)
    exponent = logarithm / np.log(np.abs(base)) * random.choice([1, 0.01], base.size)
    return [base, np.where(base < 0, np.round(exponent), exponent).astype(dtype)]


EXPONENTS = spread((-1, 1), (-5, 5), (-110, 110), (-750, 750))
LOGARITHMS = spread((0.5, 2), (0, 1000), near=(1,))
UNIT = spread((-1, 1), (0.4, 0.7), near=(-1, 0.5, 1))
MODERATE = spread((-1, 1), (-4, 4), (-16, 16), (-40, 40))
