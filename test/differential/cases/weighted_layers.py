"""The layers with weights, and attention, against PyTorch."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from asking import cast, epsilon
from case import Case, cases
from cases.products import factor
from compare import Near, finite_size, limits
from draw import TAME, Draw
from oracle import weighted_layers as layers
from oracle.dtypes import FLOAT32, FLOATS, promote, working

NORMAL = ["normal", "few"]


def near(exact: np.ndarray, dtype: np.dtype, size: Any, terms: int, **more: Any) -> Near:
    """The error of a sum of products grows about as the square root of their number."""
    bound = (8 + terms**0.5 + terms / 16) * epsilon(working(dtype)) * size
    return Near(cast(exact, dtype), exact, bound + limits(working(dtype))[1], **more)


def magnitudes(x: np.ndarray) -> np.ndarray:
    return finite_size(x.astype("float64"))


def layer_case(
    d: Draw,
    oracle: Callable,
    shapes: list,
    outputs: int,
    options: dict,
    *,
    is_plain: bool = False,
) -> Case:
    """`is_plain` leaves out activations and packed weights."""
    dtype, stored = d.dtype_pair(FLOATS)
    x, weight = factor(d, dtype, shapes[0]), d.array(stored, shapes[1], TAME)
    given, real, result = weight, weight, promote(dtype, stored)
    if not is_plain and d.chance(0.2):
        given, result = layers.packed(weight, d.pick("int8", "float16", "float32")), dtype
        scale = given.get("scale", np.ones(1)).astype("float64")
        real = given["values"] * scale.reshape(-1, *[1] * (weight.ndim - 1))
    options = options | d.options(bias=d.array(working(result), [outputs], TAME))
    # PyTorch's own activations differ among themselves at infinities.
    if not is_plain and np.isfinite(x.astype("float64")).all():
        options |= d.options(activation=d.choice(list(layers.ACTIVATIONS)))

    def answer() -> Near:
        exact = oracle(x, real, **options)
        sizes = magnitudes(real)
        if sizes.shape[2:] == (3, 3):
            # Winograd's method multiplies each input of a window by every tap.
            sizes = sizes.sum((2, 3), keepdims=True) + 0 * sizes
        plain = {key: value for key, value in options.items() if key != "activation"}
        if "bias" in plain:
            plain["bias"] = magnitudes(plain["bias"])
        size = oracle(magnitudes(x), sizes, **plain) + ("activation" in options)
        return near(exact, result, 2 * size, math.prod(weight.shape[1:]))

    return Case([x, given], options, answer, method=False)


@cases("nn.linear", weight=2)
def linear(d: Draw, _: str) -> Case:
    inputs, outputs = d.size(500), d.size(200)
    shapes = [[*d.shape(d.randint(0, 2), limit=80), inputs], [outputs, inputs]]
    return layer_case(d, layers.linear, shapes, outputs, {})


@cases("nn.conv1d nn.conv2d nn.convTranspose2d", weight=4)
def convolution(d: Draw, name: str) -> Case:
    name, axes = name[3:], 1 if "1d" in name else 2
    is_transposed, is_usual = "Transpose" in name, d.chance(0.3)
    groups = 1 if is_usual else d.pick(1, 1, 2, 3, d.randint(5, 40))
    inputs, outputs = (
        d.randint(14, 40) if is_usual else d.pick(1, 1, d.randint(1, 5), d.randint(1, 1 + 70 // groups))
        for _ in range(2)
    )

    def each(*choices: int) -> list[int]:
        return [d.pick(*choices) for _ in range(axes)]

    taps = [3] * axes if is_usual else d.pick([1] * axes, each(1, 2, 3, 3, 4, 7))
    sizes = [d.randint(1, 22 if axes == 2 else 300) for _ in range(axes)]
    options = d.options(padding=each(0, 1, 1, 2, 5), layout="NHWC") | {"groups": groups}
    if not is_usual:
        options |= d.options(stride=each(1, 2, 2, 3), dilation=each(1, 1, 2, 3))
    if is_transposed and d.chance(0.4):
        options["outputPadding"] = each(0, 1)
    elif not is_transposed and d.chance(0.15):
        options["padding"] = d.pick("same", "valid")
    image = [*sizes, groups * inputs] if "layout" in options else [groups * inputs, *sizes]
    channels = [groups * inputs, outputs] if is_transposed else [groups * outputs, inputs]
    shapes = [[*d.pick([], [1], [2], [3]), *image], [*channels, *taps]]

    def oracle(*args: Any, **given: Any) -> np.ndarray:
        result = layers.convolution(name, *args, **given)
        if result.size == 0:
            raise ValueError("PyTorch refuses this for some sizes only")
        return result

    return layer_case(d, oracle, shapes, groups * outputs, options, is_plain=is_transposed)


@cases("nn.attention", weight=4)
def attention(d: Draw, _: str) -> Case:
    dtype, stored = d.dtype_pair(FLOATS)
    queries, keys = (d.pick(d.randint(1, 3), d.randint(1, 40), d.randint(100, 300)) for _ in range(2))
    depth, width, heads = d.randint(1, 70), d.randint(1, 70), d.randint(1, 2)
    batch = d.pick([], [2])
    own, shared = d.pick([[], []], [[*batch, heads * d.randint(1, 3)], [*batch, heads]])
    q = d.array(dtype, [*own, queries, depth], NORMAL)
    k, v = (d.array(stored, [*shared, keys, last], NORMAL) for last in (depth, width))
    options = d.options(causal=True, scale=d.uniform(-0.3, 1))
    if d.chance(0.5):
        shape = d.narrowed([*own, queries, keys])
        mask = d.array(np.dtype(bool), shape)
        addends = np.where(mask, d.array(FLOAT32, shape, NORMAL), -np.inf).astype(FLOAT32)
        options["mask"] = d.pick(mask, addends)

    def answer() -> Near:
        exact = layers.attention(q, k, v, **options)
        # A score's error becomes a relative error of its weight.
        scores = magnitudes(q).sum(-1, keepdims=True) * magnitudes(k).max()
        size = (40 + abs(options.get("scale", 1)) * scores) * magnitudes(v).max()
        return near(exact, promote(dtype, stored), size / 4, depth)

    return Case([q, k, v], options, answer, method=False)


@cases("nn.pack")
def pack(d: Draw, _: str) -> Case:
    weight = d.array(d.dtype(FLOATS), d.shape(d.randint(2, 4), limit=4000), TAME)
    dtype = d.pick("int8", "int8", "float16", "float32")
    return Case([weight], {"dtype": dtype}, lambda: layers.packed(weight, dtype), method=False)
