"""`pad` in each of its modes."""

from typing import Any

import numpy as np
from asking import ask, epsilon, wide
from case import Case, cases
from compare import AnyTie, Near, Property, require
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, INTEGERS, is_inexact
from rules import NUMPY, declare, refuse, use

declare(
    NUMPY,
    {
        "exact ramps": "where NumPy's rounding can give one less",
        "pad's refusals": "`'odd'` throws for bools, and `'median'` for complex numbers",
    },
)

COPYING = ["constant", "edge", "reflect", "symmetric", "wrap", "empty"]
COMPUTING = ["linearRamp", "maximum", "minimum", "mean", "median", "odd"]
NUMPY_MODES = {"linearRamp": "linear_ramp", "empty": "constant"}


def options_for(d: Draw, mode: str, rank: int) -> dict:
    pairs = d.pick(1, [1, 2], [[axis + 1, 7] for axis in range(rank)])
    if mode == "constant":
        return d.options(constantValues=pairs)
    if mode == "odd":
        return {"mode": d.pick("reflect", "symmetric"), "reflectType": "odd"}
    if mode in COPYING:
        return {"mode": mode}
    key = "endValues" if mode == "linearRamp" else "statLength"
    return {"mode": mode} | d.options(**{key: pairs})


def within_one(numpy: np.ndarray) -> Property:
    """Each axis can lose one more."""

    def check(got: np.ndarray) -> None:
        if (got != numpy).any():
            use("exact ramps")
        gap = wide(got) - wide(numpy)
        require((gap >= 0) & (gap <= numpy.ndim), "differs by more than rounding")

    return Property(numpy, check)


@cases("pad", weight=4)
def pad(d: Draw, _: str) -> Case:
    mode, dtype = d.choice(COPYING + COMPUTING), d.dtype()
    styles = STYLES if mode in [*COPYING, "maximum", "minimum"] else TAME
    x = d.array(dtype, d.shape(d.randint(1, 3), limit=2**14), styles)
    pairs = [[d.pick(0, 1, 2, 3, 11) for _ in range(2)] for _ in x.shape]
    widths = d.pick(pairs, pairs[0], pairs[0][0], {d.randrange(-x.ndim, x.ndim): tuple(pairs[0])})
    options = options_for(d, mode, x.ndim)
    spelt = options | ({"mode": NUMPY_MODES[mode]} if mode in NUMPY_MODES else {})

    def answer() -> Any:
        if mode == "empty":
            use("empty")
        if (mode, dtype) == ("odd", BOOL) or (mode, dtype.kind) == ("median", "c"):
            refuse("pad's refusals")
        numpy = ask(np.pad, [x, widths], spelt)
        if mode in ("maximum", "minimum"):
            return AnyTie(numpy)
        if mode == "linearRamp" and dtype in INTEGERS:
            return within_one(numpy)
        if mode in COPYING or not is_inexact(dtype):
            return numpy
        exact = ask(np.pad, [wide(x), widths], spelt)
        return Near(numpy, exact, 16 * x.ndim * epsilon(dtype) * abs(exact).max(initial=0))

    return Case([x, widths], options, answer)
