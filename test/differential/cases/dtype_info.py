"""Questions about dtypes, and the constants."""

import ml_dtypes
import numpy as np
from case import Case, cases
from draw import Draw
from dtypes import BFLOAT16, FLOAT16, HALVES, promote
from oracle import plain, retyped

KINDS = [
    "bool",
    "signed integer",
    "unsigned integer",
    "integral",
    "real floating",
    "complex floating",
    "numeric",
]


@cases("resultType")
def result_type(d: Draw, _: str) -> Case:
    args = [*d.dtype_pair(), d.dtype(), d.scalar()][: d.randint(2, 4)]
    return Case(args, {}, lambda: promote(*plain(args)).name)


@cases("canCast")
def can_cast(d: Draw, _: str) -> Case:
    pair = list(d.dtype_pair())
    casting = d.pick("safe", "safe", "no", "equiv", "same_kind", "unsafe")
    are_halves = set(pair) == set(HALVES)
    numpy = (
        casting in ("same_kind", "unsafe")
        if are_halves
        else np.can_cast(*retyped(pair, [BFLOAT16], FLOAT16), casting)
    )
    return Case(pair, {"casting": casting.replace("_k", "K")}, lambda: numpy)


@cases("isdtype")
def isdtype(d: Draw, _: str) -> Case:
    dtype, kinds = d.dtype(), tuple(d.sample(KINDS, d.randint(1, 2)))
    return Case(
        [dtype, kinds], {}, lambda: np.isdtype(FLOAT16 if dtype == BFLOAT16 else dtype, kinds)
    )


@cases("finfo iinfo")
def limits(d: Draw, name: str) -> Case:
    dtype = d.dtype()
    fields = ["bits", "min", "max"] + (
        ["eps", "smallest_normal", "smallest_subnormal"] if name == "finfo" else []
    )

    def answer() -> dict:
        info = getattr(ml_dtypes, name)(dtype)
        number = float if name == "finfo" else int
        return {field: number(getattr(info, field)) for field in fields} | {
            "dtype": info.dtype.name
        }

    return Case([dtype], {}, answer)


@cases("e pi inf nan newaxis")
def constant(_: Draw, name: str) -> Case:
    return Case([], {}, lambda: getattr(np, name))
