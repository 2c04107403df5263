"""Chains of exact elementwise ops and views, which `compile` and `offload` fuse, often into a reduction."""

from typing import Any

import numpy as np
from asking import REFUSALS, ask, cast
from case import Case, Step, cases
from cases.binary import answer as binary_answer
from cases.reductions import along, total
from compare import AnyTie
from draw import Draw
from oracle.dtypes import REALS
from oracle.elementwise import UNARY
from oracle.names import namesake
from ufuncs import apply


def next_step(d: Draw, values: list[np.ndarray]) -> tuple[str, list, np.ndarray]:
    """An op on the last value, its arguments, and its result."""
    x, last = values[-1], Step(len(values) - 1)
    name = d.pick(
        *["add", "subtract", "multiply"] * 3,
        "divide",
        "less",
        "negative",
        "abs",
        "floor",
        "astype",
        "where",
        "transpose",
        ".get",
    )
    if name in UNARY:
        return name, [last], apply(UNARY[name], [x])
    if name == "astype":
        return name, [last, dtype := d.dtype(REALS)], cast(x, dtype)
    if name == "transpose":
        return name, [last, axes := d.axes(x.ndim, x.ndim)], x.transpose(axes)
    if name == ".get":
        index = [
            *(d.pick(slice(None), slice(None, None, -1), slice(1, None, 2)) for _ in x.shape),
            ...,
        ]
        return name, [last, *index], x[tuple(index)]
    other = given = d.pick(
        2, 0.5, *[d.array(d.pick(x.dtype, x.dtype, d.dtype(REALS)), d.narrowed(x.shape))] * 3
    )
    if d.chance(0.3):
        given = Step(d.choice([n for n, value in enumerate(values) if value.shape == x.shape]))
        other = values[given.index]
    if name == "where":
        return name, [last, given, last], ask(np.where, [x != 0, other, x])
    order = d.pick(1, -1)
    return name, [last, given][::order], binary_answer(name, *[x, other][::order])


@cases("fused", weight=10)
def fused(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REALS), d.shape(limit=2**18))
    steps, values = [("asarray", [x])], [x]
    for _ in range(d.randint(2, 7)):
        try:
            name, args, value = next_step(d, values)
        except REFUSALS:
            continue
        steps.append((name, args))
        values.append(value)
    kept = d.randrange(len(values))
    name = d.pick(None, None, "sum", "mean", "max", "nanmin", "any", "countNonzero", "argmax")
    options = d.options(axis=d.axis(values[-1].ndim)) if name == "argmax" else along(d, values[-1])
    if name:
        steps.append((name, [Step(len(values) - 1), options]))

    def answer() -> list:
        last: Any = values[-1]
        if name:
            last = (
                total(name, last, options)
                if name in ("sum", "mean")
                else AnyTie(np.asarray(ask(namesake(name), [last], options)))
            )
        return [last, values[kept]]

    return Case([], answer=answer, steps=steps, result=[Step(len(steps) - 1), Step(kept)])
