"""Fits the polynomials of the special functions and writes native/kernels/special/coefficients.h.

Needs NumPy, mpmath and clang-format: python scripts/accuracy/fit_special.py
"""

import sys

sys.dont_write_bytecode = True

import mpmath as mp
from fit import KERNELS, Fit, Function, from_ratio, write_header
from mpmath import mpf, sqrt
from numpy.polynomial import Polynomial

DIGAMMA_ROOT = mp.findroot(mp.digamma, 1.5)
BERNOULLI_COUNT = 20


def relative(name: str, meaning: str, low: float, high: float, function: Function) -> Fit:
    """For a polynomial that is a factor of the result."""
    return Fit(name, meaning, low, high, function, lambda x: 1 / abs(function(x)))


def bessel_fits(order: int) -> list[Fit]:
    def series(z: mpf) -> mpf:
        return mp.besseli(order, sqrt(z)) / (sqrt(z) / 2) ** order

    def far(u: mpf) -> mpf:
        return mp.besseli(order, 8 / u) * mp.exp(-8 / u) * sqrt(8 / u)

    name, leading = f"I{order}", "(x/2) " * order
    return [
        Fit(f"{name}Near", f"{name}(x) = {leading}(1 + x² P(x²))", 0, 64,
            lambda z: (series(z) - 1) / z, lambda z: z / series(z)),
        relative(f"{name}Far", f"{name}(x) = exp(x) P(8/x) / √x", 0, 1, far),
    ]  # fmt: skip


def normal_tail(t: mpf) -> mpf:
    x = from_ratio(t, 4)
    return (x + 1) * mp.ncdf(-x) * mp.exp(x * x / 2) - 0.5


def erfinv_centre(w: mpf) -> mpf:
    y = sqrt(-mp.expm1(-w))
    return mp.erfinv(y) / y - 1


def erfinv_tail(u: mpf) -> mpf:
    w = mp.exp(u)
    # 1 - y, without cancellation.
    rest = mp.exp(-w) / (1 + sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda x: mp.log(mp.erfc(x) / rest), sqrt(w)) / sqrt(w)


def gamma_part(r: mpf) -> mpf:
    return (1 / mp.gamma(1.5 + r) - 1) / (r * r - 0.25)


def digamma_near(u: mpf) -> mpf:
    x = mp.expm1(u)
    return mp.digamma(x) * x / (x - DIGAMMA_ROOT)


def digamma_far(z: mpf) -> mpf:
    x = 1 / sqrt(z)
    return (mp.log(x) - 1 / (2 * x) - mp.digamma(x)) / z


def digamma_fits() -> list[Fit]:
    return [
        relative("DigammaNear", "ψ(x) = (x - kDigammaRoot) P(log(1 + x)) / x",
                 0, 1.6095, digamma_near),
        Fit("DigammaFar", "ψ(x) = log(x) - 1/(2x) - P(1/x²) / x²", 0, 1 / 16,
            digamma_far, lambda z: z),
    ]  # fmt: skip


def zeta_far(t: mpf) -> mpf:
    s = from_ratio(t, 8)
    return (mp.zeta(s) - 1) * 2**s


def fits(single: bool) -> list[Fit]:
    return [
        *bessel_fits(0),
        *bessel_fits(1),
        Fit("Sinc", "sin(πr) / (πr) = 1 + r² P(r²)", 0, 0.25,
            lambda z: (mp.sincpi(sqrt(z)) - 1) / z, lambda z: 1.6 * z),
        Fit("NormalTail", "(x + 1) Φ(-x) exp(x²/2) = 1/2 + P(t), with t = (x - 4) / (x + 4)",
            -0.6843, 1, normal_tail, lambda t: 2.5),
        Fit("ErfinvCentre", "erfinv(y) = y + y P(w), with w = -log(1 - y²)", 0, 4,
            erfinv_centre, lambda w: 1 / (1 + erfinv_centre(w))),
        relative("ErfinvTail", "erfinv(y) = √w P(log(w) - 5/2), for w from 4 to 36",
                 -1.114, 1.084, lambda u: erfinv_tail(u + 2.5)),
        relative("ErfinvFar", "erfinv(y) = √w P(log(w) - 5), for w from 36",
                 -1.417, -0.36 if single else 1.613, lambda u: erfinv_tail(u + 5)),
        Fit("Gamma", "1 / Γ(1 + f) = 1 + f (f - 1) P(f - 1/2)", -0.5, 0.5,
            gamma_part, lambda r: 0.25),
        *([] if single else digamma_fits()),
        Fit("ZetaNear", "ζ(s) = (s + 1) / (2 (s - 1)) + s P(s)", -0.001, 4,
            lambda s: (mp.zeta(s) - (s + 1) / (2 * (s - 1))) / s, lambda s: abs(s / mp.zeta(s))),
        Fit("ZetaFar", "ζ(s) = 1 + P(t) / 2^s, with t = (s - 8) / (s + 8)", -1 / 3, 7 / 9,
            zeta_far, lambda t: 2 ** -from_ratio(t, 8)),
    ]  # fmt: skip


def student_series() -> list[Polynomial]:
    """The odd p and q for which z = v + ε p(v) + ε² q(v) + … is normal; student.cpp defines v.

    With ε = 1 / (48 (df - 1/2)²), the density of v is the normal one times exp(-ε v⁴ + 2 ε² v⁸ / 5).
    So p' - v p = c - v⁴ and q' - v q = d + 2 v⁸ / 5 + (p² + p'²) / 2, for some constants c and d.
    """

    def solve(right: Polynomial) -> Polynomial:
        terms = [0.0] * (right.degree() + 2)
        for k in range(right.degree(), 0, -2):
            terms[k - 1] = (k + 1) * terms[k + 1] - right.coef[k]
        return Polynomial(terms).trim()

    v = Polynomial([0, 1])
    first = solve(-(v**4))
    return [first, solve(0.4 * v**8 + (first**2 + first.deriv() ** 2) / 2)]


def constants() -> str:
    def split(x: mpf) -> str:
        return f"{{{float(x)}, {float(x - float(x))}}}"

    first, second = (", ".join(f"{x:#.4g}" for x in p.coef[1::2]) for p in student_series())
    numbers = (mp.bernoulli(2 * k) / mp.factorial(2 * k) for k in range(1, BERNOULLI_COUNT + 1))
    return f"""// The Bernoulli numbers B(2k) over (2k)!, from k = 1.
inline constexpr std::array kBernoulli{{{", ".join(str(float(x)) for x in numbers)}}};

// For Student's t, z / v = 1 + ε P(v²) + ε² Q(v²) + …, with ε = 1 / (48 (df - 1/2)²).
inline constexpr std::array kStudentFirst{{{first}}};
inline constexpr std::array kStudentSecond{{{second}}};

// Each of these is the nearest double, and then what that lacks.
inline constexpr std::array kDigammaRoot{split(DIGAMMA_ROOT)};
inline constexpr std::array kLogTwoPi{split(mp.log(2 * mp.pi))};

"""


if __name__ == "__main__":
    header = KERNELS / "special/coefficients.h"
    write_header(header, "fit_special.py", "SpecialPolynomials", fits, constants())
