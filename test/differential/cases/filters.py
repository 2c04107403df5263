"""The filters of `nd.signal`, against SciPy."""

from typing import Any

import numpy as np
import rules
from asking import cast, epsilon, transform, wide
from case import Case, cases
from compare import Near
from draw import TAME, Draw
from oracle.dtypes import FLOAT32, FLOAT64, HALVES, REALS, is_inexact, promote
from oracle.filters import RESAMPLING_PADTYPES, filter_dtype, scipys
from scipy import signal

rules.declare(
    "filters",
    {
        "filters of narrow dtypes": "Integers give float64, and the half types float32",
        "filtering nothing": "An empty signal gives an empty result",
    },
)

BAND_TYPES = ("lowpass", "highpass", "bandpass", "bandstop")


def near(expected: Any, tolerance: float) -> Any:
    """Within that share of each array's largest element."""
    return transform(expected, lambda x: Near(x, x, tolerance * abs(x).max(initial=0)))


def cutoffs(d: Draw, count: int, margin: float) -> list[float]:
    """Rising, and at least `margin` from each other and from both ends."""
    spare = sorted(d.uniform(0, 1 - (count + 1) * margin) for _ in range(count))
    return [each + (at + 1) * margin for at, each in enumerate(spare)]


def with_rate(d: Draw, fractions: list[float]) -> tuple[Any, dict]:
    """Now and then beyond the Nyquist frequency."""
    options = d.options(fs=d.pick(1, 500, 44100))
    scale = options.get("fs", 2) / 2 * (1 if d.chance(0.97) else 1e4)
    frequencies = [each * scale for each in fractions]
    return frequencies if len(frequencies) > 1 else frequencies[0], options


@cases("signal.butter", weight=2)
def butter(d: Draw, _: str) -> Case:
    btype = d.choice(BAND_TYPES)
    cutoff, options = with_rate(d, cutoffs(d, 1 + btype.startswith("band"), d.pick(1e-3, 0.05)))
    args, options = [d.randint(1, 12), cutoff], options | d.options(output="ba") | {"btype": btype}
    return Case(
        args, options, lambda: near(scipys("butter", *args, **options), 1e-11), method=False
    )


@cases("signal.iirnotch")
def iirnotch(d: Draw, _: str) -> Case:
    centre, options = with_rate(d, cutoffs(d, 1, 1e-3))
    args = [centre, d.uniform(1.5, 100)]
    return Case(
        args, options, lambda: near(scipys("iirnotch", *args, **options), 1e-14), method=False
    )


@cases("signal.firwin")
def firwin(d: Draw, _: str) -> Case:
    cutoff, options = with_rate(d, cutoffs(d, d.pick(1, 1, 2, 2, 3, 5), 0.05))
    options |= d.options(
        passZero=d.pick(False, False, *BAND_TYPES),
        scale=False,
        window=d.pick("hann", "blackman", "boxcar", ("kaiser", 7.5)),
    )
    if d.chance(0.2):
        options["width"] = d.uniform(0.005, 0.05) * options.get("fs", 2)
    args = [d.randint(4, 300), cutoff]
    return Case(
        args, options, lambda: near(scipys("firwin", *args, **options), 1e-11), method=False
    )


def coefficients(d: Draw, name: str, dtype: np.dtype) -> list[np.ndarray]:
    """Of a filter that single precision can run."""
    if "sos" in name.lower():
        btype = d.choice(BAND_TYPES)
        cutoff = np.squeeze(cutoffs(d, 1 + btype.startswith("band"), 0.1))
        return [signal.butter(d.randint(1, 10), cutoff, btype, output="sos").astype(dtype)]
    b = d.rng.standard_normal(d.pick(d.randint(1, 12), d.size(200)))
    a = d.rng.standard_normal(d.pick(1, d.randint(2, 12), d.size(40)))
    a[0] = 1.5 * abs(a).sum()
    return [b.astype(dtype), a.astype(dtype)]


@cases("signal.freqz signal.freqzSos")
def freqz(d: Draw, name: str) -> Case:
    name = name.removeprefix("signal.")
    args = coefficients(d, name, d.pick(FLOAT32, FLOAT64))
    options = d.options(
        worN=d.pick(d.size(2000), d.rng.uniform(0, 3, d.size(300))), whole=True, fs=50
    )
    if name == "freqz":
        options |= d.options(includeNyquist=True)

    def answer() -> Any:
        return near(scipys(name, *(x.astype(FLOAT64) for x in args), **options), 1e-11)

    return Case(args, options, answer, method=False)


def near_run(name: str, args: list, options: dict, dtype: np.dtype, x: np.ndarray) -> Any:
    """A filter amplifies rounding errors, so SciPy's own error in `dtype` sets the bound."""
    if not is_inexact(x.dtype) or x.dtype in HALVES:
        rules.use("filters of narrow dtypes")

    def run(convert: Any) -> dict:
        call = transform([args, options], lambda v: convert(v) if isinstance(v, np.ndarray) else v)
        result = scipys(name, *call[0], **call[1])
        return result if isinstance(result, dict) else {"y": result}

    real = np.finfo(dtype).dtype
    rounded = run(lambda v: cast(v, dtype if v.dtype.kind == "c" else real))
    # SciPy cannot resample in long double.
    exact = run(wide if name != "resamplePoly" else lambda v: cast(v, promote(v.dtype, FLOAT64)))
    size = max(abs(each).max(initial=0) for each in [wide(x), *exact.values()])
    error = max(abs(rounded[key] - each).max(initial=0) for key, each in exact.items())
    bound = 16 * error + 128 * epsilon(dtype) * size
    results = {key: Near(cast(each, dtype), each, bound) for key, each in exact.items()}
    return results if "zi" in options else results["y"]


@cases("signal.sosfiltZi signal.lfilterZi")
def steady_state(d: Draw, name: str) -> Case:
    name, dtype = name.removeprefix("signal."), d.pick(FLOAT32, FLOAT64)
    args = coefficients(d, name, dtype)
    return Case(args, {}, lambda: near_run(name, args, {}, dtype, args[0]), method=False)


@cases("signal.sosfilt signal.lfilter", weight=2)
def one_way(d: Draw, name: str) -> Case:
    name = name.removeprefix("signal.")
    x = d.array(d.dtype(), d.shape(least=1, limit=2**15), TAME)
    args = [*coefficients(d, name, d.pick(FLOAT32, FLOAT64)), x]
    options = d.options(axis=d.axis(x.ndim))
    axis = options.get("axis", -1)
    if d.chance(0.5) and -x.ndim <= axis < x.ndim:
        shape = list(x.shape)
        shape[axis] = 2 if name == "sosfilt" else max(args[0].size, args[1].size) - 1
        stages = [len(args[0])] if name == "sosfilt" else []
        options["zi"] = d.array(d.pick(FLOAT32, FLOAT64), stages + shape, TAME)
    dtype = filter_dtype(*args, *([options["zi"]] if "zi" in options else []))

    def answer() -> Any:
        np.lib.array_utils.normalize_axis_index(axis, x.ndim)
        if x.size > 0:
            return near_run(name, args, options, dtype, x)
        rules.use("filtering nothing")
        y = np.zeros(x.shape, dtype)
        return {"y": y, "zf": near(cast(options["zi"], dtype), 0)} if "zi" in options else y

    return Case(args, options, answer, method=False)


def long_signal(d: Draw, least: int, dtype: np.dtype) -> tuple[np.ndarray, int]:
    shape = list(d.shape(d.randint(0, 2), limit=40, empty=False))
    axis = d.randint(0, len(shape))
    shape.insert(axis, least + d.size(3000))
    return d.array(dtype, shape, TAME), axis


@cases("signal.sosfiltfilt signal.filtfilt", weight=2)
def zero_phase(d: Draw, name: str) -> Case:
    name = name.removeprefix("signal.")
    given = coefficients(d, name, d.pick(FLOAT32, FLOAT64))
    usual = 3 * (2 * len(given[0]) + 1 if name == "sosfiltfilt" else max(x.size for x in given))
    x, axis = long_signal(d, usual, d.dtype())
    options = d.options(padtype=d.pick("even", "constant", None), padlen=d.randint(0, 40))
    args, options = [*given, x], options | {"axis": axis}
    dtype = filter_dtype(*args)
    return Case(args, options, lambda: near_run(name, args, options, dtype, x), method=False)


@cases("signal.resamplePoly", weight=2)
def resample_poly(d: Draw, _: str) -> Case:
    options = d.pick({}, {}, {"cval": 2.5}, {"padtype": d.choice(RESAMPLING_PADTYPES)})
    x, axis = long_signal(d, 1, d.dtype(REALS) if options else d.dtype())
    taps = d.rng.standard_normal(d.size(300)) / 8
    options |= d.options(window=d.pick("hamming", ("kaiser", 9), taps)) | {"axis": axis}
    up, down = d.pick(
        (d.randint(1, 9), d.randint(1, 9)), (d.randint(1, 9), d.size(500)), (147, 160)
    )
    args = [x, up, down]
    return Case(
        args,
        options,
        lambda: near_run("resamplePoly", args, options, filter_dtype(x), x),
        method=False,
    )
