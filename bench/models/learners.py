"""The models of learners.mjs in PyTorch, with fused optimisers."""

import math
from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch import Tensor

CLASSES = 10
HEAD_WIDTH = 32

Loss = Callable[[Tensor, Tensor], Tensor]
Learner = tuple[Loss, torch.optim.Optimizer]


class Parameters:
    """Takes them from one list of numbers, as weights.mjs does."""

    def __init__(self, numbers: Tensor) -> None:
        self.numbers = numbers
        self.all: list[Tensor] = []

    def take(self, shape: tuple[int, ...], scale: float, centre: float = 0) -> Tensor:
        part, self.numbers = self.numbers[: math.prod(shape)], self.numbers[math.prod(shape) :]
        values = part.reshape(shape) * scale + centre
        if len(shape) == 4:
            # PyTorch trains faster with the channels last.
            values = values.contiguous(memory_format=torch.channels_last)
        self.all.append(values.requires_grad_())
        return values

    def layer(self, outputs: int, *inputs: int) -> tuple[Tensor, Tensor]:
        weight = self.take((outputs, *inputs), math.sqrt(3 / math.prod(inputs)))
        return weight, self.take((outputs,), 0.1)

    def norm(self, width: int) -> tuple[Tensor, Tensor]:
        return self.take((width,), 0.1, 1), self.take((width,), 0.1)


def logistic_regression(p: Parameters, shape: torch.Size) -> Learner:
    out = p.layer(CLASSES, shape[1])

    def loss(x: Tensor, y: Tensor) -> Tensor:
        return F.cross_entropy(F.linear(x, *out), y)

    return loss, torch.optim.SGD(p.all, lr=0.01, fused=True)


def mlp(p: Parameters, shape: torch.Size) -> Learner:
    first, second, out = p.layer(256, shape[1]), p.layer(128, 256), p.layer(CLASSES, 128)

    def loss(x: Tensor, y: Tensor) -> Tensor:
        hidden = F.linear(F.linear(x, *first).relu_(), *second).relu_()
        return F.cross_entropy(F.linear(hidden, *out), y)

    return loss, torch.optim.Adam(p.all, lr=1e-4, fused=True)


def cnn(p: Parameters, shape: torch.Size) -> Learner:
    stages = [p.layer(32, shape[1], 3, 3), p.layer(64, 32, 3, 3)]
    out = p.layer(CLASSES, 64 * (shape[2] // 4) * (shape[3] // 4))

    def loss(x: Tensor, y: Tensor) -> Tensor:
        x = x.contiguous(memory_format=torch.channels_last)
        for stage in stages:
            x = F.max_pool2d(F.conv2d(x, *stage, padding=1).relu_(), 2)
        return F.cross_entropy(F.linear(x.flatten(1), *out), y)

    return loss, torch.optim.SGD(p.all, lr=1e-3, momentum=0.9, fused=True)


def encoder_layer(p: Parameters, shape: torch.Size) -> Learner:
    batch, tokens, width = shape
    *projections, output = (p.layer(width, width) for _ in range(4))
    first_norm = p.norm(width)
    up, down = p.layer(4 * width, width), p.layer(width, 4 * width)
    second_norm = p.norm(width)

    def loss(x: Tensor, y: Tensor) -> Tensor:
        heads = [F.linear(x, *each).view(batch, tokens, -1, HEAD_WIDTH) for each in projections]
        mixed = F.scaled_dot_product_attention(*(each.transpose(1, 2) for each in heads))
        joined = mixed.transpose(1, 2).reshape(shape)
        attended = F.layer_norm(F.linear(joined, *output) + x, [width], *first_norm)
        fed = F.linear(F.gelu(F.linear(attended, *up)), *down)
        return F.mse_loss(F.layer_norm(fed + attended, [width], *second_norm), y)

    return loss, torch.optim.AdamW(p.all, lr=1e-4, fused=True)


def start_training(
    build: Callable[[Parameters, torch.Size], Learner], numbers: Tensor, x: Tensor, y: Tensor
) -> Callable[[], Tensor]:
    """A step that has been taken twice. The harness runs in inference mode, which a step leaves."""
    with torch.inference_mode(False):
        x, y = x.clone(), y.clone()
        loss, optimizer = build(Parameters(numbers.clone()), x.shape)

    def step() -> Tensor:
        with torch.inference_mode(False):
            optimizer.zero_grad()
            value = loss(x, y)
            value.backward()
            optimizer.step()
            return value.detach()

    step()
    step()
    return step
