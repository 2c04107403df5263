"""Softmax and its relatives, distances and quantization, against SciPy and ONNX's formulas."""

from typing import Any

import numpy as np
from asking import cast, epsilon, wide
from case import Case, cases
from cases.products import factor, sides
from compare import Near, finite_size, limits
from draw import TAME, Draw
from oracle.dtypes import FLOAT64, FLOATS, REALS, promote, working
from oracle.elementwise import BINARY, COMPARISONS
from oracle.models import (
    METRICS,
    QUANTIZED_ARITHMETIC,
    SOFTMAX_FAMILY,
    dequantized,
    distances,
    logsumexp,
    quantized,
    quantized_product,
    standardized,
)

BYTES = [np.dtype("int8"), np.dtype("uint8")]


def float_result(exact: np.ndarray, dtype: np.dtype, relative: Any, **more: Any) -> Near:
    """Floats keep their dtype, and the rest give float64. `relative` counts in epsilons."""
    dtype = dtype if dtype in FLOATS else FLOAT64
    bound = relative * epsilon(working(dtype)) + 2 * limits(working(dtype))[1]
    return Near(cast(np.asarray(exact).astype(FLOAT64), dtype), exact, bound, **more)


@cases("softmax logSoftmax logsumexp", weight=3)
def softmax(d: Draw, name: str) -> Case:
    x = d.array(
        d.dtype(REALS), d.shape(least=1, limit=2**17), [*TAME, "spread", "edges", "one edge"]
    )
    options = d.options(
        axis=d.any_axes(x.ndim), **({"keepdims": True} if name == "logsumexp" else {})
    )
    axis = options.get("axis", None if name == "logsumexp" else -1)

    def answer() -> Near:
        values = wide(x if x.dtype in FLOATS else x.astype(FLOAT64))
        exact = SOFTMAX_FAMILY[name](values, **options)
        top = values.max(axis, keepdims=True, initial=-np.inf)
        shifted = values - top
        # The lanes of a vector add a segment of 1024 terms in a row, and equal terms round alike.
        error = 8 + min(x.size // max(top.size, 1), 1024) / 16
        if name == "softmax":
            # Rounding `x - max` moves the exponential in proportion to it.
            return float_result(exact, x.dtype, (error + finite_size(shifted)) * exact)
        error *= 1 + logsumexp(shifted, axis, keepdims=True)
        if name == "logSoftmax":
            return float_result(exact, x.dtype, 2 * finite_size(shifted) + error)
        return float_result(exact, x.dtype, (finite_size(top) + error).reshape(exact.shape))

    return Case([x], options, answer, out=True)


@cases("standardize", weight=3)
def standardize(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REALS), d.shape(least=1, limit=2**17, empty=False))
    options = d.options(axis=d.any_axes(x.ndim), epsilon=1e-5)

    def answer() -> Near:
        values = wide(x if x.dtype in FLOATS else x.astype(FLOAT64))
        # Centring first changes no true value, and keeps the digits that a large mean would take.
        centred = values - values.mean(options.get("axis", -1), keepdims=True)
        exact = standardized(centred, **options)
        return float_result(exact, x.dtype, 16 * (1 + np.abs(exact)))

    return Case([x], options, answer, out=True)


@cases("cdist", weight=3)
def cdist(d: Draw, _: str) -> Case:
    is_large, metric = d.chance(0.01), d.choice(METRICS)
    k, batch = (
        d.randint(64, 80) if is_large else d.size(600),
        () if is_large else d.shape(d.pick(0, 0, 1), limit=3, empty=False),
    )
    a, b = (
        factor(d, dtype, [*d.narrowed(batch), d.randint(256, 280) if is_large else d.size(70), k])
        for dtype in d.dtype_pair(REALS)
    )

    def answer() -> Near:
        dtype = promote(a.dtype, b.dtype)
        if metric == "hamming" and dtype not in FLOATS:
            exact = (a[..., None, :] != b[..., None, :, :]).mean(-1)
        else:
            exact = distances(a, b, metric)
        # A matrix product may lose a few bits before a pair is measured again.
        size = 1 if metric == "cosine" else exact * (16 if is_large else 1)
        return float_result(exact, dtype, (8 + k**0.5 + k / 16) * size)

    return Case([a, b], {"metric": metric}, answer, out=True)


def quantization(d: Draw, shape: tuple[int, ...], dtype: np.dtype) -> tuple[dict, Any, Any]:
    """The options, and their scale and zero point in a form that broadcasts."""
    info = np.iinfo(dtype)
    if not shape or d.chance(0.6):
        scale, zero = d.pick(0.5, 0.1, 1, 0.013), d.randint(info.min, info.max)
        return {"scale": scale, "zeroPoint": zero}, scale, zero
    axis = d.randrange(len(shape))
    scale, zero = (
        d.rng.uniform(0.01, 2, shape[axis]).astype("float32"),
        d.values(dtype, shape[axis], "bits"),
    )
    spread = [shape[axis]] + [1] * (len(shape) - 1 - axis)
    return (
        {"scale": scale, "zeroPoint": zero, "axis": axis},
        scale.reshape(spread),
        zero.reshape(spread),
    )


@cases("quantize dequantize", weight=2)
def quantize(d: Draw, name: str) -> Case:
    byte = d.choice(BYTES)
    x = d.array(d.dtype(REALS) if name == "quantize" else byte)
    options, scale, zero = quantization(d, x.shape, byte)
    if name == "quantize":
        return Case(
            [x], options | {"dtype": byte}, lambda: quantized(x, scale, zero, byte), out=True
        )
    dtype = d.dtype(FLOATS)
    return Case(
        [x],
        options | {"dtype": dtype},
        lambda: np.asarray(dequantized(x, scale, zero, dtype)),
        out=True,
    )


@cases(" ".join(f"quantized.{name}" for name in QUANTIZED_ARITHMETIC + COMPARISONS))
def quantized_op(d: Draw, name: str) -> Case:
    name, shape, args, reals = name.split(".")[1], d.shape(), [], []
    for own in (shape, d.narrowed(shape)):
        values = d.array(d.choice(BYTES), own)
        options, scale, zero = quantization(d, own, values.dtype)
        args.append({"values": values} | options)
        reals.append(dequantized(values, scale, zero))
    if name in COMPARISONS:
        return Case(args, {}, lambda: np.asarray(BINARY[name].function(*reals)), out=True)
    dtype = d.choice(BYTES)
    options, scale, zero = quantization(d, shape, dtype)
    return Case(
        args,
        options | {"dtype": dtype},
        lambda: quantized(np.asarray(BINARY[name].function(*reals)), scale, zero, dtype),
    )


@cases("quantized.matmul", weight=2)
def quantized_matmul(d: Draw, _: str) -> Case:
    m, k, n = sides(d, BYTES[0])
    batch = d.shape(d.pick(0, 0, 1, 2), limit=4) if m * n < 2**14 else ()
    operands = []
    for shape, count in (([m, k], m), ([k, n], n)):
        values = d.array(d.choice(BYTES), [k] if d.chance(0.12) else [*d.narrowed(batch), *shape])
        is_listed = values.ndim > 1 and count > 1 and d.chance(0.5)
        options, _, _ = quantization(d, (), values.dtype)
        if is_listed:
            options["scale"] = d.rng.uniform(0.01, 2, count).astype("float32")
            options |= d.options(zeroPoint=d.values(values.dtype, count, "bits"))
        operands.append({"values": values} | options)

    def answer() -> Near:
        exact = quantized_product(*operands)
        # Above this depth, the sums of parts are rounded before they are added.
        size = np.abs(exact) if k <= 2**15 else 4 * 255**2 * k
        return Near(exact, exact, 3 * epsilon(exact.dtype) * size)

    return Case(operands, {}, answer, out=True)
