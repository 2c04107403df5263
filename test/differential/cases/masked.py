"""Elementwise ops with the option `where`, and `logsumexp` with weights."""

from dataclasses import replace
from typing import Any

import numpy as np
from asking import REFUSALS, cast, epsilon, wide
from case import Case, cases
from cases.binary import NAMES, answer, styles_for
from compare import AnyTie, Near, array_of, finite_size
from draw import TAME, Draw
from oracle.dtypes import BOOL, FLOAT32, FLOAT64
from scipy import special


def elsewhere(expected: Any, mask: np.ndarray, other: np.ndarray) -> Any:
    """`expected` where the mask is true, and exactly `other` elsewhere."""
    if isinstance(expected, np.ndarray):
        return np.where(mask, expected, other)
    result = replace(expected, numpy=np.where(mask, expected.numpy, other))
    if isinstance(result, AnyTie):
        return result
    return replace(
        result,
        exact=np.where(mask, result.exact, wide(other)),
        bound=np.where(mask, result.bound, 0),
        unsettled=mask & result.unsettled,
    )


@cases("maskedBinary", weight=4)
def masked_binary(d: Draw, _: str) -> Case:
    # An array of exponents that is masked no longer takes NumPy's shortcuts.
    name, shape = d.choice([name for name in NAMES if name != "power"]), d.shape()
    shapes = d.sample([shape, d.narrowed(shape), d.narrowed(shape)], 3)
    a, b = (d.array(dtype, own, styles_for(name)) for dtype, own in zip(d.dtype_pair(), shapes))
    mask = d.array(BOOL, shapes[2], TAME)
    options = {"where": mask}
    try:
        dtype = array_of(answer(name, a, b)).dtype
    except REFUSALS:
        dtype = FLOAT64
    before = np.zeros(shape, dtype)
    if d.chance(0.5):
        before = options["out"] = d.array(dtype, shape).copy()
    return Case(
        [before],
        answer=lambda: elsewhere(answer(name, a, b), mask, before),
        writes="out" in options,
        steps=[(name, [a, b, options])],
    )


@cases("weightedLogsumexp", weight=2)
def weighted_logsumexp(d: Draw, _: str) -> Case:
    dtype, shape = d.pick(FLOAT32, FLOAT64), d.shape(least=1, limit=2**14, empty=False)
    x = d.array(dtype, shape, TAME)
    b = d.array(dtype, d.narrowed(shape), ["normal", "few", "positive"])
    options = d.options(axis=d.axes(x.ndim, d.randint(1, x.ndim)), keepdims=True)

    def expected() -> Near:
        values, weights = x.astype(FLOAT64), b.astype(FLOAT64)
        value, sign = special.logsumexp(values, b=weights, return_sign=True, **options)
        # Terms of opposite signs cancel, and the rounding of `x - max` moves each of them.
        condition = np.exp(special.logsumexp(values, b=abs(weights), **options) - value)
        error = 4 * epsilon(dtype) * (condition * (8 + 2 * abs(values).max()) + finite_size(value))
        unsettled = np.asarray(~(error < 0.1) & np.any(np.broadcast_to(b, shape), **options))
        value = np.where(sign < 0, np.nan, value)
        return Near(cast(value, dtype), value, np.nan_to_num(error), unsettled=unsettled)

    call = ("logsumexp", [x, options | {"b": b}])
    return Case([x], answer=expected, steps=[call])
