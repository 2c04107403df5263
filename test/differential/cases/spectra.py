"""Windows, spectral estimates, trends and peaks, against SciPy."""

import math
from typing import Any

import numpy as np
import rules
from asking import cast, epsilon
from case import Case, cases
from compare import Near
from draw import STYLES, TAME, Draw
from oracle import spectra
from oracle.dtypes import DTYPES, FLOAT64, REALS, is_inexact
from scipy import signal

rules.declare(
    "spectra",
    {
        "precision of spectra": "Integers and bools give double precision",
        "peaks that tie": "the later of two equal peaks stays",
    },
)

SAMPLE_RATES = (2, 0.1, 44100)


def call(args: list, options: dict, answer: Any, **more: Any) -> Case:
    return Case(args, options, answer, method=False, **more)


def named_window(d: Draw) -> Any:
    shaped = [("kaiser", d.uniform(0, 20)), ("gaussian", d.uniform(1, 50)), ("tukey", d.random())]
    return d.choice(spectra.PLAIN_WINDOWS + 2 * shaped)


@cases("signal.getWindow")
def get_window(d: Draw, _: str) -> Case:
    args, options = [named_window(d), d.size(2**14)], d.options(fftbins=d.chance(0.5))

    def answer() -> Near:
        exact = signal.get_window(*args, **options)
        # SciPy's angles for a Tukey window are differences of numbers near 1 / alpha.
        slack = 8 / args[0][1] if args[0][0] == "tukey" else 0
        return Near(exact, exact, (64 + slack) * epsilon(FLOAT64))

    return call(args, options, answer)


def signals(d: Draw, options: dict, limit: int = 2**13) -> tuple[np.ndarray, int]:
    """Also chooses the axis, and gives the length along it."""
    shape = list(d.shape(least=1, limit=limit, empty=False))
    options |= d.options(axis=d.randrange(-len(shape), len(shape)))
    axis, longest = options.get("axis", -1), shape.index(max(shape))
    if d.chance(0.7):
        shape[axis], shape[longest] = shape[longest], shape[axis]
    return d.array(d.dtype(DTYPES), shape, TAME), shape[axis]


def taper(d: Draw, size: int) -> dict:
    """SciPy's shortest windows are all zeros, or within rounding of that."""
    own = d.rng.uniform(0.1, 2, size).astype(d.pick("float32", "float64"))
    return {"window": own if size < 4 or d.chance(0.2) else named_window(d)}


def segmentation(d: Draw, length: int) -> dict:
    if length > 3 and d.chance(0.15):
        return {}
    size = d.pick(d.randint(1, length), d.size(length))
    # SciPy takes a step of Python for each segment.
    most = max(size - 1 - length // 300, 0)
    options = d.options(noverlap=d.randint(0, most), nfft=size + d.randint(0, 20))
    return options | {"nperseg": size} | taper(d, size)


def amplitude_error(x: np.ndarray, options: dict, size: int, is_density: bool) -> float:
    """No value of a spectrum is much larger than the signal's, once its scaling is undone."""
    scale = math.sqrt(size / options.get("fs", 1)) if is_density else 1
    return 64 * epsilon(spectra.precision(x.dtype)) * scale * abs(spectra.double(x)).max()


def judged(exact: dict[str, np.ndarray], x: np.ndarray, bound: Any) -> dict[str, Near]:
    """The last field has the values, and the others their frequencies and times."""
    if not is_inexact(x.dtype):
        rules.use("precision of spectra")
    *axes, key = exact
    slack = 4 * epsilon(FLOAT64)
    near = {
        name: Near(exact[name], exact[name], slack * abs(exact[name]).max(initial=0))
        for name in axes
    }
    return near | {key: Near(spectra.in_precision(exact[key], x), exact[key], bound)}


def analysis(d: Draw) -> dict:
    trend = d.pick("linear", "constant", False)
    return d.options(fs=d.choice(SAMPLE_RATES), detrend=trend, returnOnesided=d.chance(0.5))


@cases("signal.welch signal.periodogram", weight=2)
def power(d: Draw, name: str) -> Case:
    options = analysis(d) | d.options(scaling=d.pick("density", "spectrum"))
    x, length = signals(d, options)
    if name == "signal.welch":
        options |= segmentation(d, length) | d.options(average=d.pick("mean", "median"))
    else:
        options |= d.options(nfft=d.randint(1, 2 * length))
        options |= taper(d, min(length, options.get("nfft", length))) if d.chance(0.5) else {}

    def answer() -> dict[str, Near]:
        exact = spectra.power_spectrum(name.removeprefix("signal."), x, **options)
        size = options.get("nperseg", length)
        error = amplitude_error(x, options, size, options.get("scaling") != "spectrum")
        return judged(exact, x, 4 * error * (np.sqrt(exact["power"]) + error))

    return call([x], options, answer)


@cases("signal.stft", weight=2)
def stft(d: Draw, _: str) -> Case:
    boundary = d.pick("zeros", "constant", "even", "odd", None)
    options = analysis(d) | d.options(scaling="psd", boundary=boundary, padded=d.chance(0.5))
    x, length = signals(d, options, 2**11)
    options |= segmentation(d, length)

    def answer() -> dict[str, Near]:
        error = amplitude_error(x, options, options.get("nperseg", length), "scaling" in options)
        return judged(spectra.stft(x, **options), x, error)

    return call([x], options, answer)


@cases("signal.istft", weight=2)
def istft(d: Draw, _: str) -> Case:
    size = d.size(300) + 3
    nfft = size + d.pick(0, 0, d.randint(0, 9))
    options = d.options(fs=d.choice(SAMPLE_RATES), inputOnesided=False, boundary=False)
    options |= d.options(noverlap=d.randrange(size), scaling="psd") | {
        "nperseg": size,
        "nfft": nfft,
    }
    # Far from 0, so that dividing by it adds no error.
    options["window"] = d.pick("hamming", "boxcar", ("kaiser", 3), d.rng.uniform(0.1, 2, size))
    shape = [d.randint(1, 3) for _ in range(d.randint(2, 4))]
    if d.chance(0.5):
        options["timeAxis"], options["freqAxis"] = d.axes(len(shape), 2)
    shape[options.get("timeAxis", -1)] = d.size(40)
    shape[options.get("freqAxis", -2)] = nfft if "inputOnesided" in options else nfft // 2 + 1
    z = d.array(d.dtype(DTYPES), shape, TAME)

    def answer() -> dict[str, Near]:
        scale = math.sqrt(size * options.get("fs", 1)) if "scaling" in options else size
        error = 512 * epsilon(spectra.precision(z.dtype)) * scale * abs(spectra.double(z)).max()
        return judged(spectra.istft(z, **options), z, error)

    return call([z], options, answer)


@cases("signal.detrend", weight=2)
def detrend(d: Draw, _: str) -> Case:
    options = d.options(type=d.pick("linear", "constant"))
    x, length = signals(d, options, 2**17)
    if options.get("type") != "constant":
        options |= d.options(bp=[d.randint(0, length) for _ in range(d.randint(1, 4))])

    def answer() -> Near:
        exact = spectra.ask_scipy("detrend", x, **options)
        # SciPy's own sums are not pairwise.
        slack = 32 * epsilon(spectra.precision(x.dtype)) + length * epsilon(FLOAT64)
        dtype = x.dtype if is_inexact(x.dtype) else FLOAT64
        return Near(cast(exact, dtype), exact, slack * abs(spectra.double(x)).max())

    return call([x], options, answer)


def limits(d: Draw, typical: float) -> Any:
    least, most = sorted(round(d.uniform(0, 2 * typical), d.pick(0, 3)) for _ in range(2))
    return d.pick(least, least, (least, None), (None, most), (least, most), (None, None))


@cases("signal.findPeaks", weight=3)
def find_peaks(d: Draw, _: str) -> Case:
    shape = d.shape(1, limit=2**16) if d.chance(0.8) else d.shape(least=1, limit=2**10, empty=False)
    typical = {"plateauSize": 1.5, "height": 1, "threshold": 0.5, "prominence": 2, "width": 3}
    options = {name: limits(d, size) for name, size in typical.items() if d.chance(0.35)}
    options |= d.options(wlen=d.size(2000) + d.pick(0.5, 1), relHeight=d.pick(0, 0.3, 1, 1.5))
    options |= {"axis": d.axis(len(shape))} if len(shape) > 1 else {}
    x = d.array(d.dtype(REALS), shape, STYLES)
    if d.chance(0.4):
        x = np.cumsum(d.array(FLOAT64, shape, ["normal", "few"]), -1)
    if d.chance(0.3):
        options["distance"] = d.size(200) + d.pick(0, 0.5)

    def answer() -> dict[str, Any]:
        if "distance" in options:
            rules.use("peaks that tie")
        return spectra.find_peaks(x, **options)

    return call([x], options, answer, eager=True)
