"""Packing and unpacking bits."""

import numpy as np
from case import Case, cases
from draw import Draw
from oracle import bits
from oracle.dtypes import BOOL, INTEGERS
from rules import use


def axis_and_order(d: Draw, x: np.ndarray) -> dict:
    # NumPy takes an array of rank 0 as having one axis.
    axis = {"axis": d.pick(None, *[d.axis(max(x.ndim, 1))] * 5)} if d.chance(0.8) else {}
    return axis | d.options(bitorder=d.pick("big", "little", "little"))


@cases("packbits")
def packbits(d: Draw, _: str) -> Case:
    x = d.array(d.dtype() if d.chance(0.05) else d.pick(BOOL, d.dtype(INTEGERS)))
    if x.dtype in INTEGERS and d.chance(0.7):
        # Most styles of integers have few zeros, and would give bytes of all ones.
        x = np.where(d.array(BOOL, x.shape), x, 0)
    return Case([x], axis_and_order(d, x), out=True)


@cases("unpackbits")
def unpackbits(d: Draw, _: str) -> Case:
    dtype = d.dtype() if d.chance(0.05) else np.dtype("uint8")
    x = d.array(dtype, d.shape(limit=2**17), ["bits", "bits", "edges"])
    options = axis_and_order(d, x)
    axis = options.get("axis")
    available = 8 * (x.size if axis is None or x.ndim == 0 else x.shape[axis % x.ndim])
    near_an_end = d.pick(0, available, -available) + d.randint(-9, 9)
    anywhere = d.randint(-available, 2 * available)
    options |= d.options(count=d.pick(None, near_an_end, near_an_end, anywhere))

    def answer() -> np.ndarray:
        result = bits.unpackbits(x, **options)
        if result.size and not x.size:
            use("unpacking nothing")
        return result

    return Case([x], options, answer, out=True)
