"""What a row of the table in `elementwise.py` can say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from oracle.domains import MODERATE, Domain
from oracle.dtypes import DTYPES, loop_dtypes


@dataclass(frozen=True)
class Recorded:
    """What the fixtures use in place of the row's own fields. They compare a few hard values with
    NumPy's rounded answer, under one tolerance, which may need to be wider or can be tighter.
    """

    ulp: float | None = None
    """By default the row's. It also decides whether the op is swept; see `Row.is_swept`."""
    complex_ulp: float | None = None
    dtypes: Sequence[np.dtype] = tuple(DTYPES)
    finite_complex: bool = False
    """Leaves out complex numbers with an infinity or NaN, on which C libraries disagree."""


@dataclass(frozen=True)
class Row:
    function: Callable[..., np.ndarray]
    """The values, in the precision of its operands, which may be long double."""
    like: np.ufunc | None = None
    """A ufunc that takes, promotes and refuses the same dtypes, if `function` is not a ufunc."""
    ulp: float = 0
    """The error allowed in a real result. With 0, the result must equal NumPy's."""
    complex_ulp: float = 0
    """The error allowed for complex operands, in ULP of the magnitude of the whole result."""
    domain: Domain | None = MODERATE
    """Where the accuracy sweep samples an op whose `recorded_ulp` is above 0. None leaves the op out."""
    long_double: Callable[..., np.ndarray] | None = None
    """The sweep's values for float64, if `function` computes no wider than that."""
    floor: float = 0
    """A smaller result counts its error in the ULP of this one."""
    slack: Callable[..., np.ndarray] | None = None
    """From the exact result and the operands, the magnitude whose ULP counts, if not the result's."""
    reference_error: float = 0
    """The relative error of a function from SciPy, which also flushes subnormal results."""
    is_product: bool = False
    """Whether complex parts are multiplied, which NumPy fuses with the sum on some processors."""
    any_tie: bool = False
    """Whether the result may be either of 0 and -0, as NumPy's depends on the processor."""
    tame: bool = False
    """Whether `function` loses its digits on extreme operands, so that none are drawn."""
    recorded: Recorded = Recorded()

    @property
    def ufunc(self) -> np.ufunc | None:
        """None for a NumPy function such as `round`, whose options need cases of their own."""
        return self.like or (self.function if isinstance(self.function, np.ufunc) else None)

    @property
    def recorded_ulp(self) -> float:
        return self.ulp if self.recorded.ulp is None else self.recorded.ulp

    @property
    def recorded_complex_ulp(self) -> float:
        return self.complex_ulp if self.recorded.complex_ulp is None else self.recorded.complex_ulp

    @property
    def is_swept(self) -> bool:
        return self.recorded_ulp > 0 and self.domain is not None

    def computed_in(self, dtype: np.dtype) -> np.dtype:
        """What operands of `dtype` are cast to. Raises a `TypeError` if the op refuses them."""
        if self.ufunc is None:
            return dtype
        return loop_dtypes(self.ufunc, [np.zeros(0, dtype)] * self.ufunc.nin)[0]
