"""What a case is, and the table of the functions that make them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any


class BigInt(int):
    """Sent as a JavaScript bigint."""


@dataclass(frozen=True)
class Step:
    """The result of an earlier call in the same case."""

    index: int


@dataclass(frozen=True)
class Function:
    """An export, passed as a callback."""

    name: str


@dataclass(frozen=True)
class Parameter:
    """An argument of the `Program` that it stands in."""

    index: int


@dataclass
class Program:
    """A function made of calls, passed as a callback. It returns the last result by default."""

    steps: list[tuple[str, list]]
    result: Any = None


@dataclass
class Case:
    args: list
    options: dict = field(default_factory=dict)
    answer: Callable[[], Any] | None = None
    """Gives what is expected, or raises where NumPy refuses. By default, NumPy's namesake."""
    out: bool = False
    """Whether the op takes `out`."""
    answer_in: Callable[[Any], Any] | None = None
    """For an op that computes in the dtype of a wider `out`: what is expected in that dtype."""
    method: bool = True
    """Whether a method of that name takes the first argument as `this`."""
    eager: bool = False
    """Whether `compile` and `offload` refuse the call, by their documented rules."""
    writes: bool = False
    """Whether the op changes the first array among its arguments."""
    steps: list[tuple[str, list]] | None = None
    """Several calls, in place of the one that `args` and `options` describe."""
    result: Any = None
    """What to return of the steps; the last by default."""


MAKERS: dict[str, Callable[..., Case]] = {}
WEIGHTS: dict[str, int] = {}


def cases(names: str, weight: int = 1) -> Callable:
    """Registers a function from a `Draw` and an op's name to a `Case`."""

    def register(make: Callable[..., Case]) -> Callable[..., Case]:
        for name in names.split():
            assert name not in MAKERS, name
            MAKERS[name], WEIGHTS[name] = make, weight
        return make

    return register
