"""Elementwise ops of one operand."""

from typing import Any

from case import Case, cases
from draw import Draw
from oracle.dtypes import DTYPES, is_inexact
from oracle.elementwise import GELU_TANH, UNARY, UNARY_ALIASES
from rules import refuse, use
from ufuncs import apply


@cases(" ".join([*(name for name, row in UNARY.items() if row.ufunc), *UNARY_ALIASES]))
def unary(d: Draw, name: str) -> Case:
    name, x = UNARY_ALIASES.get(name, name), d.array()
    row = UNARY[name]
    options = {"dtype": d.choice(DTYPES)} if d.chance(0.12) else {}
    if name == "gelu" and d.chance(0.5):
        row, options["approximate"] = GELU_TANH, "tanh"

    def answer() -> Any:
        if name in ("erf", "erfc", "lgamma") and x.dtype.kind == "c":
            refuse("real special functions")
        if name == "reciprocal" and not is_inexact(options.get("dtype", x.dtype)) and not x.all():
            use("reciprocal of 0")
        return apply(row, [x], options.get("dtype"))

    return Case([x], options, answer, out=True)
