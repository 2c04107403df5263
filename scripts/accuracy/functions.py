"""The real math functions that the sweep measures, from the table in test/oracle."""

from dataclasses import dataclass

import numpy as np
from oracle.activations import ACTIVATIONS
from oracle.elementwise import BINARY, GELU_TANH, UNARY
from oracle.row import Row

assert np.finfo(np.longdouble).nmant >= 63, "needs a long double wider than float64"

BOUND = 4
"""In ULP, as docs/accuracy.md promises."""


@dataclass(frozen=True)
class Function:
    op: str
    row: Row
    extra: tuple[object, ...] = ()
    """Arguments after the arrays."""

    def draw(self, random: np.random.RandomState, count: int, dtype: np.dtype) -> list[np.ndarray]:
        inputs = self.row.domain(random, count, dtype)
        # A domain for one operand serves for both.
        if len(inputs) < self.row.ufunc.nin:
            inputs += self.row.domain(random, count, dtype)
        return inputs

    def true_values(self, inputs: list[np.ndarray]) -> np.ndarray:
        """In float64 to judge float32, and in long double to judge float64."""
        if inputs[0].dtype.itemsize < 8:
            return self.row.function(*(x.astype(np.float64) for x in inputs))
        reference = self.row.long_double or self.row.function
        return reference(*(x.astype(np.longdouble) for x in inputs))


FUNCTIONS = {
    **{name: Function(name, row) for name, row in (UNARY | BINARY).items() if row.is_swept},
    "gelu, tanh": Function("gelu", GELU_TANH, ({"approximate": "tanh"},)),
    "power, scalar 3": Function("power", Row(lambda x: x * x * x, np.cbrt), (3,)),
    **{f"nn.{name}": Function(f"nn.{name}", row) for name, row in ACTIVATIONS.items() if row.is_swept},
}
