"""Elementwise ops of two operands, and `broadcastAlong`."""

from dataclasses import replace
from typing import Any

import numpy as np
from case import Case, cases
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, DTYPES, INTEGERS
from oracle.elementwise import BINARY, BINARY_ALIASES, COMPARISONS
from oracle.row import Row
from rules import use
from ufuncs import apply

NAMES = [name for name, row in BINARY.items() if row.ufunc]


def styles_for(name: str) -> list[str]:
    return TAME if BINARY[name].tame else STYLES


def beside_huge(x: Any, others: list) -> Any:
    """NumPy converts an integer beside bools to int64, which may not hold it."""
    if isinstance(x, np.ndarray) and x.dtype == BOOL and any(is_huge(other) for other in others):
        use("huge scalars")
        return x.astype("int64")
    return x


def is_huge(x: Any) -> bool:
    return isinstance(x, int) and x >= 2**63


def answer(name: str, a: Any, b: Any, dtype: np.dtype | None = None) -> Any:
    row = BINARY[name]
    if name.startswith("logical") and (is_huge(a) or is_huge(b)):
        use("huge scalars")
        a, b = (True if is_huge(x) else x for x in (a, b))
    elif name in COMPARISONS:
        a, b = beside_huge(a, [b]), beside_huge(b, [a])
    if name == "power" and isinstance(b, np.ndarray) and (b == 0.5).any():
        use("power's shortcuts")
        # NumPy takes the square root for an exponent of stride 0.
        shape = np.broadcast_shapes(np.shape(a), b.shape)
        row = replace(
            row,
            function=lambda x, y: np.power(x, np.broadcast_to(y, (2, *shape)).copy())[0],
            like=np.power,
        )
    elif name == "power" and isinstance(b, float) and b == 0.5:
        row = Row(lambda x, _: np.sqrt(x), np.power, complex_ulp=4)
    return apply(row, [a, b], dtype)


def operands(d: Draw, styles: list[str] = STYLES) -> list:
    shape = d.shape()
    shapes = d.sample([shape, d.narrowed(shape)], 2)
    if d.chance(0.01):
        shapes[0] = d.shape(limit=8)
    pair = [d.array(dtype, own, styles) for dtype, own in zip(d.dtype_pair(), shapes)]
    if d.number % 2 == 0 and d.chance(0.4):
        pair[d.pick(0, 1, 1)] = d.scalar() if styles is STYLES else d.pick(2, 0.5)
    elif d.number % 2 == 0 and d.chance(0.05):
        pair[1] = pair[0]
    return pair


@cases(" ".join(NAMES), weight=2)
def binary(d: Draw, name: str) -> Case:
    a, b = operands(d, styles_for(name))
    if name == "power" and isinstance(b, np.ndarray) and b.dtype in INTEGERS and d.chance(0.7):
        b = np.asarray(b & 63)
    options = {"dtype": d.choice(DTYPES)} if d.number % 2 == 0 and d.chance(0.2) else {}
    return Case([a, b], options, lambda: answer(name, a, b, options.get("dtype")), out=True)


@cases(" ".join(BINARY_ALIASES))
def alias(d: Draw, name: str) -> Case:
    return binary(d, BINARY_ALIASES[name])


@cases("broadcastAlong", weight=2)
def broadcast_along(d: Draw, _: str) -> Case:
    name, (left, right) = d.choice(NAMES), d.dtype_pair()
    x = d.array(left, styles=styles_for(name))
    dims = d.axes(x.ndim)
    kept = [dim % x.ndim for dim in dims]
    y = d.array(
        right, [n if axis in kept else 1 for axis, n in enumerate(x.shape)], styles_for(name)
    )
    given = y.reshape(d.pick([y.size], [x.shape[axis] for axis in sorted(kept)]))
    return Case([name, x, given, dims], {}, lambda: answer(name, x, y), out=True)
