"""Fourier transforms and their helpers."""

import math

import numpy as np
from asking import cast, epsilon
from case import Case, cases
from cases.products import double
from compare import Near
from draw import TAME, Draw
from oracle.dtypes import DTYPES, FLOAT32, FLOAT64, HALVES, REALS, working
from oracle.names import namesake
from rules import use

ONE_AXIS = "fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft"
MANY_AXES = "fft.fft2 fft.ifft2 fft.rfft2 fft.irfft2 fft.fftn fft.ifftn fft.rfftn fft.irfftn"


def length(d: Draw, limit: int) -> int:
    """Any, or a product of the radices that have code of their own and those either side of 61."""
    smooth = math.prod(d.choices([2, 2, 3, 4, 5, 7, 8, 11, 13, 61, 67], k=d.randint(1, 4)))
    return smooth if smooth <= limit and d.chance(0.4) else d.size(limit)


@cases(ONE_AXIS, weight=3)
@cases(MANY_AXES)
def transform(d: Draw, name: str) -> Case:
    shape = list(d.shape(least=2 if name.endswith("2") else 1, limit=2**17))
    options = d.options(norm=d.pick("backward", "ortho", "forward"))
    if name in ONE_AXIS.split():
        options |= d.options(axis=d.randrange(-len(shape), len(shape)))
        axes = [options.get("axis", -1)]
        limit = 2**17 * max(shape[axes[0]], 1) // (math.prod(shape) + 1) + 1
        shape[axes[0]] = d.pick(shape[axes[0]], length(d, limit))
        options |= {"n": length(d, limit)} if d.chance(0.3) else {}
    else:
        axes = range(-2 if name.endswith("2") else -len(shape), 0)
        if d.chance(0.5):
            axes = options["axes"] = d.axes(len(shape), d.randint(1, len(shape)))
            options |= d.options(s=[d.pick(-1, d.randint(1, shape[axis] + 3)) for axis in axes])
    if "irfft" in name or name == "fft.hfft":
        # NumPy reads beyond an empty spectrum.
        shape[axes[-1]] = max(1, shape[axes[-1]])
    takes_complex = ".r" not in name and name != "fft.ihfft"
    x = d.array(
        d.dtype(DTYPES if takes_complex or d.chance(0.05) else REALS), shape, [*TAME, "spread"]
    )
    if x.size and x.dtype in (FLOAT32, FLOAT64) and d.chance(0.05):
        x = x.copy()
        x.flat[d.randrange(x.size)] = math.nan

    def answer() -> Near:
        if x.dtype in HALVES:
            use("transforms of half types")
        numpy = namesake(name)(cast(x, working(x.dtype)), **options)
        exact = namesake(name)(double(x), **options)
        # The error is spread over a signal's spectrum, but a peak has its own.
        power = np.sqrt((np.abs(exact) ** 2).mean(tuple(axes), keepdims=True))
        # A real result can cancel most of its input.
        if numpy.dtype.kind != "c":
            power = (
                power
                + np.abs(namesake(name)(np.abs(double(x)), **options)).max(
                    tuple(axes), keepdims=True
                )
                / math.prod(exact.shape[a] for a in axes) ** 0.5
            )
        peak = np.abs(exact).max(tuple(axes), keepdims=True)
        bound = epsilon(numpy.dtype) * (16 * power + 12 * peak)
        return Near(numpy, exact, bound, unsettled=np.isnan(power))

    return Case([x], options, answer, out=True)


@cases("fft.fftshift fft.ifftshift")
def shift(d: Draw, _: str) -> Case:
    x = d.array(shape=d.shape(least=1))
    return Case([x], d.options(axes=d.pick(d.axis(x.ndim), d.axes(x.ndim, d.randint(1, x.ndim)))))


@cases("fft.fftfreq fft.rfftfreq")
def frequencies(d: Draw, _: str) -> Case:
    return Case([d.size(5000)], d.options(d=d.pick(0.1, 2, 1 / 16000, -0.5)))
