"""nd.testing, which must fail exactly where numpy.testing does."""

import numpy as np
from case import Case, cases
from draw import Draw
from oracle.dtypes import BFLOAT16, DTYPES


@cases("testing.assertAllclose testing.assertArrayEqual")
def assertion(d: Draw, name: str) -> Case:
    # NumPy's assertions do not know that bfloat16 has NaNs.
    dtypes = [dtype for dtype in DTYPES if dtype != BFLOAT16]
    actual = d.array(d.dtype(dtypes), d.shape(limit=200))
    desired = np.array(actual, d.pick(actual.dtype, actual.dtype, d.dtype(dtypes)))
    if desired.size and d.chance(0.4):
        desired.flat[d.randrange(desired.size)] = d.array(desired.dtype, ())
    if d.chance(0.2):
        desired = d.array(desired.dtype, d.pick((), d.narrowed(actual.shape)), ["few"])
    options = d.options(strict=d.chance(0.5))
    check = np.testing.assert_array_equal
    if name == "testing.assertAllclose":
        options |= d.options(rtol=0.125, atol=0.375, equalNan=d.chance(0.5))
        check = np.testing.assert_allclose
    keywords = {key.replace("Nan", "_nan"): value for key, value in options.items()}

    def answer() -> None:
        try:
            check(actual, desired, **keywords)
        except AssertionError as failure:
            raise ValueError("the assertion fails") from failure

    return Case([actual, desired], options, answer, eager=True)
