"""The true values of the special functions, from mpmath, and where to sample them."""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
import numpy as np
from mpmath import mpf
from oracle.domains import Domain, spread
from scipy import special

DIGITS = 40
SPECIAL_BOUND = 8
"""In ULP, for a function of one argument, as docs/accuracy.md promises."""
USUAL_BOUND, EXTREME_BOUND = 1e-13, 1e-12
"""Relative, for a function of several: where the result is from 1e-10 to 1e10, and beyond."""


@dataclass(frozen=True)
class Special:
    op: str
    true: Callable[..., mpf]
    domain: Domain
    floor: Callable[..., np.ndarray | float] = lambda *_: 0
    """From the arguments, a size that a smaller result's error is counted against."""

    def draw(self, seed: int, count: int, dtype: np.dtype) -> list[np.ndarray]:
        inputs = self.domain(np.random.RandomState(seed), count, dtype)
        # The fixtures hold the limits at the infinities, and the signs of the zeros.
        usable = np.all([np.isfinite(x) & (x != 0) for x in inputs], axis=0)
        return [x[usable] for x in inputs]

    def true_values(self, inputs: list[np.ndarray]) -> np.ndarray:
        with mp.workdps(DIGITS):
            rows = zip(*(x.tolist() for x in inputs))
            return np.array([to_long_double(self.true(*map(mpf, row))) for row in rows])


def to_long_double(x: mpf) -> np.longdouble:
    if not mp.isfinite(x):
        return np.longdouble(float(x))
    fraction, exponent = mp.frexp(x)
    high = float(fraction)
    return np.ldexp(np.longdouble(high) + float(fraction - high), max(min(exponent, 2000), -2000))


def is_pole(x: mpf) -> bool:
    return x <= 0 and mp.isint(x)


def digits_for(*xs: mpf) -> int:
    """Enough that sums of these, and of 1, lose nothing."""
    return DIGITS + 2 * int(max(abs(mp.log10(abs(x))) for x in xs if x))


def bessel(order: int, *, scaled: bool) -> Callable[[mpf], mpf]:
    def true(x: mpf) -> mpf:
        size = abs(x)
        if size > 1e30:
            value = 1 / mp.sqrt(2 * mp.pi * size) if scaled else mp.inf
        else:
            value = mp.besseli(order, size) * mp.exp(-size * scaled)
        return value * mp.sign(x) ** order

    return true


def ndtr(x: mpf) -> mpf:
    return mp.ncdf(max(min(x, 1e5), -1e5))


def log_ndtr(x: mpf) -> mpf:
    if x < -1e5:
        return -x * x / 2 - mp.log(-x * mp.sqrt(2 * mp.pi)) - 1 / (x * x)
    return mp.log(ndtr(x)) if x < 0 else mp.log1p(-ndtr(-x))


def erfcinv(c: mpf) -> mpf:
    if not 0 < c < 2:
        return {0: mp.inf, 2: -mp.inf}.get(c, mp.nan)
    if c > 1:
        return -erfcinv(2 - c)
    x = mpf(special.erfcinv(max(float(c), 1e-300)))
    for _ in range(2 if c > 1e-300 else 7):
        tail = mp.erfc(x)
        x += mp.log(tail / c) * tail * mp.exp(x * x) * mp.sqrt(mp.pi) / 2
    return x


def erfinv(y: mpf) -> mpf:
    return y * mp.sqrt(mp.pi) / 2 if abs(y) < 1e-15 else erfcinv(1 - y)


def riemann_zeta(s: mpf) -> mpf:
    if s == 1:
        return mp.inf
    if s < -400:
        return mpf(0) if mp.isint(s / 2) else mp.sinpi(s / 2) * mp.inf
    return mp.zeta(min(s, 200)) if abs(s) > 1e-25 else mpf(-0.5)


def hurwitz_zeta(s: mpf, q: mpf) -> mpf:
    """mpmath's own keeps only an absolute error. This sums 60 terms and estimates the rest."""
    count = 60 + int(max(-q, 0))
    total, q = mp.fsum((q + k) ** -s for k in range(count)), q + count
    rest, factor = q / (s - 1) + 0.5, s / q
    for k in range(2, 42, 2):
        rest += mp.bernoulli(k) / mp.factorial(k) * factor
        factor *= (s + k - 1) * (s + k) / (q * q)
    return total + q**-s * rest


def polygamma(n: mpf, x: mpf) -> mpf:
    return (-1) ** (n + 1) * mp.factorial(n) * hurwitz_zeta(n + 1, x)


def beta(a: mpf, b: mpf) -> mpf:
    with mp.workdps(digits_for(a, b)):
        return mp.gamma(a) * mp.gamma(b) * mp.rgamma(a + b)


def beta_tails(a: mpf, b: mpf, x: mpf, y: mpf) -> tuple[mpf, mpf]:
    """The areas below and above `x`, by the classical continued fraction."""
    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]
    older, newer, fraction = mpf(0), mpf(1), mpf(1)
    for n in range(1, 10**6):
        m = n // 2
        top = -(a + m) * (a + b + m) if n % 2 else m * (b - m)
        term = top * x / ((a + n - 1) * (a + n))
        older, newer = 1 / (1 + term * older), 1 + term / newer
        fraction *= older * newer
        # An even step can be tiny long before the odd ones are.
        if n % 2 and abs(older * newer - 1) < 1e-26 * min(a, 1):
            break
    lower = x**a * y**b / (a * beta(a, b) * fraction)
    return lower, 1 - lower


def betainc(a: mpf, b: mpf, x: mpf) -> mpf:
    with mp.workdps(digits_for(a, b)):
        return beta_tails(a, b, x, 1 - x)[0]


def student_tails(df: mpf, t: mpf) -> tuple[mpf, mpf]:
    """The chances that |T| is above and below |t|."""
    return beta_tails(df / 2, mpf(0.5), df / (df + t * t), t * t / (df + t * t))


def stdtr(df: mpf, t: mpf) -> mpf:
    with mp.workdps(digits_for(df)):
        tail = student_tails(df, t)[0] / 2
        return tail if t < 0 else 1 - tail


def stdtrit(df: mpf, p: mpf) -> mpf:
    """Newton's method on the logarithms of `t` and the tail, which converges from any start."""
    if p == 0.5:
        return mpf(0)
    with mp.workdps(digits_for(df)):
        target, guess = 2 * min(p, 1 - p), abs(special.stdtrit(float(df), float(p)))
        t = mpf(guess if 0 < guess < np.inf else 1)
        for _ in range(1000):
            tail = student_tails(df, t)[0]
            height = 2 * t * (1 + t * t / df) ** (-(df + 1) / 2) / (mp.sqrt(df) * beta(df / 2, 0.5))
            step = mp.log(tail / target) * tail / height
            t *= mp.exp(min(step, 1000))
            if abs(step) < 1e-12 or t > mpf(2) ** 1100:
                break
        return t * mp.sign(p - 0.5)


def decades(random: np.random.RandomState, count: int, *spans: tuple[float, float]) -> np.ndarray:
    """Equal shares of each span of powers of ten."""
    low, high = np.array(spans)[random.randint(len(spans), size=count)].T
    return 10 ** random.uniform(low, high)


def either(random: np.random.RandomState, *choices: np.ndarray) -> np.ndarray:
    return np.choose(random.randint(len(choices), size=len(choices[0])), choices)


def draw_hurwitz(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    fractional = 1 + decades(random, count, (-1, 1), (-12, 2.5))
    s = either(random, fractional, random.randint(2, 12, count))
    return [s, decades(random, count, (-1, 2), (-3, 6), (-30, 300))]


def draw_polygamma(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    n = np.floor(decades(random, count, (0, 1), (0, 2.6)))
    positive = decades(random, count, (-1, 2.5), (-30, 300))
    return [n, np.where(random.rand(count) < 0.8, positive, random.uniform(-30, 0, count))]


def draw_beta(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    def draw() -> np.ndarray:
        positive = decades(random, count, (-1, 1.5), (-1, 1.5), (-6, 6), (-300, 300))
        return np.where(random.rand(count) < 0.85, positive, random.uniform(-30, 0, count))

    return [draw(), draw()]


def draw_betainc(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    a, b = (decades(random, count, (-1, 1.5), (0, 3), (-12, 0), (2, 9)) for _ in range(2))
    a, b = np.where(random.rand(count) < 0.15, random.randint(1, 30, (2, count)), [a, b])
    deviation = np.sqrt(a * b / (a + b + 1)) / (a + b)
    near = a / (a + b) + deviation * random.randn(count) * random.choice([1e-4, 1, 3, 10], count)
    small = decades(random, count, (-3, 0), (-15, 0))
    anywhere = either(random, random.rand(count), small, 1 - small, small**20)
    return [a, b, np.where((near > 0) & (near < 1) & (random.rand(count) < 0.7), near, anywhere)]


def draw_freedom(random: np.random.RandomState, count: int) -> np.ndarray:
    spread_out = decades(random, count, (-2, 1), (0, 4), (3, 30))
    return either(random, spread_out, spread_out, random.randint(1, 40, count))


def draw_stdtr(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    size = decades(random, count, (-1, 1), (0, 0.7), (-20, 2), (0, 300))
    return [draw_freedom(random, count), size * random.choice([-1, -1, 1], count)]


def draw_stdtrit(random: np.random.RandomState, count: int, _: np.dtype) -> list[np.ndarray]:
    small = decades(random, count, (-4, 0), (-15, 0)) / 2
    p = either(random, random.rand(count), small, 1 - small, 0.5 - small, small**20)
    return [draw_freedom(random, count), p]


BESSEL = spread((-8, 8), (6, 30), (0, 100), (0, 720))
NORMAL = spread((-1, 1), (-6, 6), (-15, 15), (-40, 40))

OF_ONE = {
    "sinc": Special("sinc", mp.sincpi, spread((-1, 1), (-100, 100), near=(1, 2))),
    "i0": Special("i0", bessel(0, scaled=False), BESSEL),
    "i0e": Special("special.i0e", bessel(0, scaled=True), BESSEL),
    "i1": Special("special.i1", bessel(1, scaled=False), BESSEL),
    "i1e": Special("special.i1e", bessel(1, scaled=True), BESSEL),
    "ndtr": Special("special.ndtr", ndtr, NORMAL),
    "logNdtr": Special("special.logNdtr", log_ndtr, NORMAL),
    "ndtri": Special(
        "special.ndtri",
        lambda p: -mp.sqrt(2) * erfcinv(2 * p),
        spread((0, 1), (0, 0.01), near=(0.5, 1)),
    ),
    "erfinv": Special("special.erfinv", erfinv, spread((-1, 1), (0.98, 1), near=(-1, 1))),
    "erfcinv": Special("special.erfcinv", erfcinv, spread((0, 2), (0, 0.02), near=(1, 2))),
    "gamma": Special(
        "special.gamma",
        lambda x: mp.nan if is_pole(x) else mp.gamma(min(x, 400)),
        spread((-5, 5), (-42, 36), (-185, 172), near=(-3, -1, 1, 2, 4)),
    ),
    "digamma": Special(
        "special.digamma",
        lambda x: mp.nan if is_pole(x) else mp.digamma(x),
        spread((0, 5), (0, 100), (-30, 0), near=(-2, -1, 1.4616321449683623)),
        floor=lambda x: np.where((x < 0) & (x.dtype == np.float64), 1 + np.log1p(np.abs(x)), 0),
    ),
    "zeta": Special(
        "special.zeta", riemann_zeta, spread((-5, 5), (0, 60), (-70, 0), (-270, 0), near=(-2, 1, 4))
    ),
}

OF_SEVERAL = {
    "zeta with q": Special("special.zeta", hurwitz_zeta, draw_hurwitz),
    "polygamma": Special(
        "special.polygamma",
        polygamma,
        draw_polygamma,
        floor=lambda n, x: np.where(x < 0, special.factorial(n) * 2 ** (n + 1), 0),
    ),
    "beta": Special("special.beta", beta, draw_beta),
    "betaln": Special(
        "special.betaln", lambda a, b: mp.log(abs(beta(a, b))), draw_beta, floor=lambda *_: 1
    ),
    "betainc": Special("special.betainc", betainc, draw_betainc),
    "stdtr": Special("special.stdtr", stdtr, draw_stdtr),
    "stdtrit": Special("special.stdtrit", stdtrit, draw_stdtrit),
}
