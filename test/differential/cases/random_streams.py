"""Random draws. Each case mixes several methods on one stream, so a slip shows in all that follow."""

from collections.abc import Callable
from typing import Any

import numpy as np
import rules
from case import Case, Step, cases
from compare import Near, Property, require
from draw import Draw
from oracle.dtypes import BOOL, FLOAT32, FLOAT64, INTEGERS
from oracle.generators import saved_state
from oracle.names import snake

Call = tuple[list, Callable[[np.random.Generator], Any]]

SHAPES = [1e-3, 0.3, 0.99, 1, 1.01, 2.5, 40, 1e6]
FREEDOMS = [2, *SHAPES, np.nan]
NONCENTRALITIES = [0, 1e-3, 3, 25.5, 1e6, np.nan]
LOCATIONS = [0, -3.5, 1e9]
SCALES = [0, 1, 0.01, 7.3]
URN_SIZES = [0, 10, 20, 21, 100, 2000, 10**6, 10**9 - 1]
PARAMETERS = {
    "uniform": [[-2.5, 0, 1e-3], [1e-3, 1, 7.3, 1e300]],
    "normal": [LOCATIONS, SCALES],
    "exponential": [SCALES],
    "gamma": [[0, *SHAPES], [0, 1, 0.3]],
    "beta": [[1e-110, *SHAPES], [1e-110, *SHAPES]],
    "binomial": [[0, 1, 7, 60, 61, 1000, 10**6, 10**9], [0, 1e-9, 0.01, 0.3, 0.5, 0.51, 0.97, 1]],
    "poisson": [[0, 1e-3, 0.7, 9.99, 10, 25.5, 1e4, 1e8]],
    "standardGamma": [[0, *SHAPES]],
    "chisquare": [FREEDOMS],
    "noncentralChisquare": [FREEDOMS, NONCENTRALITIES],
    "f": [FREEDOMS, FREEDOMS],
    "noncentralF": [FREEDOMS, FREEDOMS, NONCENTRALITIES],
    "standardT": [FREEDOMS],
    "standardCauchy": [],
    "laplace": [LOCATIONS, SCALES],
    "logistic": [LOCATIONS, SCALES],
    "gumbel": [LOCATIONS, SCALES],
    "lognormal": [LOCATIONS, SCALES],
    "triangular": [[-3.5, 0], [0, 0.3, 1], [1, 7.3, 1e9]],
    "rayleigh": [SCALES],
    "weibull": [[0, *SHAPES]],
    "pareto": [SHAPES],
    "power": [SHAPES],
    "wald": [SHAPES, SHAPES],
    "vonmises": [[0, 3.14, -3.1415, 20], [0, 9e-9, 1e-8, 9e-6, 1e-5, 0.3, 4, 1e6, 1.1e6, np.nan]],
    "negativeBinomial": [SHAPES, [0.01, 0.3, 0.97, 1]],
    "geometric": [[1e-300, 1e-18, 0.01, 0.333, 1 / 3, 0.5, 0.97, 1]],
    "logseries": [[0, 0.01, 0.5, 0.97, 1 - 1e-12]],
    "zipf": [[1 + 1e-9, 1.01, 1.5, 2, 7.3, 1024.5, 1025]],
    "hypergeometric": [URN_SIZES, URN_SIZES, [0, 1, 9, 10, 11, 20, 21, 100, 10**6]],
}
STANDARD = ["random", "standardNormal", "standardExponential"]
VECTORS = ["dirichlet", "multinomial", "multivariateHypergeometric"]
SAMPLINGS = ["permutation", "permuted", "shuffle", "choice"]
METHODS = [*PARAMETERS, *STANDARD, *VECTORS, *SAMPLINGS, "multivariateNormal", "integers", "bytes"]
MEMBERS = [*METHODS, "spawn", "state"]

rules.declare("random", {"signs of a factor": "LAPACK is free to choose the sign"})


def integer_bounds(d: Draw, dtype: np.dtype, shape: tuple[int, ...]) -> list:
    least, most = (0, 1) if dtype == BOOL else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))
    low = d.pick(least, 0, d.randint(least, most - 1))
    high = min(
        most,
        low
        + d.pick(1, 2, 10, 255, 256, 2**16, 2**32 - 1, 2**32, d.randint(1, most - least), 2**64),
    )
    if dtype != BOOL and d.chance(0.25):
        return [low, d.rng.integers(low + 1, high, d.narrowed(shape), dtype, endpoint=True)[...]]
    return [low, high + (high == most and d.chance(0.3))]


def choice(d: Draw, shape: tuple[int, ...]) -> Call:
    a = d.pick(d.size(30000), d.array(shape=d.shape(least=1, limit=300, empty=False)))
    options = d.options(
        shuffle=False,
        replace=False,
        **({} if isinstance(a, int) else {"axis": d.randrange(a.ndim)}),
    )
    count = a if isinstance(a, int) else a.shape[options.get("axis", 0)]
    if "replace" in options or not isinstance(a, int):
        shape = (d.randint(0, min(count, d.pick(5, 300, 3000))),)
    if d.chance(0.35):
        weights = d.rng.random(count) ** 3 + 1e-3
        options["p"] = weights / weights.sum()
    return [a, shape, options], lambda rng: rng.choice(a, shape, **options)


def vectors(d: Draw, method: str, shape: tuple[int, ...]) -> Call:
    length, options = d.pick(1, 2, 3, 7, 40), {}
    shape = shape if np.prod(shape) < 2**12 else ()
    if method == "dirichlet":
        args = [d.rng.choice(d.pick([0, 1e-110, 1e-3, 0.099], [0, 0.1, *SHAPES]), length)]
    elif method == "multinomial":
        weights = d.rng.choice([0, 1e-9, 0.3, 1, 5], (*d.pick((), d.narrowed(shape)), length))
        trials = d.rng.choice(PARAMETERS["binomial"][0], d.pick((), d.narrowed(shape)))
        args = [np.asarray(trials), weights / np.maximum(weights.sum(-1, keepdims=True), 1)]
    else:
        options = d.options(method="count")
        colors = d.rng.choice([0, 1, 5, 30, 200 if options else 10**7], length)
        total = int(colors.sum())
        args = [colors, d.pick(0, total, total // 2, d.randint(0, total), d.randint(0, 20))]
    sized = [*args, shape]
    return [*sized, *([options] if options else [])], lambda rng: getattr(rng, snake(method))(
        *sized, **options
    )


def multivariate_normal(d: Draw, shape: tuple[int, ...]) -> Call:
    length = d.pick(1, 2, 3, 7)
    method = d.pick("svd", "eigh", "cholesky")
    # Distinct eigenvalues leave only the signs of the eigenvectors open.
    axes = np.linalg.qr(d.rng.standard_normal((length, length)))[0]
    cov = axes * np.arange(1.0, length + 1) @ axes.T
    mean = d.rng.standard_normal(length)

    def numpy(rng: np.random.Generator) -> Near | Property:
        x = rng.multivariate_normal(mean, cov, shape, method=method)

        def check(got: np.ndarray) -> None:
            ours, theirs = (((y - mean) @ axes).reshape(-1, length) for y in (got, x))
            signs = np.sign((ours * theirs).sum(0))
            require(abs(ours - signs * theirs) < 1e-11, "not NumPy's draws along each eigenvector")
            if (signs < 0).any():
                rules.use("signs of a factor")

        return Near(x, x, 1e-12) if method == "cholesky" else Property(x, check)

    return [mean, cov, shape, {"method": method}], numpy


def call(d: Draw, method: str, shape: tuple[int, ...]) -> Call:
    """The arguments, and the same call on NumPy's generator."""
    options = {}
    if method == "choice":
        return choice(d, shape)
    if method in VECTORS:
        return vectors(d, method, shape)
    if method == "multivariateNormal":
        return multivariate_normal(d, shape)
    if method == "bytes":
        length = d.size(300)
        return [length], lambda rng: np.frombuffer(rng.bytes(length), np.uint8)
    if method == "permuted":
        x = d.array(shape=d.shape(least=1, limit=2**14))
        options = d.options(axis=d.randrange(-x.ndim, x.ndim))
        return [x, options], lambda rng: rng.permuted(np.ascontiguousarray(x), **options)
    if method in ("permutation", "shuffle"):
        x = np.array(d.array(shape=d.shape(least=1, limit=2**14)))
        options = d.options(axis=d.randrange(-x.ndim, x.ndim))
        if method == "permutation" and d.chance(0.3):
            return [x.size], lambda rng: rng.permutation(x.size)
        return (
            [x, options],
            lambda rng: (
                shuffled(rng, x, options) if method == "shuffle" else rng.permutation(x, **options)
            ),
        )
    if method in STANDARD:
        args, options = [], d.options(dtype=d.pick(FLOAT32, FLOAT64))
        options |= d.options(method="inv") if method == "standardExponential" else {}
    elif method == "integers":
        options = d.options(dtype=d.pick(BOOL, *INTEGERS), endpoint=True)
        args = integer_bounds(d, options.get("dtype", np.dtype("int64")), shape)
    else:
        options = d.options(dtype=FLOAT32) if method == "standardGamma" else {}
        args = [
            np.asarray(d.rng.choice(among, d.narrowed(shape)))
            if d.chance(0.25)
            else d.choice(among)
            for among in PARAMETERS[method]
        ]
        if method == "hypergeometric" and (0 in shape or d.chance(0.95)):
            args[2] = np.asarray(np.minimum(args[2], np.add(args[0], args[1])))
    sized = [*args, shape] if d.chance(0.9) else args
    return [*sized, *([options] if options else [])], lambda rng: np.asarray(
        getattr(rng, snake(method))(*sized, **options), options.get("dtype")
    )


def shuffled(rng: np.random.Generator, x: np.ndarray, options: dict) -> np.ndarray:
    x = x.copy()
    rng.shuffle(x, **options)
    return x


@cases(" ".join(["random.defaultRng", *(f"rng.{name}" for name in MEMBERS)]), weight=2)
def stream(d: Draw, name: str) -> Case:
    seed = d.pick(
        d.randrange(100),
        d.getrandbits(d.pick(32, 64, 200)),
        [d.getrandbits(40) for _ in range(d.randint(1, 6))],
    )
    main = name[4:] if name[4:] in METHODS else "random"
    methods = [*d.choices(METHODS, k=d.randint(0, 2)), main, "integers"]
    steps, results, calls = [("random.defaultRng", [seed])], [], []
    rng, spawns = Step(0), [d.randint(1, 3) for _ in range(d.pick(0, 0, 1, 3))]
    if name == "rng.spawn":
        spawns.append(2)
    # Two calls, since the second must number its children on from the first.
    for count in spawns:
        steps += [(".spawn", [rng, count]), (".spawn", [rng, count])]
        steps.append((".at", [Step(len(steps) - 1), -1]))
        rng = Step(len(steps) - 1)
    for method in methods:
        args, numpy = call(d, method, d.shape(limit=2**18 if method == main else 9))
        if method == "shuffle":
            steps.append(("copy", [args[0], {"order": d.pick("C", "F")}]))
            args[0] = Step(len(steps) - 1)
        steps.append((f".{method}", [rng, *args]))
        results.append(args[0] if method == "shuffle" else Step(len(steps) - 1))
        calls.append(numpy)

    steps.append((".state", [rng]))
    results.append(Step(len(steps) - 1))

    def answer() -> list:
        rng = np.random.default_rng(seed)
        for count in spawns:
            rng = rng.spawn(2 * count)[-1]
        answers = [numpy(rng) for numpy in calls]
        answers = [x if isinstance(x, Near | Property) else np.asarray(x) for x in answers]
        return [*answers, saved_state(rng)]

    return Case([], answer=answer, steps=steps, result=results, eager=True)
