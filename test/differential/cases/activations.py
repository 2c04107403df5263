"""The activations of nd.nn. The formulas give every digit, and PyTorch vouches for the formulas."""

from typing import Any

import numpy as np
from case import Case, cases
from draw import Draw
from oracle.activations import ACTIVATIONS, COEFFICIENTS, with_coefficient
from oracle.dtypes import FLOATS, REALS
from oracle.elementwise import GELU_TANH, UNARY
from oracle.names import snake
from oracle.row import Row
from ufuncs import apply

ROWS = ACTIVATIONS | {name: UNARY[name] for name in ["relu", "gelu", "sigmoid", "tanh"]}


def check_formula(name: str, row: Row, x: np.ndarray, options: dict) -> None:
    """PyTorch loses digits in the tails, so it is asked only about moderate values."""
    import torch

    values = x.astype("float64")
    values = values[np.abs(values) < 1e6]
    keywords = {snake(key): value for key, value in options.items() if key != "dtype"}
    theirs = getattr(torch.nn.functional, snake(name))(torch.tensor(values), **keywords)
    np.testing.assert_allclose(row.function(values), theirs.numpy(), rtol=1e-13, atol=1e-14)


@cases(" ".join(f"nn.{name}" for name in ROWS))
def activation(d: Draw, name: str) -> Case:
    name, x = name.removeprefix("nn."), d.array(d.dtype(REALS))
    row = ROWS[name]
    options = {"dtype": d.choice(FLOATS)} if d.chance(0.12) else {}
    if name == "gelu" and d.chance(0.5):
        row, options["approximate"] = GELU_TANH, "tanh"
    if name in COEFFICIENTS and d.chance(0.6):
        value = options[COEFFICIENTS[name]] = d.pick(0.2, 0.25, 1.5, -0.75, 3)
        row = with_coefficient(name, value)

    def answer() -> Any:
        check_formula(name, row, x, options)
        return apply(row, [x], options.get("dtype"))

    return Case([x], options, answer, out=True, method=False)
