"""What torch.optim does with a list of gradients. PyTorch is imported only when it is asked."""

from collections.abc import Sequence

import numpy as np

CLASSES = {"sgd": "SGD", "adam": "Adam", "adamw": "AdamW"}


def steps_of(
    name: str,
    options: dict,
    start: Sequence[np.ndarray],
    gradients: Sequence[Sequence[np.ndarray]],
    rates: Sequence[float | None] = (),
) -> list[list[np.ndarray]]:
    """The parameters after each step. A rate other than None is set before its step."""
    import torch

    params = [torch.from_numpy(np.array(x)) for x in start]
    keywords = {key.replace("Decay", "_decay"): value for key, value in options.items()}
    optimizer, steps = getattr(torch.optim, CLASSES[name])(params, **keywords), []
    for at, given in enumerate(gradients):
        if at < len(rates) and rates[at] is not None:
            optimizer.param_groups[0]["lr"] = rates[at]
        for param, gradient in zip(params, given, strict=True):
            param.grad = torch.from_numpy(np.array(gradient))
        optimizer.step()
        steps.append([param.numpy().copy() for param in params])
    return steps
