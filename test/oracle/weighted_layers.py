"""Linear layers, convolutions and attention, from PyTorch in float64, with stridewise's options."""

import warnings
from typing import Any

import numpy as np

ACTIVATIONS = {
    "relu": "relu",
    "relu6": "relu6",
    "leakyRelu": "leaky_relu",
    "elu": "elu",
    "gelu": "gelu",
    "silu": "silu",
    "mish": "mish",
    "hardsigmoid": "hardsigmoid",
    "hardswish": "hardswish",
    "sigmoid": "sigmoid",
    "tanh": "tanh",
}


def functional(name: str, *arrays: np.ndarray | None, **options: Any) -> np.ndarray:
    """PyTorch takes seconds to load, so only the cases that need it do that."""
    import torch

    def tensor(x: np.ndarray | None) -> Any:
        return None if x is None else torch.tensor(x.astype(bool if x.dtype == bool else "float64"))

    try:
        with warnings.catch_warnings(action="ignore"):
            return getattr(torch.nn.functional, name)(*map(tensor, arrays), **options).numpy()
    except RuntimeError as error:
        raise ValueError(error) from error


def activated(x: np.ndarray, activation: str | None) -> np.ndarray:
    return x if activation is None else functional(ACTIVATIONS[activation], x)


def linear(
    x: np.ndarray, weight: np.ndarray, bias: np.ndarray | None = None, activation: str | None = None
) -> np.ndarray:
    return activated(functional("linear", x, weight, bias), activation)


def convolution(
    name: str,
    x: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray | None = None,
    activation: str | None = None,
    layout: str = "NCHW",
    **options: Any,
) -> np.ndarray:
    """`name` is stridewise's."""
    channels = 1 - weight.ndim
    if "outputPadding" in options:
        options["output_padding"] = options.pop("outputPadding")
    planes = x if layout == "NCHW" else np.moveaxis(x, -1, channels)
    result = functional(name.replace("Transpose", "_transpose"), planes, weight, bias, **options)
    return activated(result if layout == "NCHW" else np.moveaxis(result, channels, -1), activation)


def attention(
    q: np.ndarray,
    k: np.ndarray,
    v: np.ndarray,
    mask: np.ndarray | None = None,
    causal: bool = False,
    scale: float | None = None,
) -> np.ndarray:
    """PyTorch takes no mask beside `is_causal`, so the two are joined here."""
    if mask is not None:
        mask = np.where(mask, 0, -np.inf) if mask.dtype == bool else mask.astype("float64")
        mask = mask + np.zeros((q.shape[-2], k.shape[-2]))
    if causal:
        future = np.triu(np.full((q.shape[-2], k.shape[-2]), -np.inf), 1)
        mask = future if mask is None else mask + future
    is_grouped = min(q.ndim, k.ndim) > 2 and q.shape[-3] > k.shape[-3] > 1
    return functional(
        "scaled_dot_product_attention", q, k, v, mask, scale=scale, enable_gqa=is_grouped
    )


def packed(weight: np.ndarray, dtype: str) -> dict[str, np.ndarray]:
    if dtype != "int8":
        return {"values": weight.astype(dtype)}
    others = tuple(range(1, weight.ndim))
    largest = np.abs(weight.astype("float32")).max(others, initial=0, keepdims=True)
    scale = np.maximum(largest / np.float32(127), np.finfo("float32").tiny)
    wide = weight if weight.dtype == "float64" else weight.astype("float32")
    return {"values": np.rint(wide / scale).astype("int8"), "scale": scale.ravel()}
