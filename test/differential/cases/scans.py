"""Running sums and products, and differences."""

from typing import Any

import numpy as np
from asking import ask, cast, epsilon, wide
from case import Case, cases
from cases.reductions import check_dtype, input_and_dtype
from compare import Near, finite_size, limits
from draw import Draw
from oracle.dtypes import FLOAT64, is_inexact, promote
from oracle.names import namesake, snake
from rules import refuse, use


@cases("cumsum cumprod nancumsum nancumprod cumulativeSum cumulativeProd", weight=2)
def scan(d: Draw, name: str) -> Case:
    x, typed = input_and_dtype(d)
    is_standard = name.startswith("cumulative")
    options = {"axis": d.axis(x.ndim)} if d.chance(0.7) else {}
    options |= d.options(includeInitial=True) if is_standard else {}

    def answer(dtype: np.dtype | None = typed.get("dtype")) -> Any:
        check_dtype(name, x, dtype)
        function = namesake(name)
        numpy = ask(
            function,
            [x if dtype is None or is_inexact(dtype) else cast(x, dtype)],
            options | {"dtype": dtype},
        )
        if not is_inexact(numpy.dtype):
            return numpy
        values, spelt = wide(x), {snake(key): value for key, value in options.items()}
        exact = function(values, **spelt)
        running = np.cumulative_sum if is_standard else np.cumsum
        count = running(np.ones(x.shape), **spelt)
        rounding = epsilon(numpy.dtype) if dtype is not None and dtype != x.dtype else 0
        sizes = finite_size(values)
        if "prod" not in name.lower():
            size = running(sizes, **spelt)
            bound = (count * epsilon(FLOAT64) + rounding) * size + (
                count * limits(numpy.dtype)[1] if rounding else 0
            )
            return Near(
                numpy,
                exact,
                bound,
                signed_zeros=numpy.dtype.kind != "c",
                unsettled=size > limits(FLOAT64)[2],
            )
        # A product that has left the normal range of float64 stays wrong, as NumPy's does.
        logs = np.abs(running(np.log2(np.where(sizes > 0, np.abs(values), 1)), **spelt))
        has_left = np.maximum.accumulate(
            np.nan_to_num(logs, nan=0, posinf=0) > 1000,
            options.get("axis", 0) if logs.ndim > 1 else 0,
        )
        unsettled = has_left | ((numpy.dtype.kind == "c") & ~np.isfinite(exact))
        return Near(
            numpy,
            exact,
            count * (2 * epsilon(FLOAT64) + rounding) * np.abs(exact),
            unsettled=unsettled,
        )

    return Case([x], options | typed, answer, out=True, answer_in=answer)


@cases("diff", weight=2)
def diff(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own)
    options = d.options(n=d.pick(0, 1, 2, 3), axis=d.axis(x.ndim))
    for end in ("prepend", "append"):
        if d.chance(0.25):
            along = options.get("axis", -1) % max(x.ndim, 1)
            shape = [d.randint(0, 3) if axis == along else n for axis, n in enumerate(x.shape)]
            options[end] = d.pick(d.array(other, shape), d.array(other, ()), d.pick(0, 3, 0.5))

    def answer() -> np.ndarray:
        if options.get("n") == 0 and not -x.ndim <= options.get("axis", -1) < x.ndim:
            refuse("bad axis")
        given = {key: value for key, value in options.items() if key in ("prepend", "append")}
        common = promote(x.dtype, *(getattr(end, "dtype", end) for end in given.values()))
        if not all(isinstance(end, np.ndarray) for end in given.values()):
            use("diff's weak ends")
        ends = {key: cast(end, common) for key, end in given.items()}
        return np.diff(cast(x, common) if options.get("n") != 0 else x, **options | ends)

    return Case([x], options, answer, out=True)
