"""The derivatives of nd.nn and nd.image, and of softmax and its kin, against PyTorch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from case import Case, Parameter, cases
from draw import Draw
from oracle.dtypes import FLOAT32, FLOAT64
from pullbacks import TIED, A, B, C, pullback_case, tensor

REAL = [FLOAT32, FLOAT64]
LAYOUTS = ["NCHW", "NHWC"]
ACTIVATIONS = "elu gelu silu mish sigmoid tanh".split()
BORDERS = {"reflect": "symmetric", "nearest": "edge", "mirror": "reflect", "wrap": "wrap"}


def functional() -> Any:
    import torch

    return torch.nn.functional


def normal(d: Draw, *shapes: Any) -> list[np.ndarray]:
    dtype = d.dtype(REAL)
    arrays = [d.array(dtype, tuple(shape), ["normal"]) for shape in shapes]
    # Large scores and sums would magnify their own rounding, in a softmax or an activation.
    return [x / 8 if abs(x).max(initial=0) > 4 else x for x in arrays]


def shape_in(layout: str, count: int, channels: int, *sides: int) -> tuple[int, ...]:
    return (count, channels, *sides) if layout == "NCHW" else (count, *sides, channels)


def in_layout(layout: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """For a function of images with their channels first."""
    if layout == "NCHW":
        return function
    return lambda x, *rest: function(x.movedim(-1, 1).contiguous(), *rest).movedim(1, -1)


def activated(activation: str | None, sums: Any) -> Any:
    return getattr(functional(), activation)(sums) if activation else sums


@cases("grad:linear")
def linear(d: Draw, _: str) -> Case:
    inputs, outputs = d.randint(1, 70), d.randint(1, 70)
    arrays = normal(d, [*d.shape(limit=100), inputs], [outputs, inputs], [outputs])
    options = d.options(activation=d.choice(ACTIVATIONS))

    def theirs(*args: Any) -> Any:
        return activated(options.get("activation"), functional().linear(*args))

    return pullback_case(d, ("nn.linear", [A, B, options | {"bias": C}]), theirs, arrays, slack=512)


@cases("grad:convolution", weight=4)
def convolution(d: Draw, _: str) -> Case:
    name, layout = d.pick("conv1d", "conv2d", "conv2d", "convTranspose2d"), d.choice(LAYOUTS)
    axes = range(1 if name == "conv1d" else 2)
    groups = d.pick(1, 1, 2, d.randint(5, 20))
    inputs, outputs = (d.pick(1, 1, d.randint(1, 1 + 30 // groups)) for _ in range(2))
    taps = [d.pick(1, 2, 3, 3, 4, 6) for _ in axes]
    sliding = {
        "stride": [d.pick(1, 1, 2, 3, each) for each in taps],
        "dilation": [d.pick(1, 1, 2, 3) for _ in axes],
        "padding": [d.pick(0, 1, 2) for _ in axes],
        "groups": groups,
    }
    sides = [(n - 1) * gap + d.randint(5, 14) for n, gap in zip(taps, sliding["dilation"])]
    is_transposed = name == "convTranspose2d"
    channels = [groups * inputs, outputs] if is_transposed else [groups * outputs, inputs]
    image = shape_in(layout, d.randint(1, 3), groups * inputs, *sides)
    arrays = normal(d, image, [*channels, *taps], [groups * outputs])
    options = {} if is_transposed else d.options(activation=d.choice(ACTIVATIONS))
    function = getattr(functional(), "conv_transpose2d" if is_transposed else name)

    def theirs(*args: Any) -> Any:
        return activated(options.get("activation"), function(*args, **sliding))

    ours = (f"nn.{name}", [A, B, options | sliding | {"bias": C, "layout": layout}])
    return pullback_case(d, ours, in_layout(layout, theirs), arrays, slack=1024)


@cases("grad:pooling", weight=3)
def pooling(d: Draw, _: str) -> Case:
    name, layout = d.pick("maxPool2d", "avgPool2d", "adaptiveAvgPool2d"), d.choice(LAYOUTS)
    size = [d.randint(1, 5), d.randint(1, 5)]
    sides = [n + d.randint(0, 9) for n in size]
    x = d.array(d.dtype(REAL), shape_in(layout, d.randint(1, 3), d.randint(1, 20), *sides), TIED)
    options: dict[str, Any] = {}
    if name == "adaptiveAvgPool2d":
        size = [d.randint(1, 12), d.randint(1, 12)]
    else:
        options["stride"] = [d.randint(1, 3), d.randint(1, 3)]
        options["padding"] = [d.randint(0, n // 2) for n in size]
        if name == "maxPool2d":
            options["ceilMode"] = d.chance(0.5)
        else:
            options |= {"ceilMode": d.chance(0.5), "countIncludePad": d.chance(0.5)}

    def theirs(images: Any) -> Any:
        if name == "adaptiveAvgPool2d":
            return functional().adaptive_avg_pool2d(images, size)
        if name == "avgPool2d":
            return functional().avg_pool2d(images, size, *options.values())
        stride, padding, ceil_mode = options.values()
        return functional().max_pool2d(images, size, stride, padding, ceil_mode=ceil_mode)

    ours = (f"nn.{name}", [A, size, options | {"layout": layout}])
    return pullback_case(d, ours, in_layout(layout, theirs), [x])


@cases("grad:laneNorms", weight=2)
def lane_norms(d: Draw, _: str) -> Case:
    lane = [*d.shape(d.pick(0, 1), limit=5, empty=False), d.randint(3, 200)]
    arrays = normal(d, [*d.shape(limit=20), *lane], lane, lane)
    options = {"weight": B, "bias": C, "epsilon": 0.01}
    name = d.pick("layerNorm", "rmsNorm")

    def theirs(x: Any, weight: Any, bias: Any) -> Any:
        if name == "rmsNorm":
            return functional().rms_norm(x, lane, weight, 0.01) + bias
        return functional().layer_norm(x, lane, weight, bias, 0.01)

    return pullback_case(d, (f"nn.{name}", [A, options]), theirs, arrays, slack=256)


@cases("grad:channelNorms", weight=2)
def channel_norms(d: Draw, _: str) -> Case:
    layout, groups = d.choice(LAYOUTS), d.randint(1, 4)
    channels = groups * d.randint(2, 6)
    image = shape_in(layout, d.randint(1, 3), channels, *d.shape(d.randint(0, 3), limit=60, empty=False))
    arrays = normal(d, image, *[[channels]] * 4)
    options = {"weight": B, "bias": C, "epsilon": 0.01, "layout": layout}
    if d.chance(0.6):

        def by_groups(x: Any, weight: Any, bias: Any) -> Any:
            return functional().group_norm(x, groups, weight, bias, 0.01)

        ours = ("nn.groupNorm", [A, groups, options])
        return pullback_case(d, ours, in_layout(layout, by_groups), arrays[:3], slack=256)

    # PyTorch's own batch_norm does not differentiate the statistics.
    def by_batch(x: Any, weight: Any, bias: Any, mean: Any, variance: Any) -> Any:
        return ((x.movedim(1, -1) - mean) / (variance + 0.01).sqrt() * weight + bias).movedim(-1, 1)

    arrays[4] = abs(arrays[4]) + 1
    ours = ("nn.batchNorm", [A, Parameter(3), Parameter(4), options])
    return pullback_case(d, ours, in_layout(layout, by_batch), arrays, slack=256)


@cases("grad:attention", weight=2)
def attention(d: Draw, _: str) -> Case:
    queries, keys, depth, width = (d.randint(1, most) for most in (160, 160, 20, 20))
    shared, repeats = d.randint(1, 2), d.randint(1, 2)
    shapes = [[shared * repeats, queries, depth], [shared, keys, depth], [shared, keys, width]]
    arrays = normal(d, *([2, *shape] for shape in shapes), [d.pick(1, queries), keys])
    kind = d.pick("plain", "causal", "added", "flags")
    flags = d.rng.random((queries, keys)) < d.pick(0.02, 0.7)
    options = {"causal": {"causal": True}, "added": {"mask": Parameter(3)}, "flags": {"mask": flags}}

    def theirs(q: Any, k: Any, v: Any, mask: Any) -> Any:
        masks = {"added": mask, "flags": tensor(flags)}
        return functional().scaled_dot_product_attention(
            q, k, v, masks.get(kind), is_causal=kind == "causal", enable_gqa=True
        )

    ours = ("nn.attention", [A, B, C, options.get(kind, {})])
    return pullback_case(d, ours, theirs, arrays, slack=256)


@cases("grad:softmax", weight=2)
def softmax(d: Draw, _: str) -> Case:
    name = d.pick("softmax", "logSoftmax", "logsumexp", "standardize")
    [x] = normal(d, [d.randint(3, 12) for _ in range(d.randint(1, 3))])
    axis, ddof = d.randint(0, x.ndim - 1), d.pick(0, 1)

    def theirs(y: Any) -> Any:
        if name != "standardize":
            return getattr(y, name.replace("Softmax", "_softmax"))(axis)
        spread = (y.var(axis, correction=ddof, keepdim=True) + 0.01).sqrt()
        return (y - y.mean(axis, keepdim=True)) / spread

    options = {"axis": axis} | ({"ddof": ddof, "epsilon": 0.01} if name == "standardize" else {})
    return pullback_case(d, (name, [A, options]), theirs, [x], slack=256)


LOSSES = {
    "mseLoss": "mse_loss",
    "huberLoss": "huber_loss",
    "binaryCrossEntropyWithLogits": "binary_cross_entropy_with_logits",
}


@cases("grad:losses", weight=2)
def losses(d: Draw, _: str) -> Case:
    name, shape, dtype = d.choice(list(LOSSES)), d.shape(limit=200, empty=False), d.dtype(REAL)
    arrays = [d.array(dtype, shape, TIED) for _ in range(2)]
    options = {"reduction": d.pick("mean", "sum", "none")}

    def theirs(*args: Any) -> Any:
        return getattr(functional(), LOSSES[name])(*args, **options)

    return pullback_case(d, (f"nn.{name}", [A, B, options]), theirs, arrays)


@cases("grad:crossEntropy", weight=2)
def cross_entropy(d: Draw, _: str) -> Case:
    shape = [d.randint(1, 20), d.randint(2, 40), *d.shape(d.pick(0, 0, 2), limit=20, empty=False)]
    arrays = normal(d, shape, shape)
    reduction, smoothing, is_soft = d.pick("mean", "sum", "none"), d.pick(0, 0.1), d.chance(0.3)
    labels = d.rng.integers(0, shape[1], [shape[0], *shape[2:]])
    labels[1:2] = -100

    def theirs(logits: Any, probabilities: Any) -> Any:
        target = probabilities if is_soft else tensor(labels)
        return functional().cross_entropy(
            logits, target, reduction=reduction, label_smoothing=smoothing
        )

    options = {"reduction": reduction, "labelSmoothing": smoothing}
    ours = ("nn.crossEntropy", [A, B if is_soft else labels, options])
    return pullback_case(d, ours, theirs, arrays)


@cases("grad:embedding")
def embedding(d: Draw, _: str) -> Case:
    [weight] = normal(d, [d.randint(1, 30), d.randint(1, 40)])
    ids = np.asarray(d.rng.integers(0, len(weight), d.shape(limit=100)))
    ours = ("nn.embedding", [ids, A])
    return pullback_case(d, ours, lambda w: functional().embedding(tensor(ids), w), [weight])


@cases("grad:rope")
def rope(d: Draw, _: str) -> Case:
    import torch

    length, pairs, interleaved = d.randint(1, 20), d.randint(1, 20), d.chance(0.5)
    angles = np.arange(length)[:, None] * 10000.0 ** (-np.arange(pairs) / pairs)

    def theirs(x: Any) -> Any:
        halves = (x[..., ::2], x[..., 1::2]) if interleaved else x.chunk(2, -1)
        turned = torch.complex(*halves) * tensor(np.exp(1j * angles))
        return torch.stack([turned.real, turned.imag], -1 if interleaved else -2).flatten(-2)

    ours = ("nn.rope", [A, np.arange(length), {"interleaved": interleaved}])
    return pullback_case(d, ours, theirs, normal(d, [2, length, 2 * pairs]), slack=256)


@cases("grad:resize", weight=3)
def resize(d: Draw, _: str) -> Case:
    layout, method = d.choice(LAYOUTS), d.pick("bilinear", "bicubic", "area", "nearest")
    sides, size = ([d.randint(2, 40), d.randint(2, 40)] for _ in range(2))
    arrays = normal(d, shape_in(layout, d.randint(1, 2), d.randint(1, 4), *sides))
    antialias, aligns = d.chance(0.5), d.chance(0.5)
    blends = method in ("bilinear", "bicubic")

    def theirs(x: Any) -> Any:
        if method == "nearest":
            # Only in float32 do PyTorch's two passes agree on which pixel is nearest.
            return functional().interpolate(x.float(), size).double()
        given = {"antialias": antialias, "align_corners": aligns} if blends else {}
        return functional().interpolate(x, size, mode=method, **given)

    options = {"antialias": antialias, "alignCorners": aligns} if blends else {}
    ours = ("image.resize", [A, size, options | {"method": method, "layout": layout}])
    return pullback_case(d, ours, in_layout(layout, theirs), arrays, slack=512)


def correlated(x: Any, weights: Any, mode: str) -> Any:
    for axis, size in zip((2, 3), weights.shape):
        reach = (size // 2, (size - 1) // 2)
        if mode == "constant":
            x = functional().pad(x, (0, 0) * (3 - axis) + reach)
        else:
            x = x.index_select(axis, tensor(np.pad(np.arange(x.shape[axis]), reach, BORDERS[mode])))
    channels = x.shape[1]
    return functional().conv2d(x, weights.expand(channels, 1, -1, -1), groups=channels)


@cases("grad:filters", weight=2)
def filters(d: Draw, _: str) -> Case:
    layout, mode = d.choice(LAYOUTS), d.pick("constant", *BORDERS)
    image = shape_in(layout, 2, d.randint(1, 3), d.randint(1, 15), d.randint(1, 15))
    arrays = normal(d, image, [d.randint(1, 7), d.randint(1, 7)])
    options = {"mode": mode, "layout": layout}
    if d.chance(0.5):
        theirs = in_layout(layout, lambda x, weights: correlated(x, weights, mode))
        return pullback_case(d, ("image.filter", [A, B, options]), theirs, arrays)
    sigma = d.pick(0.5, 1, 3)
    bell = np.exp(-0.5 * (np.arange(-4 * sigma, 4 * sigma + 1) / sigma) ** 2)
    weights = tensor(np.outer(bell, bell) / bell.sum() ** 2)
    theirs = in_layout(layout, lambda x: correlated(x, weights, mode))
    return pullback_case(d, ("image.gaussianBlur", [A, sigma, options]), theirs, arrays[:1])


@cases("grad:rgbToGray")
def rgb_to_gray(d: Draw, _: str) -> Case:
    layout = d.choice(LAYOUTS)
    arrays = normal(d, shape_in(layout, 2, d.pick(3, 4), d.randint(1, 9), d.randint(1, 9)))
    theirs = in_layout(layout, lambda x: 0.299 * x[:, :1] + 0.587 * x[:, 1:2] + 0.114 * x[:, 2:3])
    return pullback_case(d, ("image.rgbToGray", [A, {"layout": layout}]), theirs, arrays)


@cases("grad:boxIou")
def box_iou(d: Draw, _: str) -> Case:
    from torchvision.ops import box_iou

    dtype = d.dtype(REAL)

    def boxes(count: int) -> np.ndarray:
        starts = d.rng.integers(0, 6, (count, 2))
        return np.hstack([starts, starts + d.rng.integers(1, 6, (count, 2))]).astype(dtype)

    arrays = [boxes(d.randint(1, 12)) for _ in range(2)]
    return pullback_case(d, ("image.boxIou", [A, B]), box_iou, arrays)
