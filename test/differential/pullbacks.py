"""Cases that compare our derivatives with PyTorch's. PyTorch is imported only when one is made."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from asking import cast, epsilon, transform
from case import Case, Parameter, Program, Step
from compare import Near, finite_size
from draw import Draw
from oracle.dtypes import COMPLEXES

SMOOTH = ["normal", "positive"]
TIED = ["normal", "few"]
"""`few` has many ties and zeros, where the rules of PyTorch matter."""
A, B, C = (Parameter(index) for index in range(3))


def widest(x: np.ndarray) -> np.ndarray:
    return np.array(x, "complex128" if x.dtype in COMPLEXES else "float64")


def tensor(x: Any) -> Any:
    """A constant for PyTorch. Floats have full precision."""
    import torch

    if not isinstance(x, np.ndarray):
        return x
    return torch.from_numpy(widest(x) if x.dtype.kind not in "iub" else np.array(x))


def near_gradient(exact: np.ndarray, dtype: np.dtype, slack: float, size: float = 0) -> Near:
    """Allows `slack` epsilons of the largest element, or of `size`. Where PyTorch's answer is not
    finite, as at a pole or outside a domain, any result passes."""
    largest = max(finite_size(exact).max(initial=0), size)
    bound = slack * epsilon(dtype) * largest
    return Near(cast(exact, dtype), exact, bound, unsettled=~np.isfinite(exact))


def pullback_case(
    d: Draw,
    ours: Program | tuple[str, list],
    theirs: Callable[..., Any],
    inputs: Sequence[np.ndarray],
    *,
    slack: float = 64,
    eager: bool = False,
) -> Case:
    """Pulls random cotangents back through a function of `inputs`, which are float or complex.

    `ours` is one call, or a program, in which `A`, `B` and `C` stand for the inputs. `theirs` takes
    them as tensors of full precision. Both give one array, or a list of them.
    """
    import torch

    leaves = [tensor(x).requires_grad_() for x in inputs]
    results = theirs(*leaves)
    is_list = not torch.is_tensor(results)
    outputs = list(results) if is_list else [results]
    given = [
        d.array(np.dtype("complex64" if y.is_complex() else "float16"), y.shape, ["few"])
        for y in outputs
    ]

    def answer() -> list[Near]:
        total = sum((y.conj() * tensor(g)).real.sum() for y, g in zip(outputs, given))
        exact = torch.autograd.grad(total, leaves, allow_unused=True, materialize_grads=True)
        exact = [each.numpy(force=True) for each in exact]
        # A sum's terms may cancel, so its error is measured against theirs.
        size = max(1, *(finite_size(each).max(initial=0) for each in exact))
        return [near_gradient(each, x.dtype, slack, size) for each, x in zip(exact, inputs)]

    program = ours if isinstance(ours, Program) else Program([ours])
    steps = [("vjp", [program, *inputs]), (".pullback", [Step(0), given if is_list else given[0]])]
    return Case([], {}, answer, method=False, eager=eager, steps=steps)


def as_arrays(value: Any) -> Any:
    """Tensors as NumPy's arrays, through lists and dictionaries."""
    return transform(value, lambda x: x.numpy(force=True) if hasattr(x, "detach") else x)
