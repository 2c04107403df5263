"""nd.special, and the functions of the main namespace that share its rule for dtypes."""

from dataclasses import replace
from typing import Any

import numpy as np
from asking import cast, epsilon, plain, wide
from case import MAKERS, Case, cases
from compare import Near, limits, ulp
from draw import STYLES, TAME, Draw
from oracle.dtypes import FLOAT64, FLOATS, REALS, working
from oracle.special import HURWITZ, SPECIAL, SPECIAL_ALIASES, Formula, result_dtype
from rules import declare, refuse
from ufuncs import converted

declare("special", {"real arguments": "Complex input throws"})

ULP = 8
"""As docs/accuracy.md promises."""


def expected(formula: Formula, operands: list, requested: np.dtype | None) -> Near:
    operands = plain(operands)
    if any(np.iscomplexobj(x) for x in operands):
        refuse("real arguments")
    dtype = result_dtype(*operands) if requested is None else requested
    if dtype not in FLOATS:
        raise TypeError("the result is a float")
    inputs = [wide(converted(x, dtype)).astype(FLOAT64) for x in operands]
    exact = np.asarray(formula.function(*inputs))
    size = formula.size(exact, *inputs)
    bound = ULP * ulp(size, working(dtype)) + formula.error * size + np.finfo(FLOAT64).tiny
    return Near(cast(exact, dtype), exact, bound)


def complex_sinc(x: np.ndarray) -> Near:
    """Rounding πx moves the sine by a multiple of its largest value on that line."""
    exact = np.sinc(wide(x))
    bound = 16 * epsilon(x.dtype) * np.cosh(np.pi * wide(x).imag)
    return Near(np.asarray(np.sinc(x)), exact, bound, unsettled=bound > limits(x.dtype)[2] * 1e-20)


def operands_for(d: Draw, name: str, arity: int) -> list:
    """SciPy loses its digits on extreme operands of several, and its sum for `zeta` may not end."""
    if arity == 1:
        x = d.array(d.dtype(REALS), styles=STYLES) if d.chance(0.9) else d.array(styles=TAME)
        return [x]
    shape, dtypes = d.shape(limit=2**13), d.dtype_pair(REALS)
    shapes = d.sample([shape, d.narrowed(shape), d.narrowed(shape)][:arity], arity)
    styles = ["positive", "positive", "normal", "few"]
    operands: list[Any] = [d.array(d.choice(dtypes), own, styles) for own in shapes]
    if name in ("special.betainc", "special.stdtrit") and d.chance(0.8):
        operands[-1] = cast(d.rng.random(shapes[-1]) ** d.pick(1, 1, 8), d.dtype(FLOATS))
    if name == "special.polygamma":
        operands[0] = cast(d.rng.integers(0, 8, shapes[0]), operands[0].dtype)
    if d.chance(0.3):
        operands[0] = d.pick(0, 1, 2, 4, 17, *([] if name == "special.polygamma" else [0.5, 2.5]))
    return operands


@cases(" ".join(SPECIAL))
def special(d: Draw, name: str) -> Case:
    formula = HURWITZ if name == "special.zeta" and d.chance(0.5) else SPECIAL[name]
    operands = operands_for(d, name, formula.arity)
    if name == "sinc" and np.iscomplexobj(operands[0]):
        return Case(operands, {}, lambda: complex_sinc(operands[0]), out=True)
    options = {"dtype": d.choice(REALS)} if d.chance(0.12) else {}
    return Case(
        operands,
        options,
        lambda: expected(formula, operands, options.get("dtype")),
        out=True,
        method="." not in name,
    )


@cases(" ".join(f"special.{name}" for name in SPECIAL_ALIASES))
def alias(d: Draw, name: str) -> Case:
    own = SPECIAL_ALIASES[name.removeprefix("special.")]
    return replace(MAKERS[own](d, own), method=False)
