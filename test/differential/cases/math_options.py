"""Elementwise ops that take options or more operands, and the tests of whole arrays."""

from typing import Any

import numpy as np
from asking import ask, cast, wide
from case import Case, cases
from cases.binary import beside_huge, operands
from compare import AnyTie, Near, ulp
from draw import Draw
from oracle.dtypes import BOOL, FLOAT16, FLOAT32, HALVES, INTEGERS, is_inexact, promote, working
from oracle.elementwise import UNARY
from oracle.formulas import nan_to_num_defaults, round_integers
from oracle.names import namesake
from rules import refuse, use


def operand(d: Draw, x: np.ndarray, dtype: np.dtype) -> Any:
    return d.scalar() if d.chance(0.3) else d.array(dtype, d.narrowed(x.shape))


@cases("where", weight=2)
def where(d: Draw, _: str) -> Case:
    a, b = operands(d)
    shape = max(np.shape(a), np.shape(b), key=len)
    condition = d.array(d.pick(BOOL, BOOL, d.dtype()), d.narrowed(shape))

    def answer() -> np.ndarray:
        numpy = ask(np.where, [condition != 0, a, b])
        for value in (a, b):
            if isinstance(value, int) and numpy.dtype in INTEGERS:
                if not np.iinfo(numpy.dtype).min <= value <= np.iinfo(numpy.dtype).max:
                    refuse("where's scalars")
        return numpy

    return Case([condition, a, b], {}, answer, out=True)


@cases("clip", weight=2)
def clip(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    x = d.array(own)
    bounds = [None if d.chance(0.15) else operand(d, x, other) for _ in range(2)]

    def answer() -> Any:
        if x.dtype == BOOL and all(bound is None for bound in bounds):
            use("bools")
            return x
        common = promote(
            x.dtype, *(bound.dtype for bound in bounds if isinstance(bound, np.ndarray))
        )
        values = beside_huge(x, bounds)
        if x.dtype in INTEGERS and common != x.dtype and any(isinstance(b, int) for b in bounds):
            use("clip's whole bounds")
            values = cast(x, common)
        numpy = np.array(ask(np.clip, [values, *bounds]))
        if numpy.dtype.kind == "c":
            for given in (x, *bounds):
                if given is not None and np.any(given != given):
                    use("clip of complex NaN")
                    np.copyto(numpy, np.nan, where=given != given)
        return AnyTie(numpy)

    return Case([x, *bounds], {}, answer, out=True)


def scaled_round(x: np.ndarray, decimals: int) -> np.ndarray:
    """NumPy's formula, but it reaches its power of ten by products that round."""
    scale, parts = float(10 ** abs(decimals)), np.array(x, ndmin=1, order="C").view(x.real.dtype)
    whole = np.rint(parts * scale) / scale if decimals > 0 else np.rint(parts / scale) * scale
    return whole.view(x.dtype).reshape(x.shape)


@cases("round", weight=2)
def rounded(d: Draw, _: str) -> Case:
    x, decimals = d.array(), d.pick(0, 0, 1, 2, 3, 7, 15, 25, -1, -2, -5, -25)

    def answer() -> np.ndarray:
        if x.dtype in INTEGERS and decimals < 0:
            use("round of integers")
            return round_integers(x, decimals)
        if x.dtype == BOOL and decimals:
            use("bools")
            return np.array(x & (decimals > 0), FLOAT16)
        if x.dtype == FLOAT16 and decimals:
            use("round of float16")
        values = cast(x, working(x.dtype))
        numpy = np.array(np.round(values, decimals))
        if abs(decimals) > 22 and is_inexact(x.dtype):
            use("round's scale")
            numpy = scaled_round(values, decimals)
        for got, given in [(numpy.real, values.real), (numpy.imag, values.imag)][
            : 1 + (x.dtype.kind == "c")
        ]:
            if decimals > 0 and (overflowed := np.isinf(got) & np.isfinite(given)).any():
                use("round without overflow")
                np.copyto(got, given, where=overflowed)
        return cast(numpy, x.dtype) if x.dtype in HALVES else numpy

    return Case([x, decimals], {}, answer, out=True)


@cases("nanToNum")
def nan_to_num(d: Draw, _: str) -> Case:
    x, options = d.array(), d.options(nan=-1.5, posinf=d.pick(7, np.inf), neginf=d.pick(0, np.nan))
    defaults = nan_to_num_defaults(x.dtype)
    return Case([x], options, lambda: ask(np.nan_to_num, [x], defaults | options), out=True)


@cases("angle")
def angle(d: Draw, _: str) -> Case:
    x, options = d.array(), d.options(deg=True)

    def answer() -> Any:
        if x.dtype == BOOL:
            use("angle of bools")
            return np.zeros(x.shape, FLOAT16)
        numpy, exact = ask(np.angle, [x], options), np.angle(wide(x), **options)
        # Degrees are a product with the rounded angle.
        error = 58 * ulp(np.angle(wide(x)), numpy.dtype) + ulp(exact, numpy.dtype) if options else 0
        bound = UNARY["angle"].ulp * ulp(exact, working(numpy.dtype)) + error
        return Near(numpy, exact, bound, signed_zeros=True)

    return Case([x], options, answer, out=True)


@cases("real imag isreal iscomplex isposinf isneginf")
def parts(d: Draw, name: str) -> Case:
    return Case([d.array()], out=name.startswith("is"))


def nudged(d: Draw, x: np.ndarray, dtype: np.dtype) -> np.ndarray:
    factor = 1 + d.pick(0, 1e-9, 1e-5, 1e-2) * d.rng.standard_normal(x.shape)
    return cast(x * factor if d.chance(0.6) else x, dtype)


@cases("isclose allclose", weight=2)
def close(d: Draw, name: str) -> Case:
    own, other = d.dtype_pair()
    a = d.array(own)
    b = nudged(d, a, other) if d.chance(0.7) else d.array(other, d.narrowed(a.shape))
    options = d.options(rtol=d.pick(0, 1e-2, 0.5), atol=d.pick(0, 1e-3, 1), equalNan=True)

    def answer() -> Any:
        if promote(own, other) in HALVES:
            use("isclose of half types")
            return ask(namesake(name), [cast(a, FLOAT32), cast(b, FLOAT32)], options)
        return ask(namesake(name), [a, b], options)

    return Case([a, b], options, answer, out=name == "isclose", eager=name == "allclose")


@cases("arrayEqual")
def array_equal(d: Draw, _: str) -> Case:
    own, other = d.dtype_pair()
    a = d.array(own)
    b = cast(a, other).copy() if d.chance(0.8) else d.array(other, d.narrowed(a.shape))
    if b.size and b.flags.writeable and d.chance(0.3):
        b.flat[d.randrange(b.size)] = 1
    return Case([a, b], d.options(equalNan=True), eager=True)
