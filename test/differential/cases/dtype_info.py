"""Questions about dtypes, and the constants."""

import ml_dtypes
import numpy as np
from asking import plain
from case import Case, cases
from draw import Draw
from oracle.dtypes import KINDS, can_cast, is_kind, promote
from oracle.names import namesake


@cases("resultType")
def result_type(d: Draw, _: str) -> Case:
    args = [*d.dtype_pair(), d.dtype(), d.scalar()][: d.randint(2, 4)]
    return Case(args, {}, lambda: promote(*plain(args)).name)


@cases("canCast")
def castable(d: Draw, _: str) -> Case:
    pair = list(d.dtype_pair())
    casting = d.pick("safe", "safe", "no", "equiv", "same_kind", "unsafe")
    return Case(pair, {"casting": casting.replace("_k", "K")}, lambda: can_cast(*pair, casting))


@cases("isdtype")
def isdtype(d: Draw, _: str) -> Case:
    dtype, kinds = d.dtype(), tuple(d.sample(KINDS, d.randint(1, 2)))
    return Case([dtype, kinds], {}, lambda: is_kind(dtype, kinds))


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


@cases("e eulerGamma pi inf nan newaxis")
def constant(_: Draw, name: str) -> Case:
    return Case([], {}, lambda: namesake(name))
