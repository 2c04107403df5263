"""Puts an array's values into memory in some layout, by views that both sides can apply."""

from dataclasses import dataclass
from random import Random

import numpy as np

LAYOUTS = ["C", "C", "C", "F", "permuted", "offset", "padded", "reversed", "stepped", "mixed"]
FILLER = 0x55

# How an axis of n elements lies in a longer one: that length, and the slice.
AXES = {
    "whole": (lambda n: n, ":"),
    "padded": (lambda n: n + 2, "1:-1"),
    "reversed": (lambda n: n, "::-1"),
    "stepped": (lambda n: 2 * n + 1, "1::2"),
    "backward": (lambda n: 3 * n, "::-3"),
}
SLICES = {
    text: slice(*(int(n) if n else None for n in text.split(":"))) for _, text in AXES.values()
}


@dataclass
class Placement:
    layout: str
    base: np.ndarray
    views: list[tuple[str, object]]

    def view(self, base: np.ndarray) -> np.ndarray:
        for kind, argument in self.views:
            if kind == "get":
                base = base[tuple(SLICES[text] for text in argument.split(","))]
            elif kind != "broadcast":
                base = getattr(base, kind)(argument)
        return base

    def differs_outside(self, memory: np.ndarray) -> bool:
        restored = memory.copy()
        self.view(restored)[...] = self.view(self.base)
        return restored.tobytes() != self.base.tobytes()


def plan(shape: tuple[int, ...], layout: str, random: Random) -> tuple[list[int], list]:
    rank = len(shape)
    if layout == "offset":
        return [int(np.prod(shape)) + 2], [("get", "1:-1"), ("reshape", shape)]
    if layout == "C" or rank == 0:
        return list(shape), []
    order = list(range(rank))
    if layout == "F":
        order.reverse()
    elif layout in ("permuted", "mixed"):
        random.shuffle(order)
    kinds = [random.choice(list(AXES)) if layout == "mixed" else layout for _ in order]
    # Growing only the last two axes keeps the memory small at high ranks.
    axes = [
        AXES[k if k in AXES and (k == "reversed" or i >= rank - 2) else "whole"]
        for i, k in enumerate(kinds)
    ]
    base = [grow(shape[axis]) for axis, (grow, _) in zip(order, axes)]
    inverse = [order.index(axis) for axis in range(rank)]
    return base, [("get", ",".join(text for _, text in axes)), ("transpose", inverse)]


def place(x: np.ndarray, random: Random, *, writable: bool) -> Placement:
    """An axis along which `x` has stride 0 stays a broadcast, unless it must be writable."""
    is_broadcast = not writable and x.size > 0 and 0 in x.strides
    values = x[tuple(slice(None if s else 1) for s in x.strides)] if is_broadcast else x
    layout = random.choice(LAYOUTS)
    shape, views = plan(values.shape, layout, random)
    placement = Placement(layout, np.empty(shape, x.dtype), views)
    placement.base.reshape(-1).view("uint8").fill(FILLER)
    placement.view(placement.base)[...] = values
    if is_broadcast:
        placement.layout += " broadcast"
        views.append(("broadcast", x.shape))
    return placement
