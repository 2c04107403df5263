"""Fits the polynomials of the math kernels and writes native/kernels/math/coefficients.h.

Each is the shortest whose error, relative to the kernel's result, is a fraction of a rounding.
Needs NumPy, mpmath and clang-format: python scripts/accuracy/fit.py
"""

import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import mpmath as mp
import numpy as np
from mpmath import mpf, sqrt

mp.mp.dps = 90
NODES = 96
KERNELS = Path(__file__).parents[2] / "native/kernels"

Function = Callable[[mpf], mpf]


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    low: float
    high: float
    function: Function
    weight: Function
    """The relative error of the kernel's result for each unit of error in the polynomial."""


def from_ratio(t: mpf, pivot: int) -> mpf:
    """The x for which t = (x - pivot) / (x + pivot)."""
    return pivot * (1 + t) / (1 - t)


def erfc_part(t: mpf) -> mpf:
    x = from_ratio(t, 3)
    return (x + 0.5) * mp.erfc(x) * mp.exp(x * x) - 0.625


def gelu_part(t: mpf) -> mpf:
    x = from_ratio(t, 3)
    return x * mp.ncdf(-x) * mp.exp(x * x / 2)


def lgamma_part(u: mpf) -> mpf:
    x = 2 * mp.exp(u)
    return mp.loggamma(x) / ((x - 1) * (x - 2))


def stirling_part(z: mpf) -> mpf:
    x = 1 / sqrt(z)
    return x * (mp.loggamma(x) - (x - 0.5) * mp.log(x) + x - mp.log(2 * mp.pi) / 2)


def odd_part(function: Function) -> Function:
    """P such that function(x) = x + x³ P(x²)."""
    return lambda z: (function(sqrt(z)) / sqrt(z) - 1) / z


def fits(single: bool) -> list[Fit]:
    largest_exponent = 104 if single else 745
    return [
        Fit("Exp", "exp(r) = 1 + r + r² P(r)", -0.3467, 0.3467,
            lambda r: (mp.expm1(r) - r) / r**2, lambda r: r**2 / abs(mp.expm1(r))),
        Fit("Log", "2 atanh(s) = 2s + s³ P(s²)", 0, 0.02944,
            lambda z: 2 * odd_part(mp.atanh)(z), lambda z: 2 * z),
        Fit("PreciseLog", "2 atanh(s) = 2s + 2s³/3 + s⁵ P(s²)", 0, 0.02944,
            lambda z: 2 * (odd_part(mp.atanh)(z) - mpf(1) / 3) / z,
            lambda z: largest_exponent * z * z),
        Fit("Sin", "sin(r) = r + r³ P(r²)", 0, 0.64, odd_part(mp.sin), lambda z: z),
        Fit("Cos", "cos(r) = 1 + r² P(r²)", 0, 0.64,
            lambda z: (mp.cos(sqrt(z)) - 1) / z, lambda z: 1.4 * z),
        Fit("Arcsin", "asin(x) = x + x³ P(x²)", 0, 0.25, odd_part(mp.asin), lambda z: 2 * z),
        Fit("Arctan", "atan(x) = x + x³ P(x²)", 0, 1, odd_part(mp.atan), lambda z: z),
        Fit("Erf", "erf(x) = x + x P(x²)", 0, 0.25,
            lambda z: mp.erf(sqrt(z)) / sqrt(z) - 1, lambda z: 1),
        Fit("Erfc", "(x + 1/2) erfc(x) exp(x²) = 5/8 + P(t), with t = (x - 3) / (x + 3)",
            -0.7143, 0.55 if single else 0.803, erfc_part, lambda t: 1.7),
        Fit("GeluCentre", "Φ(x) = 1/2 + x P(x²)", 0, 0.5625,
            lambda z: (mp.ncdf(sqrt(z)) - 0.5) / sqrt(z), lambda z: 3.3 * sqrt(z)),
        Fit("GeluTail", "x Φ(-x) exp(x²/2) = P(t), with t = (x - 3) / (x + 3)",
            -0.6, 0.667 if single else 0.858, gelu_part, lambda t: 1 / gelu_part(t)),
        Fit("LgammaNearZero", "lgamma(x) = x P(x) - log(x)", 0, 0.5,
            lambda x: mp.loggamma(1 + x) / x, lambda x: 2 * x),
        Fit("Lgamma", "lgamma(x) = (x - 1)(x - 2) P(log(x / 2))",
            -1.3863, 0.6932, lgamma_part, lambda u: 2 / lgamma_part(u)),
        Fit("Stirling", "lgamma(x) = (x - 1/2) log(x) - x + log(2π)/2 + P(1/x²) / x", 0, 1 / 16,
            stirling_part, lambda z: sqrt(z)),
    ]  # fmt: skip


def solve(fit: Fit, dtype: type[np.floating]) -> list[np.floating]:
    """Weighted least squares at Chebyshev nodes, which comes close to the minimax polynomial."""
    middle, radius = (mpf(fit.low) + fit.high) / 2, (mpf(fit.high) - fit.low) / 2
    xs = [middle + radius * mp.cospi((i + mpf(0.5)) / NODES) for i in range(NODES)]
    points = [(x, fit.function(x), mpf(fit.weight(x))) for x in xs]
    moments = [mp.fsum(w * w * x**k for x, _, w in points) for k in range(80)]
    targets = [mp.fsum(w * w * y * x**k for x, y, w in points) for k in range(40)]

    def complete(fixed: list[mpf], count: int) -> list[mpf]:
        free = range(len(fixed), count)
        gram = mp.matrix([[moments[i + j] for j in free] for i in free])
        rest = [targets[i] - mp.fdot(fixed, moments[i : i + len(fixed)]) for i in free]
        return fixed + list(mp.lu_solve(gram, rest))

    def error(terms: list[mpf]) -> mpf:
        return max(w * abs(mp.polyval(terms[::-1], x) - y) for x, y, w in points)

    limit = 0.2 * float(np.finfo(dtype).eps)
    count = next(n for n in range(1, 40) if error(complete([], n)) < limit)
    # Later terms make up for the rounding of the first ones.
    terms = complete([], count)
    for index in range(min(count - 1, 4)):
        terms = complete([mpf(float(dtype(term))) for term in terms[: index + 1]], count)
    return [dtype(term) for term in terms]


def write_header(
    path: Path, script: str, struct: str, fits_for: Callable[[bool], list[Fit]], constants: str = ""
) -> None:
    lines = [
        f"// Written by scripts/accuracy/{script}. Each polynomial P lists its constant term first.",
        "\n#pragma once\n\n#include <array>\n\nnamespace stridewise {\n",
        f"{constants}template <class T>\nstruct {struct};",
    ]
    for name, dtype, suffix in [("float", np.float32, "F"), ("double", np.float64, "")]:
        lines.append(f"\ntemplate <>\nstruct {struct}<{name}> {{")
        for fit in fits_for(dtype is np.float32):
            terms = ", ".join(str(term) + suffix for term in solve(fit, dtype))
            lines.append(f"// {fit.meaning}\nstatic constexpr std::array k{fit.name}{{{terms}}};")
        lines.append("};")
    path.write_text("\n".join([*lines, "\n}  // namespace stridewise\n"]), encoding="utf-8")
    formatter = shutil.which("clang-format-19") or "clang-format"
    subprocess.run([formatter, "-i", path], check=True)


if __name__ == "__main__":
    write_header(KERNELS / "math/coefficients.h", "fit.py", "Polynomials", fits)
