"""The derivatives of linear algebra, signals, statistics and distances, against PyTorch."""

from typing import Any

import numpy as np
from case import Case, Program, Step, cases
from draw import Draw
from oracle.dtypes import COMPLEXES, FLOAT32, FLOAT64
from pullbacks import TIED, A, B, C, pullback_case, tensor

REAL = [FLOAT32, FLOAT64]
BOTH = [*REAL, *COMPLEXES]
LOOSE = 2**13
"""A decomposition's errors grow with the condition, and as the gaps between its values shrink."""


def noise(d: Draw, dtype: np.dtype, *shape: int) -> np.ndarray:
    x = d.rng.standard_normal(shape)
    return np.asarray(
        x + 1j * d.rng.standard_normal(shape) if dtype in COMPLEXES else x, dtype
    )


def adjoint(x: Any) -> Any:
    return x.conj().swapaxes(-1, -2)


def matrices(
    d: Draw, dtype: np.dtype, rows: int, columns: int, hermitian: bool = False
) -> Any:
    """A stack whose singular values are evenly spread from 1 to 3."""
    batch, side = d.shape(d.randint(0, 2), limit=4, empty=False), min(rows, columns)
    u, v = (
        np.linalg.qr(noise(d, dtype, *batch, size, side))[0] for size in (rows, columns)
    )
    return ((u * np.linspace(1, 3, side)) @ adjoint(u if hermitian else v)).astype(
        dtype
    )


def field(name: str) -> tuple[str, list]:
    return (f".{name}", [Step(0)])


@cases("grad:square", weight=3)
def square(d: Draw, _: str) -> Case:
    import torch

    dtype, side = d.dtype(BOTH), d.randint(1, 6)
    a = matrices(d, dtype, side, side)
    name = d.pick("solve", "inv", "det", "slogdet", "matrixPower", "cond")
    if name == "solve":
        inputs = [a, noise(d, dtype, side, side + 1)]
        return pullback_case(
            d, ("linalg.solve", [A, B]), torch.linalg.solve, inputs, slack=512
        )
    if name == "slogdet":
        part = d.pick("sign", "logabsdet") if dtype in COMPLEXES else "logabsdet"
        ours = Program([("linalg.slogdet", [A]), field(part)])
        return pullback_case(
            d, ours, lambda t: getattr(t.slogdet(), part), [a], slack=512
        )
    more = [d.pick(-2, -1, 2, 3)] if name == "matrixPower" else []
    theirs = getattr(torch.linalg, "matrix_power" if more else name)
    ours = (f"linalg.{name}", [A, *more])
    return pullback_case(d, ours, lambda t: theirs(t, *more), [a], slack=LOOSE)


@cases("grad:hermitian", weight=2)
def hermitian(d: Draw, _: str) -> Case:
    import torch

    side, upper = d.randint(1, 6), d.chance(0.5)
    a = matrices(d, d.dtype(BOTH), side, side, hermitian=True)
    triangle = {"UPLO": "U" if upper else "L"}

    def mirrored(t: Any) -> Any:
        """PyTorch's gradient is for a matrix that stays Hermitian, and ours is for one triangle."""
        part = t.triu(1) if upper else t.tril(-1)
        return part + adjoint(part) + t.diagonal(0, -2, -1).real.diag_embed()

    steps, theirs = d.pick(
        (
            [("linalg.cholesky", [A, {"upper": upper}])],
            lambda t: torch.linalg.cholesky(t, upper=upper),
        ),
        ([("linalg.eigvalsh", [A, triangle])], torch.linalg.eigvalsh),
        (
            [("linalg.eigh", [A, triangle]), field("eigenvectors"), ("abs", [Step(1)])],
            lambda t: torch.linalg.eigh(t)[1].abs(),
        ),
    )
    return pullback_case(
        d, Program(steps), lambda t: theirs(mirrored(t)), [a], slack=LOOSE
    )


@cases("grad:eig")
def eig(d: Draw, _: str) -> Case:
    """The values come in no set order, so the result sums over them."""
    import torch

    dtype, side = d.dtype(BOTH), d.randint(1, 5)
    a = (np.diag(np.arange(1, side + 1)) + noise(d, dtype, side, side) / 10).astype(
        dtype
    )
    steps = [
        ("linalg.eig", [A]),
        field("eigenvalues"),
        field("eigenvectors"),
        ("abs", [Step(2)]),
    ]
    steps += [("square", [Step(3)]), ("matmul", [Step(4), Step(1)])]

    def theirs(t: Any) -> Any:
        values, vectors = torch.linalg.eig(t)
        return (vectors.abs().square() * values).sum(-1)

    return pullback_case(d, Program(steps), theirs, [a], slack=LOOSE)


@cases("grad:rectangular", weight=4)
def rectangular(d: Draw, _: str) -> Case:
    from torch import linalg

    dtype, rows, columns = d.dtype(BOTH), d.randint(1, 6), d.randint(1, 6)
    a = matrices(d, dtype, rows, columns)
    if d.chance(0.15):
        ours = Program([("linalg.lstsq", [A, B]), field("x")])
        inputs = [a, noise(d, dtype, *a.shape[:-1], 7)]
        return pullback_case(
            d, ours, lambda *t: linalg.lstsq(*t, driver="gelsd")[0], inputs, slack=LOOSE
        )
    thin, order = (
        ("linalg.svd", [A, {"fullMatrices": False}]),
        d.pick("fro", "nuc", 2, -2, 1),
    )
    power = d.pick(2, 3, 1.5, 1)
    steps, theirs = d.pick(
        (
            [("linalg.qr", [A]), field("Q"), ("abs", [Step(1)])],
            lambda t: linalg.qr(t)[0].abs(),
        ),
        (
            [("linalg.qr", [A, {"mode": "r"}]), ("abs", [Step(0)])],
            lambda t: linalg.qr(t)[1].abs(),
        ),
        (
            [thin, field("U"), ("abs", [Step(1)])],
            lambda t: linalg.svd(t, False)[0].abs(),
        ),
        (
            [thin, field("Vh"), ("abs", [Step(1)])],
            lambda t: linalg.svd(t, False)[2].abs(),
        ),
        ([("linalg.svdvals", [A])], linalg.svdvals),
        ([("linalg.pinv", [A])], linalg.pinv),
        (
            [("linalg.matrixNorm", [A, {"ord": order}])],
            lambda t: linalg.matrix_norm(t, order),
        ),
        (
            [("linalg.vectorNorm", [A, {"ord": power, "axis": -1}])],
            lambda t: linalg.vector_norm(t, power, -1),
        ),
    )
    return pullback_case(d, Program(steps), theirs, [a], slack=LOOSE)


@cases("grad:cross")
def cross(d: Draw, _: str) -> Case:
    import torch

    dtype, count = d.dtype(BOTH), d.randint(1, 5)
    inputs = [noise(d, dtype, count, 3), noise(d, dtype, d.pick(1, count), 3)]
    return pullback_case(d, ("linalg.cross", [A, B]), torch.linalg.cross, inputs)


@cases("grad:fft", weight=3)
def fft(d: Draw, _: str) -> Case:
    import torch

    name = d.choice(
        [
            "fft",
            "ifft",
            "rfft",
            "irfft",
            "hfft",
            "ihfft",
            "fft2",
            "ifft2",
            "rfft2",
            "irfft2",
        ]
    )
    dtype = d.dtype(REAL if name.startswith(("rfft", "ihfft")) else BOTH)
    x, norm = (
        noise(d, dtype, d.randint(2, 9), d.randint(2, 20)),
        d.pick("backward", "ortho", "forward"),
    )
    if name.endswith("2"):
        lengths, axes, keys = (
            [d.randint(1, 12), d.randint(1, 12)],
            d.pick([0, 1], [1, 0]),
            ("s", "axes"),
        )
    else:
        lengths, axes, keys = d.randint(1, 24), d.pick(0, 1), ("n", "axis")
    ours = (f"fft.{name}", [A, {keys[0]: lengths, keys[1]: axes, "norm": norm}])
    return pullback_case(
        d, ours, lambda t: getattr(torch.fft, name)(t, lengths, axes, norm), [x]
    )


@cases("grad:convolve")
def convolve(d: Draw, _: str) -> Case:
    import torch

    dtype, mode = d.dtype(BOTH), d.pick("full", "same", "valid")
    inputs = [noise(d, dtype, d.randint(1, d.pick(8, 600))) for _ in range(2)]
    shorter, longer = sorted(x.size for x in inputs)
    start = {"full": 0, "same": (shorter - 1) // 2, "valid": shorter - 1}[mode]
    length = {
        "full": longer + shorter - 1,
        "same": longer,
        "valid": longer - shorter + 1,
    }[mode]

    def theirs(a: Any, v: Any) -> Any:
        full = torch.conv1d(a[None], v.flip(0)[None, None], padding=len(v) - 1)[0]
        return full[start : start + length]

    return pullback_case(
        d, ("convolve", [A, B, {"mode": mode}]), theirs, inputs, slack=256
    )


@cases("grad:sorting", weight=2)
def sorting(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REAL), d.shape(least=1, limit=512, empty=False), TIED)
    axis, down = d.randrange(x.ndim), d.chance(0.5)
    k = d.randint(1, x.shape[axis])

    def ordered(t: Any, descending: bool = down) -> Any:
        return t.sort(dim=axis, descending=descending, stable=True)[0]

    steps, theirs = d.pick(
        ([("sort", [A, {"axis": axis, "descending": down}])], ordered),
        (
            [("topK", [A, k, {"axis": axis, "largest": down}]), field("values")],
            lambda t: ordered(t).narrow(axis, 0, k),
        ),
        (
            [("partition", [A, k - 1, axis]), ("sort", [Step(0), axis])],
            lambda t: ordered(t, False),
        ),
    )
    return pullback_case(d, Program(steps), theirs, [x])


@cases("grad:quantile", weight=2)
def quantile(d: Draw, _: str) -> Case:
    import torch

    x = noise(d, d.dtype(REAL), d.randint(1, 6), d.randint(1, 12))
    name, axis = d.pick("quantile", "nanquantile"), d.pick(0, 1)
    method = d.pick("linear", "linear", "lower", "higher", "midpoint", "nearest")
    if name == "nanquantile" and min(x.shape) > 1:
        x[0, 0] = np.nan
    ours = (name, [A, B, {"axis": axis, "method": method}])

    def theirs(t: Any, q: Any) -> Any:
        return getattr(torch, name)(t, q, axis, interpolation=method)

    return pullback_case(
        d, ours, theirs, [x, d.rng.random(d.randint(1, 3))], slack=2**10
    )


@cases("grad:interp")
def interp(d: Draw, _: str) -> Case:
    import torch

    count = d.randint(2, 8)
    inputs = [noise(d, FLOAT64, 9) * 3, np.cumsum(d.rng.random(count) + 0.2) - 2]
    inputs.append(noise(d, d.dtype(BOTH), count))

    def theirs(x: Any, xp: Any, fp: Any) -> Any:
        """A sum of ramps, one for each gap between the knots."""
        return fp[0] + (
            torch.clamp((x[:, None] - xp[:-1]) / xp.diff(), 0, 1) * fp.diff()
        ).sum(1)

    return pullback_case(d, ("interp", [A, B, C]), theirs, inputs, slack=512)


@cases("grad:counts")
def counts(d: Draw, _: str) -> Case:
    bins = np.append(d.rng.integers(0, 5, d.randint(0, 20)), 4)
    steps = d.pick(
        [("bincount", [bins, {"weights": A}])],
        [
            ("histogram", [bins, {"bins": 5, "range": [-0.5, 4.5], "weights": A}]),
            field("hist"),
        ],
    )

    def theirs(weights: Any) -> Any:
        return weights.new_zeros(5).index_add(0, tensor(bins), weights)

    return pullback_case(
        d, Program(steps), theirs, [noise(d, d.dtype(REAL), bins.size)], eager=True
    )


@cases("grad:covariance")
def covariance(d: Draw, _: str) -> Case:
    import torch

    name, x = (
        d.pick("cov", "corrcoef"),
        noise(d, d.dtype(BOTH), d.randint(2, 4), d.randint(5, 20)),
    )
    return pullback_case(d, (name, [A]), getattr(torch, name), [x], slack=512)


@cases("grad:distances", weight=2)
def distances(d: Draw, _: str) -> Case:
    import torch

    dtype, depth, most = d.dtype(REAL), d.randint(2, 40), d.pick(6, 6, 200)
    inputs = [noise(d, dtype, d.randint(2, most), depth) for _ in range(2)]
    inputs[0][0] = inputs[1][0]
    metric = d.pick("euclidean", "sqeuclidean", "cityblock", "cosine")

    def measured(a: Any, b: Any) -> Any:
        if metric == "cosine":
            return 1 - torch.cosine_similarity(a[:, None], b, dim=-1)
        y = torch.cdist(
            a, b, 1 if metric == "cityblock" else 2, "donot_use_mm_for_euclid_dist"
        )
        return y.square() if metric == "sqeuclidean" else y

    if metric == "cityblock" or most > 6 or d.chance(0.4):
        return pullback_case(
            d, ("cdist", [A, B, {"metric": metric}]), measured, inputs, slack=256
        )
    ours = Program([("nearest", [A, B, 2, {"metric": metric}]), field("values")])
    return pullback_case(
        d, ours, lambda *t: measured(*t).topk(2, largest=False)[0], inputs, slack=256
    )


@cases("grad:gamma", weight=2)
def gamma(d: Draw, _: str) -> Case:
    import torch

    dtype, name = d.dtype(REAL), d.pick("lgamma", "igamma", "igammac")
    x = noise(d, dtype, d.randint(1, 40)) * d.pick(1, 10)
    if name == "lgamma":
        return pullback_case(d, (name, [A]), torch.lgamma, [x], slack=256)
    a = np.abs(noise(d, dtype, x.size)) * 5
    function = getattr(torch, name)
    return pullback_case(
        d, (name, [a, A]), lambda t: function(tensor(a), t), [np.abs(x)], slack=256
    )


@cases("grad:dequantize")
def dequantize(d: Draw, _: str) -> Case:
    values = d.rng.integers(-128, 128, (3, 4), "int8")
    scale = (d.rng.random(4) + 0.1).astype("float32")
    ours = ("dequantize", [values, {"scale": A, "zeroPoint": 3, "axis": 1}])
    return pullback_case(d, ours, lambda t: (tensor(values).double() - 3) * t, [scale])
