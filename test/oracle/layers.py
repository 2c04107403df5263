"""PyTorch's answers, in float64, for nd.nn's pooling, norms, losses and smaller layers.

Each function has the name and the arguments of ours, in snake case. PyTorch takes seconds to
import, so that waits for the first call.
"""

from typing import Any

import numpy as np

from oracle.dtypes import FLOAT64, FLOATS, cast, working
from oracle.names import snake


def result_dtype(x: np.ndarray) -> np.dtype:
    return x.dtype if x.dtype in FLOATS else FLOAT64


def functional() -> Any:
    import torch

    return torch.nn.functional


def tensor(x: np.ndarray, dtype: str = "float64") -> Any:
    import torch

    return torch.tensor(np.array(x, dtype, order="C"))


def beside(x: np.ndarray, other: np.ndarray | None) -> Any:
    """A weight, a statistic or a target is first cast to what `x` is computed in."""
    return None if other is None else tensor(cast(other, working(result_dtype(x))))


def in_layout(function: Any, x: np.ndarray, layout: str, channel_axis: int) -> Any:
    if layout == "NCHW":
        return function(tensor(x))
    return function(tensor(x).movedim(-1, channel_axis).contiguous()).movedim(channel_axis, -1)


def max_pool2d(x: np.ndarray, size: Any, layout: str = "NCHW", **options: Any) -> Any:
    return in_layout(lambda t: functional().max_pool2d(t, size, **options), x, layout, -3)


def avg_pool2d(x: np.ndarray, size: Any, layout: str = "NCHW", **options: Any) -> Any:
    return in_layout(lambda t: functional().avg_pool2d(t, size, **options), x, layout, -3)


def adaptive_avg_pool2d(x: np.ndarray, size: Any, layout: str = "NCHW") -> Any:
    return in_layout(lambda t: functional().adaptive_avg_pool2d(t, size), x, layout, -3)


def pixel_shuffle(x: np.ndarray, factor: int, layout: str = "NCHW") -> Any:
    return in_layout(lambda t: functional().pixel_shuffle(t, factor), x, layout, -3)


def lane_shape(x: np.ndarray, weight: Any, bias: Any) -> tuple[int, ...]:
    return next((each.shape for each in (weight, bias) if each is not None), x.shape[-1:])


def layer_norm(x: np.ndarray, weight: Any = None, bias: Any = None, epsilon: float = 1e-5) -> Any:
    shape = lane_shape(x, weight, bias)
    return functional().layer_norm(tensor(x), shape, beside(x, weight), beside(x, bias), epsilon)


def rms_norm(x: np.ndarray, weight: Any = None, bias: Any = None, epsilon: Any = None) -> Any:
    """PyTorch's has no bias, and takes its usual epsilon from the dtype that it computes in."""
    usual = float(np.finfo(working(result_dtype(x))).eps)
    shape, epsilon = lane_shape(x, weight, bias), usual if epsilon is None else epsilon
    result = functional().rms_norm(tensor(x), shape, beside(x, weight), epsilon)
    return result if bias is None else result + beside(x, bias)


def group_norm(
    x: np.ndarray,
    groups: int,
    weight: Any = None,
    bias: Any = None,
    epsilon: float = 1e-5,
    layout: str = "NCHW",
) -> Any:
    import torch

    # The function in `functional` refuses a lone group of one element, and this one a lone bias.
    weight = np.ones(bias.shape) if weight is None and bias is not None else weight
    affine = beside(x, weight), beside(x, bias)

    def apply(t: Any) -> Any:
        # With three axes it never takes its kernel for channels last, which loses digits.
        flat = t.reshape(*t.shape[:2], t.shape[2:].numel())
        return torch.group_norm(flat, groups, *affine, epsilon).reshape(t.shape)

    return in_layout(apply, x, layout, 1)


def batch_norm(
    x: np.ndarray,
    mean: np.ndarray,
    variance: np.ndarray,
    weight: Any = None,
    bias: Any = None,
    epsilon: float = 1e-5,
    layout: str = "NCHW",
) -> Any:
    lists = [beside(x, each) for each in (mean, variance, weight, bias)]
    return in_layout(lambda t: functional().batch_norm(t, *lists, eps=epsilon), x, layout, 1)


def normalize(x: np.ndarray, axis: Any = None) -> Any:
    return functional().normalize(tensor(x), dim=min(1, x.ndim - 1) if axis is None else axis)


def embedding(ids: np.ndarray, weight: np.ndarray) -> Any:
    return functional().embedding(tensor(ids, "int64"), tensor(weight))


def rope(
    x: np.ndarray, positions: np.ndarray, base: float = 10000, interleaved: bool = False
) -> Any:
    """As a product of complex numbers, which each pair of elements is."""
    import torch

    depth, values = x.shape[-1], tensor(x)
    if depth % 2:
        raise ValueError("an odd depth")
    missing = (1,) * (x.ndim - 1 - positions.ndim)
    aligned = tensor(positions).reshape(*positions.shape[:-1], *missing, positions.shape[-1], 1)
    turns = torch.exp(1j * aligned / base ** (tensor(np.arange(0, depth, 2)) / depth))
    if interleaved:
        turned = torch.complex(values[..., ::2], values[..., 1::2]) * turns
        return torch.stack([turned.real, turned.imag], -1).flatten(-2)
    turned = torch.complex(values[..., : depth // 2], values[..., depth // 2 :]) * turns
    return torch.cat([turned.real, turned.imag], -1)


def cross_entropy(logits: np.ndarray, labels: np.ndarray, **options: Any) -> Any:
    targets = beside(logits, labels) if labels.shape == logits.shape else tensor(labels, "int64")
    return functional().cross_entropy(tensor(logits), targets, **options)


def elementwise_loss(name: str) -> Any:
    def loss(x: np.ndarray, target: np.ndarray, **options: Any) -> Any:
        wanted = beside(x, np.broadcast_to(target, x.shape))
        return getattr(functional(), name)(tensor(x), wanted, **options)

    return loss


mse_loss = elementwise_loss("mse_loss")
huber_loss = elementwise_loss("huber_loss")
binary_cross_entropy_with_logits = elementwise_loss("binary_cross_entropy_with_logits")


def ask_pytorch(name: str, *args: Any, **options: Any) -> np.ndarray:
    """`name` and the options are spelt as ours are. Raises a `ValueError` where PyTorch refuses."""
    function = globals()[snake(name.removeprefix("nn."))]
    try:
        result = function(*args, **{snake(key): value for key, value in options.items()})
    except RuntimeError as refusal:
        raise ValueError(str(refusal)) from refusal
    return np.array(result.numpy(), order="C")
