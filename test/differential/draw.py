"""The random choices of one case: dtypes, shapes, values, axes and options."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Any

import ml_dtypes
import numpy as np
from case import BigInt
from oracle.domains import edges
from oracle.dtypes import BOOL, COMPLEXES, DTYPES, FLOAT32, FLOAT64, INTEGERS

TAME = ["normal", "normal", "few", "positive", "shifted"]
"""Styles of values whose sums and products are far from overflow."""
STYLES = [*TAME, "spread", "bits", "edges", "edges", "one edge", "runs"]
SHORT = [1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9]
SCALARS = [0, 1, -1, 2, 3, 5, -7, 100, 127, 128, 255, 256, -129, 70000, 2**31, 2**53 - 1, 2**63]
SCALARS += [
    0.5,
    -0.0,
    0.1,
    -2.5,
    1e-40,
    1e300,
    math.inf,
    -math.inf,
    math.nan,
    True,
    False,
    1.5 - 2j,
]


@cache
def special_values(dtype: np.dtype) -> np.ndarray:
    if dtype == BOOL or dtype in INTEGERS:
        return edges(dtype)
    info = ml_dtypes.finfo(dtype)
    large = 0.6 * float(info.max)
    more = [
        large,
        -large,
        large**0.5,
        -float(info.smallest_subnormal),
        0.5,
        -1.5,
        2.5,
        1 - float(info.epsneg),
    ]
    return np.concatenate([edges(dtype), np.array(more).astype(dtype)])


class Draw(Random):
    """Depends only on the run's seed, the op and the case's number, so one case can be replayed."""

    def __init__(self, seed: int, name: str, number: int) -> None:
        super().__init__(f"{seed} {name} {number}")
        self.number = number
        self.rng = np.random.default_rng(self.getrandbits(64))

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, *choices: Any) -> Any:
        return self.choice(choices)

    def options(self, **candidates: Any) -> dict:
        """Each of the candidates, half of the time."""
        return {key: value for key, value in candidates.items() if self.chance(0.5)}

    def dtype(self, among: Sequence[np.dtype] = DTYPES) -> np.dtype:
        """The two floats that have the most code of their own come up more often."""
        favourite = self.pick(FLOAT32, FLOAT64)
        return favourite if self.chance(0.25) and favourite in among else self.choice(among)

    def dtype_pair(self, among: Sequence[np.dtype] = DTYPES) -> tuple[np.dtype, np.dtype]:
        """Odd cases go through every ordered pair in turn; even ones have one dtype."""
        if self.number % 2 == 0:
            return (self.dtype(among),) * 2
        first, second = divmod(self.number // 2 * 97 % len(among) ** 2, len(among))
        return among[first], among[second]

    def size(self, limit: int = 2**20) -> int:
        """Often within one of a power of two, where vectors, blocks and threads begin."""
        low, high = self.choices([(0, 7), (7, 13), (13, 17), (17, 20)], [820, 165, 14, 1])[0]
        if self.chance(0.5):
            size = 2 ** self.randint(low, high) + self.randint(-1, 1)
        else:
            size = int(2 ** self.uniform(low, high))
        return max(1, size if size <= limit else self.randint(1, limit))

    def shape(
        self, rank: int | None = None, *, least: int = 0, limit: int = 2**20, empty: bool = True
    ) -> tuple[int, ...]:
        if rank is None:
            rank = max(least, self.choices(range(6), [4, 30, 34, 20, 9, 3])[0])
        left, sizes = self.size(limit), []
        for _ in range(rank - 1):
            balanced = round(left ** self.uniform(0.3, 0.7))
            sizes.append(self.choice(SHORT) if self.chance(0.6) else max(1, balanced))
            left = max(1, left // sizes[-1]) if left > 130 or self.chance(0.5) else left
        sizes = [*sizes, left][:rank]
        if self.chance(0.6):
            self.shuffle(sizes)
        if empty and rank and self.chance(0.04):
            sizes[self.randrange(rank)] = 0
        return tuple(sizes)

    def narrowed(self, shape: Sequence[int]) -> tuple[int, ...]:
        """A shape that broadcasts to `shape`."""
        if self.chance(0.5):
            return tuple(shape)
        kept = shape[self.randint(0, len(shape)) :] if self.chance(0.5) else shape
        return tuple(1 if self.chance(0.3) else n for n in kept)

    def axis(self, rank: int) -> int:
        """Now and then out of range."""
        return (
            self.pick(rank + 1, -rank - 2)
            if rank == 0 or self.chance(0.01)
            else self.randrange(-rank, rank)
        )

    def axes(self, rank: int, count: int | None = None) -> tuple[int, ...]:
        chosen = self.sample(range(rank), self.randint(0, rank) if count is None else count)
        return tuple(axis - self.pick(0, rank) for axis in chosen)

    def any_axes(self, rank: int) -> int | tuple[int, ...] | None:
        return self.pick(None, self.axes(rank), *[self.axis(rank)] * (3 if rank else 0))

    def slice(self, length: int) -> "slice":
        start, stop = (self.pick(None, self.randint(-length - 1, length + 1)) for _ in range(2))
        return slice(start, stop, self.pick(None, None, 1, 2, 3, -1, -2))

    def scalar(self) -> bool | int | float | complex:
        """Never a whole float, which JavaScript cannot tell from an integer."""
        value = self.choice(SCALARS)
        return BigInt(value) if type(value) is int and self.chance(0.2) else value

    def indices(self, shape: Sequence[int], length: int, *, negative: bool = True) -> np.ndarray:
        """Indices into an axis of `length`, now and then with one out of range."""
        values = self.rng.integers(
            -length if negative and self.chance(0.5) else 0, max(length, 1), shape
        )
        values = np.asarray(values)
        if values.size and self.chance(0.02):
            values.flat[self.randrange(values.size)] = length
        narrow = values.astype(self.choice(INTEGERS[:-1]))
        return narrow if (narrow == values).all() else values

    def array(
        self,
        dtype: np.dtype | None = None,
        shape: Sequence[int] | None = None,
        styles: Sequence[str] = STYLES,
    ) -> np.ndarray:
        """Now and then a broadcast view, which then reaches stridewise as one."""
        dtype = self.dtype() if dtype is None else dtype
        shape = self.shape() if shape is None else tuple(shape)
        stored = tuple(self.pick(1, n) for n in shape) if self.chance(0.12) else shape
        x = self.values(dtype, math.prod(stored), self.choice(styles)).reshape(stored)
        return x if stored == shape else np.broadcast_to(x, shape)

    def values(self, dtype: np.dtype, size: int, style: str) -> np.ndarray:
        rng = self.rng
        if style in ("edges", "one edge"):
            x, special = self.values(dtype, size, self.choice(TAME)), special_values(dtype)
            if size:
                special = rng.choice(special, 2) if self.chance(0.4) else special
                count = 1 if style == "one edge" else self.pick(size // 8 + 1, size, 4 * size)
                x[rng.integers(0, size, count)] = special[rng.integers(0, special.size, count)]
            return x
        if style == "runs":
            x = np.sort(self.values(FLOAT32, size, self.pick("few", "normal")) * 8)[
                :: self.pick(1, -1)
            ]
            return (x.astype("int64") if dtype in INTEGERS else x).astype(dtype)
        if dtype == BOOL:
            return rng.random(size) < self.pick(0.5, 0.5, 0.02, 0.98)
        if dtype in COMPLEXES:
            return self.values(np.finfo(dtype).dtype, 2 * size, style).view(dtype)
        if style == "bits":
            x = rng.integers(0, 256, size * dtype.itemsize, "uint8").view(dtype)
            # Signalling NaNs are outside what NumPy defines.
            return x if dtype in INTEGERS else np.where(x != x, np.array(np.nan, dtype), x)
        if style == "few":
            return rng.integers(0 if dtype.kind == "u" else -3, 4, size).astype(dtype)
        if dtype in INTEGERS:
            x = rng.integers(-100 if style != "positive" and dtype.kind == "i" else 1, 101, size)
            return (
                x << rng.integers(0, 8 * dtype.itemsize - 6, size) if style == "spread" else x
            ).astype(dtype)
        x = rng.standard_normal(size)
        if style == "spread":
            return (x * 2 ** rng.uniform(-12, 12, size)).astype(dtype)
        if style == "shifted":
            return (x / 8 + self.pick(1, -1, 100)).astype(dtype)
        return ((np.abs(x) if style == "positive" else x) * self.pick(0.3, 1, 10)).astype(dtype)
