"""One case from start to end: how it is called, what NumPy says, and the verdict on a reply."""

from typing import Any

import numpy as np
from asking import REFUSALS, ask, transform
from case import MAKERS, Case, Program, Step
from compare import Difference, array_of, compare, require, stored
from draw import Draw
from layouts import Placement, place
from link import decode, encode
from oracle.dtypes import can_cast, promote
from oracle.names import namesake


class Trial:
    def __init__(self, seed: int, name: str, number: int, blob: bytearray) -> None:
        """Appends the memory of the case's arrays to `blob`."""
        self.name, self.label = name, f"{name}:{number}"
        draw = Draw(seed, name, number)
        try:
            case = MAKERS[name](draw, name)
        except Exception as error:
            error.add_note(f"while making {self.label}")
            raise
        try:
            self.expected = (
                case.answer() if case.answer else ask(namesake(name), case.args, case.options)
            )
        except REFUSALS as refusal:
            self.expected = refusal

        # A job may not write to its inputs.
        traced = [] if case.eager else ["compile"] if case.writes else ["compile", "offload"]
        self.mode = draw.choice(
            ["function"] * 7 + ["method"] * 3 * case.method + traced * (8 if name == "fused" else 1)
        )
        arrays = (arg for arg in case.args if isinstance(arg, np.ndarray))
        self.written = next(arrays) if case.writes else None
        if (
            case.out
            and self.mode != "offload"
            and array_of(self.expected) is not None
            and draw.chance(0.3)
        ):
            self.written = self.choose_out(draw, case)
            case.options = case.options | {"out": self.written}
        self.steps = case.steps or [(name, [*case.args, *([case.options] if case.options else [])])]

        self.arrays: list[np.ndarray] = []
        steps = encode(self.steps, self.number_of)
        result = encode(
            Step(len(steps) - 1) if case.result is None else case.result, self.number_of
        )
        self.placements = [place(x, draw, writable=x is self.written) for x in self.arrays]
        arrays = [
            describe(placement, blob, owned=draw.chance(0.5)) for placement in self.placements
        ]
        self.request = {"arrays": arrays, "steps": steps, "result": result, "mode": self.mode}

    def number_of(self, x: np.ndarray) -> int:
        if not any(x is known for known in self.arrays):
            self.arrays.append(x)
        return next(i for i, known in enumerate(self.arrays) if x is known)

    def choose_out(self, draw: Draw, case: Case) -> np.ndarray:
        """An input, or a new array, at times of another dtype."""
        result = array_of(self.expected)
        alike = [
            x
            for x in case.args
            if isinstance(x, np.ndarray) and (x.dtype, x.shape) == (result.dtype, result.shape)
        ]
        if alike and draw.chance(0.4):
            return draw.choice(alike)
        dtype = draw.dtype() if self.name != "quantize" and draw.chance(0.25) else result.dtype
        if can_cast(result.dtype, dtype, "same_kind"):
            if (
                case.answer_in
                and "dtype" not in case.options
                and promote(result.dtype, dtype) == dtype != result.dtype
            ):
                self.expected = case.answer_in(dtype)
            self.expected = stored(self.expected, dtype)
        else:
            self.expected = TypeError(f"cannot store {result.dtype} in {dtype}")
        return np.full(result.shape, 85).astype(dtype)

    @property
    def is_refused(self) -> bool:
        return isinstance(self.expected, Exception)

    def judge(self, reply: dict, blob: bytes) -> None:
        """Raises a `Difference` unless the reply agrees with NumPy."""
        threw = "message" in reply
        for x, placement, offset in zip(self.arrays, self.placements, reply["memory"]):
            if offset is not None:
                require(
                    x is self.written and not threw, "changed an array that it must leave alone"
                )
                base = placement.base
                memory = np.frombuffer(blob, base.dtype, base.size, offset).reshape(base.shape)
                require(not placement.differs_outside(memory), "wrote outside its target")
        if threw:
            is_coded = str(reply["code"]).startswith(("ERR_ND_", "ERR_ASSERTION"))
            require(self.is_refused and is_coded, f"threw {reply['code']}: {reply['message']}")
        elif self.is_refused:
            raise Difference(f"gave a result, but NumPy raises {self.expected!r}")
        else:
            compare(decode(reply["value"], blob), self.expected)

    def show(self, *, values: bool, at: tuple[int, ...] | None = None) -> str:
        """The calls. With `at`, each array that broadcasts to the result shows that element."""

        def leaf(x: Any) -> Any:
            if isinstance(x, Program):
                return transform(x.steps, leaf)
            if not isinstance(x, np.ndarray):
                return x.name if isinstance(x, np.dtype) else x
            text = f"{x.dtype}{list(x.shape)} {self.placements[self.number_of(x)].layout}"
            result = array_of(self.expected)
            if values or x.size <= 6:
                return f"{text} {np.array2string(x, separator=',', floatmode='unique', threshold=200)}".replace(
                    "\n", ""
                )
            if (
                at
                and result is not None
                and all(m in (1, n) for m, n in zip(x.shape[::-1], result.shape[::-1]))
                and x.ndim <= len(at)
            ):
                return f"{text} here {np.broadcast_to(x, result.shape)[at]!s}"
            return text

        calls = "; ".join(
            f"{name}({str(transform(args, leaf))[1:-1]})" for name, args in self.steps
        )
        return f"{self.mode} {calls}".replace("'", "")


def describe(placement: Placement, blob: bytearray, *, owned: bool) -> dict:
    base, start = placement.base, len(blob)
    blob += base.tobytes()
    span = [start, len(blob)]
    return {
        "dtype": base.dtype.name,
        "base": base.shape,
        "span": span,
        "owned": owned,
        "views": placement.views,
    }
