"""nd.image, against PyTorch, torchvision, SciPy and OpenCV."""

import math
from typing import Any

import numpy as np
from asking import epsilon
from case import Case, cases
from cases.layers import largest
from compare import AnyTie, Near, Property, limits, require
from draw import STYLES, TAME, Draw
from oracle.dtypes import BOOL, DTYPES, FLOAT32, FLOAT64, FLOATS, REALS
from oracle.images import MODES, UINT8, ask_peers, height_axis, stored_as

LAYOUTS = ["NHWC", "NCHW"]
PIXELS = [*FLOATS, UINT8, UINT8, UINT8]


def call(args: list, options: dict, answer: Any, **more: Any) -> Case:
    return Case(args, options, answer, method=False, **more)


def images(
    d: Draw, dtype: np.dtype, options: dict, styles: list[str], channels: int = 0
) -> np.ndarray:
    height, width = d.shape(2, limit=2**14, empty=False)
    if d.chance(0.6):
        height, width = d.randint(1, 40), d.randint(1, 90)
    if not channels and d.chance(0.2):
        shape: tuple[int, ...] = (height, width)
    else:
        channels = channels or d.pick(1, 2, 3, 3, 3, 4, 5, d.randint(6, 19))
        is_first = options.get("layout") == "NCHW"
        batch = d.pick((), (), (), (1,), (2,), (2, 2), (0,) if d.chance(0.3) else (3,))
        shape = (*batch, *((channels, height, width) if is_first else (height, width, channels)))
    return d.array(dtype, shape, ["bits", "edges", "few"] if dtype == UINT8 else styles)


def sides_of(x: np.ndarray, options: dict) -> tuple[int, ...]:
    return x.shape[height_axis(x, options.get("layout", "NHWC")) :][:2]


def blended(exact: np.ndarray, x: np.ndarray, options: dict, error: float, sides: int = 0) -> Any:
    """`error` counts in epsilons of the sums. A position in float64 adds more for longer `sides`."""
    dtype = np.dtype(options.get("dtype", x.dtype))
    sums = FLOAT64 if FLOAT64 in (dtype, x.dtype) else FLOAT32
    scale = max(largest(x), largest(options.get("fill", 0)))
    bound = (error * epsilon(sums) + 32 * sides * epsilon(FLOAT64)) * scale + limits(sums)[1]
    expected = stored_as(exact, dtype)
    if dtype != UINT8:
        return Near(expected, exact, bound)
    return Property(
        expected,
        lambda got: require(abs(got - exact.clip(0, 255)) <= 0.5 + bound, "not the nearest byte"),
    )


@cases("image.resize", weight=4)
def resize(d: Draw, name: str) -> Case:
    method = d.pick("bilinear", "bicubic", "bicubic", "area", "nearest", "nearest")
    options = d.options(layout=d.choice(LAYOUTS), method=method)
    method = options.get("method", "bilinear")
    x = images(d, d.dtype(DTYPES if method == "nearest" else PIXELS), options, TAME)
    sides = sides_of(x, options)
    size = [d.pick(n, 2 * n, n // 2 + 1, n // 9 + 1, d.size(9), d.size(100)) for n in sides]
    if method == "nearest":
        return call([x, size], options, lambda: ask_peers(name, x, size, **options))
    if method != "area":
        options |= d.options(antialias=d.chance(0.8), alignCorners=d.chance(0.5))
    if d.chance(0.3):
        options["dtype"] = d.choice(PIXELS)
    error = 16 + 4 * sum(n / m for n, m in zip(sides, size))
    return call(
        [x, size],
        options,
        lambda: blended(ask_peers(name, x, size, **options), x, options, error, max(sides)),
    )


def warp_matrix(d: Draw, sides: tuple[int, ...], size: list[int]) -> np.ndarray:
    """Its inverse is in 32nds, and is then moved off every tie between two pixels."""
    linear = np.zeros((2, 2))
    while abs(np.linalg.det(linear)) < 0.1:
        linear = d.rng.integers(-48, 49, (2, 2)) / 32 * d.pick(1, 1, np.eye(2))
    centring = np.array(sides[::-1]) / 2 - linear @ size[::-1] / 2
    shift = np.round(32 * centring + d.rng.integers(-99, 100, 2)) / 32 + 1 / 64
    return np.linalg.inv(np.vstack([np.column_stack([linear, shift]), [0, 0, 1]]))[:2]


@cases("image.warpAffine", weight=3)
def warp(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS), method=d.pick("bicubic", "nearest"))
    is_nearest = options.get("method") == "nearest"
    x = images(d, d.dtype(DTYPES if is_nearest else PIXELS), options, TAME)
    channels = 1 if x.ndim == 2 else x.shape[-3 if options.get("layout") == "NCHW" else -1]
    options |= d.options(fill=d.array(x.dtype, d.pick((), (channels,)), TAME))
    sides, size = sides_of(x, options), [d.size(70), d.size(300)]
    args = [x, warp_matrix(d, sides, size), size]
    if is_nearest:
        return call(args, options, lambda: ask_peers(name, *args, **options))
    args[1] = (args[1] + d.rng.normal(0, 0.002, (2, 3))).astype(d.pick(FLOAT32, FLOAT64))
    reach = 8 * max(*sides, *size)
    return call(
        args,
        options,
        lambda: blended(ask_peers("warpExactly", *args, **options), x, options, 32, reach),
    )


@cases("image.gaussianBlur image.filter image.sobel", weight=2)
def weighted_sum(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS), mode=d.choice(MODES))
    x = images(d, d.dtype(PIXELS), options, TAME)
    if name == "image.gaussianBlur":
        sigmas = [d.pick(0, 1, d.uniform(0.1, 3), d.uniform(3, 30)) for _ in range(2)]
        options |= d.options(truncate=d.uniform(0, 5))
        argument, error = d.pick(sigmas, sigmas[0]), 8 + 10 * max(sigmas)
    elif name == "image.filter":
        argument = d.array(d.dtype(REALS), (d.randint(1, 7), d.randint(1, 9)), TAME)
        error = (2 + argument.size) * abs(argument.astype(FLOAT64)).sum()
    else:
        axis = height_axis(x, options.get("layout", "NHWC")) + d.pick(0, 1)
        argument, error = d.axis(x.ndim) if d.chance(0.05) else axis, 32
    if name != "image.gaussianBlur" and d.chance(0.4):
        options["dtype"] = d.choice(PIXELS)
    return call(
        [x, argument],
        options,
        lambda: blended(ask_peers(name, x, argument, **options), x, options, error),
    )


@cases("image.erode image.dilate image.median", weight=2)
def rank_filter(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS), mode=d.choice(MODES))
    x = images(d, d.dtype([*REALS, UINT8, UINT8]), options, STYLES)
    longest = 20 if x.size < 2**12 else 6
    size = d.pick(3, 5, d.randint(1, longest), [d.randint(1, longest), d.randint(1, longest)])
    return call([x, size], options, lambda: AnyTie(ask_peers(name, x, size, **options)))


@cases("image.label")
def label(d: Draw, name: str) -> Case:
    shape = d.pick(d.shape(2, limit=2**17), (d.randint(1, 60), d.randint(1, 60)))
    mask = d.rng.random(shape) < d.uniform(0.2, 0.8) if d.chance(0.6) else d.array(None, shape)
    options = d.options(connectivity=d.pick(1, 2, 4, 8, 8))
    return call([mask], options, lambda: ask_peers(name, mask, **options))


@cases("image.rgbToGray")
def gray(d: Draw, name: str) -> Case:
    options = d.options(layout=d.choice(LAYOUTS))
    x = images(d, d.dtype(PIXELS), options, [*TAME, "spread"], d.pick(3, 4))
    return call([x], options, lambda: blended(ask_peers(name, x, **options), x, options, 4))


@cases("image.colormap")
def colormap(d: Draw, name: str) -> Case:
    values = d.array(d.dtype(REALS), d.shape(limit=2**16))
    options = d.options(
        name=d.pick("gray", "magma", "inferno", "plasma", "coolwarm"),
        min=d.uniform(-3, 0.5),
        max=d.uniform(0.5, 100),
    )
    return call([values], options, lambda: ask_peers(name, values, **options))


def boxes(d: Draw, count: int) -> np.ndarray:
    """Some have no area, and in integers many overlaps equal a threshold."""
    corners = d.rng.uniform(0, d.pick(3, 10, math.sqrt(count) + 1), (count, 2))
    dtype = d.dtype([each for each in REALS if each != BOOL])
    return np.hstack([corners, corners + d.rng.uniform(0, 8, (count, 2))]).astype(dtype)


def box_count(d: Draw, limit: int) -> int:
    return 0 if d.chance(0.03) else d.size(limit)


@cases("image.boxIou")
def box_iou(d: Draw, name: str) -> Case:
    a, b = boxes(d, box_count(d, 300)), boxes(d, box_count(d, 300))
    return call([a, b], {}, lambda: ask_peers(name, a, b))


@cases("image.nms", weight=2)
def nms(d: Draw, name: str) -> Case:
    count = box_count(d, 2000)
    args = [boxes(d, count), d.array(d.dtype(REALS), (count,))]
    options = d.options(
        iouThreshold=d.pick(0, 0.25, 1, d.random(), d.random()),
        scoreThreshold=d.pick(0, 0.3, -1.5),
        classes=d.array(d.dtype(REALS), (count,), ["few"]),
        maxCount=d.randint(0, count + 3),
    )
    is_eager = "maxCount" not in options
    return call(args, options, lambda: ask_peers(name, *args, **options), eager=is_eager)
