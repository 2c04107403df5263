"""The answers of PyTorch, torchvision, SciPy and OpenCV for nd.image.

Each function has the name and the arguments of ours, in snake case. One that blends pixels gives
float64, which `stored_as` rounds. Slow imports wait for the first call.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import ndimage

from oracle.dtypes import FLOAT64, FLOATS, cast, promote, working
from oracle.layers import functional, tensor
from oracle.names import snake

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]
UINT8 = np.dtype("uint8")


def stored_as(exact: np.ndarray, dtype: np.dtype) -> np.ndarray:
    return cast(np.rint(exact) if dtype == UINT8 else exact, dtype)


def height_axis(x: np.ndarray, layout: str) -> int:
    return x.ndim - (2 if x.ndim == 2 or layout == "NCHW" else 3)


def by_plane(function: Callable, x: np.ndarray, layout: str, size: Any = None) -> np.ndarray:
    """Maps each channel of each image, as a matrix, to one of `size` in the same dtype."""
    axes = [height_axis(x, layout), height_axis(x, layout) + 1]
    planes = np.moveaxis(x, axes, [-2, -1])
    result = np.empty((*planes.shape[:-2], *(size or planes.shape[-2:])), x.dtype)
    for at in np.ndindex(planes.shape[:-2] if result.size else 0):
        result[at] = function(np.ascontiguousarray(planes[at]))
    return np.ascontiguousarray(np.moveaxis(result, [-2, -1], axes))


def per_channel(values: Any, x: np.ndarray, layout: str) -> np.ndarray:
    """One value, or one for each channel, in a shape that broadcasts against the images."""
    values = np.asarray(values)
    return values.reshape(-1, 1, 1) if layout == "NCHW" and x.ndim > 2 else values


def resize(
    x: np.ndarray, size: list, method: str = "bilinear", layout: str = "NHWC", **rule: Any
) -> np.ndarray:
    def interpolate(plane: np.ndarray, size: list, dtype: str) -> np.ndarray:
        batch = tensor(plane, dtype)[None, None]
        return functional().interpolate(batch, size, mode=method, **rule)[0, 0].numpy()

    if method != "nearest":
        # PyTorch's antialiasing goes wrong down a single column, so each axis is made the width.
        def both_axes(plane: np.ndarray) -> np.ndarray:
            across = interpolate(plane, [len(plane), size[1]], "float64")
            return interpolate(across.T, [size[1], size[0]], "float64").T

        return by_plane(both_axes, x.astype(FLOAT64), layout, size)
    for axis, length in enumerate(size, height_axis(x, layout)):
        chosen = interpolate(np.arange(x.shape[axis])[None], [1, length], "float32")[0]
        x = x.take(chosen.astype(int), axis)
    return x


def warp_affine(
    x: np.ndarray,
    matrix: np.ndarray,
    size: list,
    method: str = "bilinear",
    fill: Any = 0,
    layout: str = "NHWC",
) -> np.ndarray:
    """OpenCV rounds each position, to 1/32 of a pixel where it blends, and has float32 weights."""
    import cv2

    flags = {"nearest": cv2.INTER_NEAREST, "bilinear": cv2.INTER_LINEAR, "bicubic": cv2.INTER_CUBIC}

    def warp(plane: np.ndarray) -> np.ndarray:
        return cv2.warpAffine(plane, matrix.astype(FLOAT64), size[::-1], flags=flags[method])

    fill = per_channel(cast(np.asarray(fill), x.dtype), x, layout)
    if method != "nearest":
        fill = fill.astype(FLOAT64)
        return by_plane(warp, x.astype(FLOAT64) - fill, layout, size) + fill
    numbers = np.arange(1, x.size + 1, dtype="int32").reshape(x.shape)
    chosen = by_plane(warp, numbers, layout, size)
    return np.where(chosen > 0, x.ravel()[chosen - 1], fill)


def warp_exactly(
    x: np.ndarray,
    matrix: np.ndarray,
    size: list,
    method: str = "bilinear",
    fill: Any = 0,
    layout: str = "NHWC",
) -> np.ndarray:
    """The same blend with no position rounded, from PyTorch's `grid_sample`."""
    inverse = np.linalg.inv(np.vstack([matrix.astype(FLOAT64), [0, 0, 1]]))[:2]
    rows, columns = np.indices(size)
    positions = np.stack([columns, rows, np.ones(size)], -1) @ inverse.T

    def sample(plane: np.ndarray) -> np.ndarray:
        grid = tensor((2 * positions + 1) / plane.shape[::-1] - 1)[None]
        batch = tensor(plane)[None, None]
        return functional().grid_sample(batch, grid, method, align_corners=False)[0, 0].numpy()

    fill = per_channel(cast(np.asarray(fill), x.dtype).astype(FLOAT64), x, layout)
    return by_plane(sample, x.astype(FLOAT64) - fill, layout, size) + fill


def gaussian_blur(x: np.ndarray, sigma: Any, layout: str = "NHWC", **options: Any) -> np.ndarray:
    return by_plane(
        lambda plane: ndimage.gaussian_filter(plane, sigma, **options), x.astype(FLOAT64), layout
    )


def padded_filter(function: Callable, plane: np.ndarray, window: Any, mode: str) -> np.ndarray:
    """SciPy's filters of two axes go wrong where they reflect many times, so NumPy pads there."""
    height, width = np.broadcast_to(window, 2)
    if mode != "reflect" or (height <= plane.shape[0] and width <= plane.shape[1]):
        return function(plane)
    padded = np.pad(plane, [(height, height), (width, width)], "symmetric")
    return function(padded)[height:-height, width:-width]


def filter(
    x: np.ndarray, kernel: np.ndarray, mode: str = "reflect", layout: str = "NHWC"
) -> np.ndarray:
    def correlate(plane: np.ndarray) -> np.ndarray:
        return ndimage.correlate(plane, kernel.astype(FLOAT64), mode=mode)

    return by_plane(
        lambda plane: padded_filter(correlate, plane, kernel.shape, mode), x.astype(FLOAT64), layout
    )


def sobel(x: np.ndarray, axis: int, mode: str = "reflect", layout: str = "NHWC") -> np.ndarray:
    own_axis = [height_axis(x, layout), height_axis(x, layout) + 1].index(range(x.ndim)[axis])
    return by_plane(
        lambda plane: ndimage.sobel(plane, own_axis, mode=mode), x.astype(FLOAT64), layout
    )


def rank_filter(function: Callable) -> Callable:
    """SciPy gets each pixel's rank, since it has no half types, rounds int64 and cannot place NaN."""

    def apply(x: np.ndarray, size: Any, mode: str = "reflect", layout: str = "NHWC") -> np.ndarray:
        pixels = np.append(x.astype(working(x.dtype)), np.zeros(1, working(x.dtype)))
        values, ranks = np.unique(pixels, return_inverse=True)

        def choose(plane: np.ndarray) -> np.ndarray:
            return function(plane, size=size, mode=mode, cval=ranks[-1])

        chosen = by_plane(
            lambda plane: padded_filter(choose, plane, size, mode),
            ranks[:-1].reshape(x.shape),
            layout,
        )
        return values[chosen].astype(x.dtype)

    return apply


erode = rank_filter(ndimage.grey_erosion)
dilate = rank_filter(ndimage.grey_dilation)
median = rank_filter(ndimage.median_filter)


def label(mask: np.ndarray, connectivity: int = 4) -> dict[str, np.ndarray]:
    structure = ndimage.generate_binary_structure(2, 1 if connectivity in (1, 4) else 2)
    labels, count = ndimage.label((mask != 0).reshape(mask.shape[:2]), structure)
    return {"labels": labels.astype("int32").reshape(mask.shape), "count": np.array(count, "int32")}


def rgb_to_gray(x: np.ndarray, layout: str = "NHWC") -> np.ndarray:
    axis = -3 if layout == "NCHW" else -1
    red, green, blue = (x.astype(FLOAT64).take([channel], axis) for channel in range(3))
    return 0.299 * red + 0.587 * green + 0.114 * blue


def cool_to_warm() -> np.ndarray:
    """Moreland's diverging map: two straight lines that meet at grey, in a polar form of CIELAB."""
    to_xyz = np.array(
        [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    )
    white, grey_magnitude = to_xyz.sum(1), 88
    halves = []
    for end in [(59, 76, 192), (180, 4, 38)]:
        x, y, z = np.cbrt(to_xyz @ ((np.array(end) / 255 + 0.055) / 1.055) ** 2.4 / white)
        lightness, a, b = 116 * y - 16, 500 * (x - y), 200 * (y - z)
        magnitude, hue = math.hypot(lightness, a, b), math.atan2(b, a)
        saturation = math.acos(lightness / magnitude)
        spin = saturation * math.sqrt(grey_magnitude**2 - magnitude**2)
        spin /= magnitude * math.sin(saturation) * (1 if hue > -math.pi / 3 else -1)
        t = np.arange(128) / 127.5
        m, s, h = magnitude + t * (grey_magnitude - magnitude), saturation * (1 - t), hue + t * spin
        y = (m * np.cos(s) + 16) / 116
        roots = [y + m * np.sin(s) * np.cos(h) / 500, y, y - m * np.sin(s) * np.sin(h) / 200]
        linear = np.linalg.solve(to_xyz, np.array(roots) ** 3 * white[:, None]).T
        halves.append(1.055 * linear.clip(0) ** (1 / 2.4) - 0.055)
    return stored_as(255 * np.vstack([halves[0], halves[1][::-1]]), UINT8)


def palette(name: str) -> np.ndarray:
    import cv2

    steps = np.arange(256, dtype=UINT8)[:, None]
    if name == "gray":
        return steps.repeat(3, 1)
    if name == "coolwarm":
        return cool_to_warm()
    return cv2.applyColorMap(steps, getattr(cv2, f"COLORMAP_{name.upper()}"))[:, 0, ::-1]


def colormap(values: np.ndarray, name: str = "viridis", **ends: float) -> np.ndarray:
    values = values.astype(FLOAT64)
    finite = values[np.isfinite(values)] if np.isfinite(values).any() else np.zeros(1)
    low = ends.get("min", min(finite.min(), ends.get("max", np.inf)))
    high = ends.get("max", max(finite.max(), low))
    with np.errstate(all="ignore"):
        scale = 0.5 if np.isinf(high - low) else 1
        place = (values * scale - low * scale) / abs(high * scale - low * scale) * 256
    steps = np.nan_to_num(place).clip(0, 255).astype(int)
    return np.where(np.isnan(values)[..., None], np.uint8(0), palette(name)[steps])


def float_of(dtype: np.dtype) -> np.dtype:
    return dtype if dtype in FLOATS else FLOAT64


def box_iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    import torchvision

    dtype = float_of(promote(a.dtype, b.dtype))
    boxes = (tensor(each, working(dtype).name) for each in (a, b))
    return cast(torchvision.ops.box_iou(*boxes).numpy(), dtype)


def nms(
    boxes: np.ndarray,
    scores: np.ndarray,
    iou_threshold: float = 0.5,
    score_threshold: float | None = None,
    classes: np.ndarray | None = None,
    max_count: int | None = None,
) -> np.ndarray:
    import torchvision

    dtype = working(float_of(boxes.dtype)).name
    ranks = np.unique(scores.astype(working(scores.dtype)), return_inverse=True)[1]
    is_allowed = np.full(len(boxes), True)
    if score_threshold is not None:
        is_allowed = scores > cast(np.array(score_threshold), float_of(scores.dtype))
    classes = np.zeros(len(boxes)) if classes is None else classes
    kept = []
    for each in np.unique(classes):
        group = np.flatnonzero(is_allowed & (classes == each))
        inputs = tensor(boxes[group], dtype), tensor(ranks[group], dtype)
        kept += group[torchvision.ops.nms(*inputs, iou_threshold).numpy()].tolist()
    kept.sort(key=lambda index: (-ranks[index], index))
    return np.array(kept if max_count is None else (kept + [-1] * max_count)[:max_count], "int64")


def ask_peers(name: str, /, *args: Any, **options: Any) -> Any:
    """Takes our spelling of the name and the options. It leaves `dtype` to the caller."""
    keywords = {snake(key): value for key, value in options.items() if key != "dtype"}
    return globals()[snake(name.removeprefix("image."))](*args, **keywords)
