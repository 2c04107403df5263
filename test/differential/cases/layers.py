"""Pooling, norms, losses and the smaller layers of nd.nn, against PyTorch."""

import math
from typing import Any

import numpy as np
from asking import cast, epsilon
from case import Case, cases
from cases.models import float_result
from compare import AnyTie, Near, finite_size, limits
from draw import STYLES, TAME, Draw
from oracle.dtypes import FLOAT64, FLOATS, INTEGERS, REALS, working
from oracle.layers import ask_pytorch, result_dtype

LAYOUTS = ["NCHW", "NHWC"]


def layer(args: list, options: dict, answer: Any) -> Case:
    return Case(args, options, answer, method=False)


def layer_dtype(d: Draw) -> np.dtype:
    return d.dtype(FLOATS if d.chance(0.85) else REALS)


def largest(x: Any) -> float:
    return float(finite_size(np.asarray(x).astype(FLOAT64)).max(initial=0))


def batch_size(d: Draw) -> int:
    return 0 if d.chance(0.03) else d.randint(1, 3)


def images(d: Draw, layout: str, styles: list[str]) -> np.ndarray:
    channels, height, width = d.shape(3, limit=2**15, empty=False)
    if d.chance(0.5):
        channels, height, width = d.pick(1, 2, 3, d.size(70)), d.randint(1, 20), d.randint(1, 70)
    shape = (channels, height, width) if layout == "NCHW" else (height, width, channels)
    return d.array(layer_dtype(d), shape if d.chance(0.2) else (batch_size(d), *shape), styles)


def one_or_two(d: Draw, first: int, second: int) -> int | list[int]:
    return first if first == second and d.chance(0.7) else [first, second]


def mean_of_windows(name: str, x: np.ndarray, size: Any, options: dict, terms: int) -> Near:
    exact = ask_pytorch(name, x, size, **options)
    scale = ask_pytorch(name, finite_size(x.astype(FLOAT64)), size, **options)
    may_overflow = scale * terms > limits(working(result_dtype(x)))[2]
    return float_result(exact, x.dtype, (2 + terms) * scale, unsettled=may_overflow)


@cases("nn.maxPool2d nn.avgPool2d", weight=3)
def pool(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS), ceilMode=d.chance(0.8))
    x = images(d, options.get("layout", "NCHW"), STYLES)
    sides = [d.pick(1, 2, 2, 3, 3, d.randint(1, 13)) for _ in range(2)]
    sides = sides if d.chance(0.5) else sides[:1] * 2
    options |= d.options(
        stride=one_or_two(d, *(0 if d.chance(0.01) else d.pick(1, 1, 2, 2, 3, 5) for _ in sides)),
        padding=one_or_two(d, *(d.randint(0, side // 2 + d.chance(0.03)) for side in sides)),
    )
    size = one_or_two(d, *sides)
    if name == "nn.avgPool2d":
        options |= d.options(countIncludePad=d.chance(0.2))
        return layer(
            [x, size], options, lambda: mean_of_windows(name, x, size, options, math.prod(sides))
        )
    return layer(
        [x, size],
        options,
        lambda: AnyTie(cast(ask_pytorch(name, x, size, **options), result_dtype(x))),
    )


@cases("nn.adaptiveAvgPool2d", weight=2)
def adaptive_pool(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS))
    is_last = options.get("layout") == "NHWC"
    x = images(d, options.get("layout", "NCHW"), [*TAME, "spread", "one edge"])
    lengths = x.shape[-3:-1] if is_last else x.shape[-2:]
    sizes = [1, 1] if d.chance(0.3) else [d.pick(n, (n + 1) // 2, d.size(20)) for n in lengths]
    terms = math.prod(n // m + 2 for n, m in zip(lengths, sizes))
    size = one_or_two(d, *sizes)
    return layer([x, size], options, lambda: mean_of_windows(name, x, size, options, terms))


def norm_options(d: Draw, shape: tuple[int, ...]) -> dict:
    """Now and then with a weight that is too long."""
    wrong = (*shape[:-1], shape[-1] + 1)
    return d.options(
        weight=d.array(layer_dtype(d), wrong if d.chance(0.02) else shape, TAME),
        bias=d.array(layer_dtype(d), shape, TAME),
        epsilon=d.pick(1e-6, 1e-3, 0.5),
    )


def normalized(name: str, args: list, options: dict) -> Near:
    x, exact = args[0], ask_pytorch(name, *args, **options)
    weight, bias = largest(options.get("weight", 1)), largest(options.get("bias", 0))
    # PyTorch multiplies before it subtracts the mean, which costs it digits in float64.
    theirs = largest(x) / options.get("epsilon", 1e-5) ** 0.5 * epsilon(FLOAT64)
    error = 32 * (np.abs(exact) + weight + bias)
    if name != "nn.rmsNorm":
        error += 4 * weight * theirs / epsilon(working(result_dtype(x)))
    return float_result(exact, x.dtype, error)


@cases("nn.layerNorm nn.rmsNorm", weight=3)
def lane_norm(d: Draw, name: str) -> Case:
    x = d.array(layer_dtype(d), d.shape(least=1, limit=2**17), [*TAME, "spread"])
    options = norm_options(d, x.shape[-d.pick(1, 1, d.randint(1, x.ndim)) :])
    return layer([x], options, lambda: normalized(name, [x], options))


def with_channels(d: Draw, channels: int, layout: str) -> np.ndarray:
    pixels = d.shape(d.pick(0, 1, 2, 2, 2, 3), limit=2**16 // channels, empty=False)
    shape = (channels, *pixels) if layout == "NCHW" else (*pixels, channels)
    return d.array(layer_dtype(d), (batch_size(d), *shape), [*TAME, "spread"])


@cases("nn.groupNorm", weight=3)
def group_norm(d: Draw, name: str) -> Case:
    groups, options = d.pick(1, 2, 3, 8, 32), d.options(layout=d.choice([*LAYOUTS, "NHWC"]))
    channels = groups * d.pick(1, 2, 3, 5, 16) + d.chance(0.02)
    args = [with_channels(d, channels, options.get("layout", "NCHW")), groups]
    options |= norm_options(d, (channels,))
    return layer(args, options, lambda: normalized(name, args, options))


@cases("nn.batchNorm", weight=2)
def batch_norm(d: Draw, name: str) -> Case:
    channels, options = d.size(70), d.options(layout=d.choice(LAYOUTS))
    x = with_channels(d, channels, options.get("layout", "NCHW"))
    mean, variance = (d.array(d.dtype(FLOATS), [channels], s) for s in (TAME, ["positive"]))
    options |= norm_options(d, (channels,))

    def answer() -> Near:
        if options.get("weight", mean).shape != mean.shape:
            raise ValueError("PyTorch checks no shapes for an empty batch")
        exact = ask_pytorch(name, x, mean, variance, **options)
        sizes = {
            key: abs(value.astype(FLOAT64)) if isinstance(value, np.ndarray) else value
            for key, value in options.items()
        }
        lowest = -abs(mean.astype(FLOAT64))
        scale = ask_pytorch(name, abs(x.astype(FLOAT64)), lowest, variance, **sizes)
        return float_result(exact, x.dtype, 6 * scale)

    return layer([x, mean, variance], options, answer)


@cases("nn.normalize")
def normalize(d: Draw, name: str) -> Case:
    x = d.array(layer_dtype(d), d.shape(least=1, limit=2**16), [*TAME, "spread"])
    options = d.options(axis=d.pick(d.axis(x.ndim), d.axes(x.ndim, d.randint(1, x.ndim))))

    def answer() -> Near:
        exact = ask_pytorch(name, x, **options)
        return float_result(exact, x.dtype, (8 + min(x.size, 4096) / 16) * np.abs(exact))

    return layer([x], options, answer)


def moved(x: np.ndarray, move: Any) -> np.ndarray:
    """PyTorch moves the elements' positions, so that this serves for every dtype."""
    return x.ravel()[move(np.arange(x.size).reshape(x.shape)).astype("int64")]


@cases("nn.embedding")
def embedding(d: Draw, name: str) -> Case:
    weight = d.array(shape=d.shape(2, limit=2**12, empty=False))
    ids = d.indices(d.shape(limit=200), len(weight), negative=d.chance(0.05))
    return layer([ids, weight], {}, lambda: moved(weight, lambda at: ask_pytorch(name, ids, at)))


@cases("nn.pixelShuffle")
def pixel_shuffle(d: Draw, name: str) -> Case:
    factor, options = d.pick(1, 2, 2, 3, 4), d.options(layout=d.choice(LAYOUTS))
    channels, pixels = factor**2 * d.size(20) + d.chance(0.03), d.shape(2, limit=400, empty=False)
    shape = (*pixels, channels) if options.get("layout") == "NHWC" else (channels, *pixels)
    x = d.array(shape=(*(batch_size(d) for _ in range(d.pick(0, 1, 1, 2))), *shape))
    return layer(
        [x, factor], options, lambda: moved(x, lambda at: ask_pytorch(name, at, factor, **options))
    )


@cases("nn.rope", weight=2)
def rope(d: Draw, name: str) -> Case:
    vectors = d.shape(d.randint(1, 3), limit=600)
    x = d.array(layer_dtype(d), (*vectors, 2 * d.size(70) + d.chance(0.02)), TAME)
    shapes = [vectors[-1:], (*vectors[:-1][:1], vectors[-1]), vectors]
    if len(vectors) > 1:
        shapes.append(tuple(d.pick(1, n) for n in vectors))
    positions = np.asarray(d.rng.uniform(0, d.pick(9, 1e5), d.choice(shapes)))
    positions = positions.astype(d.pick("int64", "int32", "float32", "float64"))
    options = d.options(base=d.pick(100, 5e5), interleaved=d.chance(0.8))

    def answer() -> Near:
        of_angle = 8 * largest(positions) * epsilon(FLOAT64) / epsilon(working(result_dtype(x)))
        exact = ask_pytorch(name, x, positions, **options)
        return float_result(exact, x.dtype, (6 + of_angle) * largest(x))

    return layer([x, positions], options, answer)


def reduction_option(d: Draw) -> dict:
    return d.options(reduction=d.pick("mean", "sum", "none", "none"))


@cases("nn.crossEntropy", weight=3)
def cross_entropy(d: Draw, name: str) -> Case:
    classes, rest = d.size(2000), d.shape(d.pick(0, 0, 1, 2), limit=40, empty=False)
    items = () if d.chance(0.1) else (0 if d.chance(0.03) else d.size(40), *rest)
    logits = d.array(layer_dtype(d), (*items[:1], classes, *items[1:]), TAME)
    options = reduction_option(d) | d.options(labelSmoothing=d.pick(0, 0.1, 1))
    if d.chance(0.3):
        labels = cast(d.rng.uniform(0, 2 / classes, logits.shape), d.dtype(FLOATS))
    else:
        options |= d.options(ignoreIndex=d.pick(0, -1, classes))
        labels = d.indices(items, classes, negative=d.chance(0.03)).astype("int64")
        is_ignored = d.rng.random(items) < d.pick(0, 0.3, 1)
        labels = np.where(is_ignored, options.get("ignoreIndex", -100), labels)
        narrow = labels.astype(d.choice([*INTEGERS, FLOAT64]))
        labels = narrow if (narrow == labels).all() else labels

    def answer() -> Near:
        exact = ask_pytorch(name, logits, labels, **options)
        terms = math.prod(items) if options.get("reduction") == "sum" else 1
        error = 16 + min(classes, 1024) / 8 + math.prod(items) / 8
        return float_result(exact, logits.dtype, error * (finite_size(exact) + terms))

    return layer([logits, labels], options, answer)


@cases("nn.mseLoss nn.huberLoss nn.binaryCrossEntropyWithLogits")
def elementwise_loss(d: Draw, name: str) -> Case:
    x, options = d.array(layer_dtype(d), d.shape(limit=2**16), TAME), reduction_option(d)
    shape = (*x.shape, 2) if d.chance(0.02) else d.narrowed(x.shape)
    target = d.array(layer_dtype(d), shape, TAME)
    if name == "nn.binaryCrossEntropyWithLogits":
        target = cast(np.asarray(d.rng.random(shape)).round(d.pick(0, 3)), d.dtype(FLOATS))
    if name == "nn.huberLoss":
        options |= d.options(delta=d.pick(0.1, 2.5))

    def answer() -> Near:
        exact = ask_pytorch(name, x, target, **options)
        error = 32 * finite_size(exact)
        if name == "nn.binaryCrossEntropyWithLogits":
            # PyTorch's two terms cancel for a negative logit.
            theirs = largest(x) * (x.size if options.get("reduction") == "sum" else 1)
            error += 4 * theirs * epsilon(FLOAT64) / epsilon(working(result_dtype(x)))
        return float_result(exact, x.dtype, error)

    return layer([x, target], options, answer)
