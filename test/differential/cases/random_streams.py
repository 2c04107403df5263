"""Random draws. Each case mixes several methods on one stream, so a slip shows in all that follow."""

from collections.abc import Callable
from typing import Any

import numpy as np
from case import Case, Step, cases
from draw import Draw
from oracle.dtypes import BOOL, FLOAT32, FLOAT64, INTEGERS
from oracle.names import snake

Call = tuple[list, Callable[[np.random.Generator], Any]]

SHAPES = [1e-3, 0.3, 0.99, 1, 1.01, 2.5, 40, 1e6]
PARAMETERS = {
    "uniform": [[-2.5, 0, 1e-3], [1e-3, 1, 7.3, 1e300]],
    "normal": [[0, -3.5, 1e9], [0, 1, 0.01, 7.3]],
    "exponential": [[0, 1, 0.01, 7.3]],
    "gamma": [[0, *SHAPES], [0, 1, 0.3]],
    "beta": [[1e-110, *SHAPES], [1e-110, *SHAPES]],
    "binomial": [[0, 1, 7, 60, 61, 1000, 10**6, 10**9], [0, 1e-9, 0.01, 0.3, 0.5, 0.51, 0.97, 1]],
    "poisson": [[0, 1e-3, 0.7, 9.99, 10, 25.5, 1e4, 1e8]],
}
STANDARD = ["random", "standardNormal", "standardExponential"]
METHODS = [*PARAMETERS, *STANDARD, "integers", "permutation", "shuffle", "choice"]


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


def call(d: Draw, method: str, shape: tuple[int, ...]) -> Call:
    """The arguments, and the same call on NumPy's generator."""
    options = {}
    if method == "choice":
        return choice(d, shape)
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
        args = [
            np.asarray(d.rng.choice(among, d.narrowed(shape)))
            if d.chance(0.25)
            else d.choice(among)
            for among in PARAMETERS[method]
        ]
    sized = [*args, shape] if d.chance(0.9) else args
    return [*sized, *([options] if options else [])], lambda rng: np.asarray(
        getattr(rng, snake(method))(*sized, **options), options.get("dtype")
    )


def shuffled(rng: np.random.Generator, x: np.ndarray, options: dict) -> np.ndarray:
    x = x.copy()
    rng.shuffle(x, **options)
    return x


@cases(" ".join(["random.defaultRng", *(f"rng.{method}" for method in METHODS)]), weight=2)
def stream(d: Draw, name: str) -> Case:
    seed = d.pick(
        d.randrange(100),
        d.getrandbits(d.pick(32, 64, 200)),
        [d.getrandbits(40) for _ in range(d.randint(1, 6))],
    )
    main = name[4:] if name.startswith("rng.") else "random"
    methods = [*d.choices(METHODS, k=d.randint(0, 2)), main, "integers"]
    steps, results, calls = [("random.defaultRng", [seed])], [], []
    for method in methods:
        args, numpy = call(d, method, d.shape(limit=2**18 if method == main else 9))
        if method == "shuffle":
            steps.append(("copy", [args[0], {"order": d.pick("C", "F")}]))
            args[0] = Step(len(steps) - 1)
        steps.append((f".{method}", [Step(0), *args]))
        results.append(args[0] if method == "shuffle" else Step(len(steps) - 1))
        calls.append(numpy)

    def answer() -> list:
        rng = np.random.default_rng(seed)
        return [np.asarray(numpy(rng)) for numpy in calls]

    return Case([], answer=answer, steps=steps, result=results, eager=True)
