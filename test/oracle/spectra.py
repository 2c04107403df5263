"""SciPy's answers for windows, spectra and peaks, in double precision and with stridewise's names."""

import re
import warnings
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import signal

from oracle.dtypes import is_inexact, working
from oracle.names import snake

PLAIN_WINDOWS = """bartlett blackman blackmanharris bohman boxcar cosine flattop hamming hann lanczos
nuttall parzen triang tukey""".split()


def double(x: np.ndarray) -> np.ndarray:
    return x.astype(working(x.dtype)).astype(np.complex128 if x.dtype.kind == "c" else np.float64)


def precision(dtype: np.dtype) -> np.dtype:
    """The real dtype that a signal is transformed in."""
    return np.finfo(working(dtype)).dtype if is_inexact(dtype) else np.dtype("float64")


def in_precision(exact: np.ndarray, x: np.ndarray) -> np.ndarray:
    real = precision(x.dtype)
    return exact.astype(np.result_type(real, np.complex64) if exact.dtype.kind == "c" else real)


def ask_scipy(name: str, x: np.ndarray, **options: Any) -> Any:
    """SciPy warns where it shortens a segment, and where a signal cannot be restored."""
    spelt = {snake(key): value for key, value in options.items()}
    if isinstance(spelt.get("window"), np.ndarray):
        spelt["window"] = double(spelt["window"])
    with warnings.catch_warnings(action="ignore"):
        return getattr(signal, name)(double(x), **spelt)


def power_spectrum(name: str, x: np.ndarray, **options: Any) -> dict[str, np.ndarray]:
    frequencies, power = ask_scipy(name, x, **options)
    return {"frequencies": frequencies, "power": power}


def stft(x: np.ndarray, **options: Any) -> dict[str, np.ndarray]:
    """SciPy takes a segment's length from the window only if it is told to."""
    answer = ask_scipy("stft", x, **{"nperseg": None} | options)
    return dict(zip(("frequencies", "times", "values"), answer))


def istft(spectra: np.ndarray, **options: Any) -> dict[str, np.ndarray]:
    """SciPy counts the times along the result's first axis, whichever axis has them."""
    values = ask_scipy("istft", spectra, **options)[1]
    time = options.get("timeAxis", -1) % spectra.ndim
    axis = time - (options.get("freqAxis", -2) % spectra.ndim < time)
    return {"times": np.arange(values.shape[axis]) / options.get("fs", 1), "values": values}


def peaks_of_list(x: np.ndarray, **options: Any) -> dict[str, np.ndarray]:
    """SciPy ranks the peaks with a sort that leaves ties to chance, so it is given a stable one."""
    with patch.object(np, "argsort", partial(np.argsort, kind="stable")):
        peaks, measures = ask_scipy("find_peaks", x, **options)
    camel = {re.sub(r"_(.)", lambda m: m[1].upper(), key): item for key, item in measures.items()}
    return {"peaks": peaks} | camel


def find_peaks(x: np.ndarray, axis: int | None = None, **options: Any) -> dict[str, Any]:
    """With an axis, the peaks of each signal in turn."""
    if axis is None:
        return peaks_of_list(x, **options)
    signals = np.moveaxis(x, axis, -1)
    places = list(np.ndindex(signals.shape[:-1]))
    each = [peaks_of_list(signals[place], **options) for place in places]
    joined = {key: np.concatenate([found[key] for found in each]) for key in each[0]}
    counts = [found["peaks"].size for found in each]
    coordinates = [np.repeat(column, counts) for column in zip(*places)]
    coordinates.insert(axis % x.ndim, joined["peaks"])
    return joined | {"coordinates": coordinates}
