"""The pipe to `executor.mjs`, and the encoding of values that cross it."""

import json
import math
import os
import signal
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from case import BigInt, Function, Parameter, Program, Step


class Executor:
    """A Node process at one SIMD level, or at the default one."""

    def __init__(self, level: str | None = None) -> None:
        command = [os.environ["STRIDEWISE_NODE"], str(Path(__file__).with_name("executor.mjs"))]
        env = os.environ | ({"STRIDEWISE_SIMD": level} if level else {})
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe)
        self.info, _ = self.receive()
        self.level: str = self.info["simd"]
        if level not in (None, self.level):
            raise RuntimeError(f"asked for {level}, but got {self.level}")

    def receive(self) -> tuple[Any, bytes]:
        read = self.process.stdout.read
        if len(lengths := read(8)) < 8:
            status = self.process.wait()
            cause = signal.Signals(-status).name if status < 0 else f"status {status}"
            raise ChildProcessError(f"Node ended with {cause}")
        text, blob = struct.unpack("<II", lengths)
        return json.loads(read(text)), read(blob)

    def run(self, requests: bytes, blob: bytearray) -> tuple[list[dict], bytes]:
        for part in (struct.pack("<II", len(requests), len(blob)), requests, blob):
            self.process.stdin.write(part)
        self.process.stdin.flush()
        return self.receive()


def encode(value: Any, number_of: Callable[[np.ndarray], int]) -> Any:
    """An argument as JSON, with each array replaced by its number."""
    match value:
        case None | bool() | str():
            return value
        case np.ndarray():
            return {"$array": number_of(value)}
        case np.dtype():
            return value.name
        case int():
            is_big = isinstance(value, BigInt) or abs(value) >= 2**53
            return {"$bigint": str(int(value))} if is_big else value
        case float():
            return {"$number": json.dumps(value)}
        case complex():
            return encode({"re": value.real, "im": value.imag}, number_of)
        case list() | tuple():
            return [encode(item, number_of) for item in value]
        case dict():
            return {key: encode(item, number_of) for key, item in value.items()}
        case slice():
            return ":".join(
                "" if n is None else str(n) for n in (value.start, value.stop, value.step)
            )
        case Step():
            return {"$step": value.index}
        case Parameter():
            return {"$parameter": value.index}
        case Program():
            result = Step(len(value.steps) - 1) if value.result is None else value.result
            return {"$program": encode([value.steps, result], number_of)}
        case Function():
            return {"$function": value.name}
    if value is Ellipsis:
        return "..."
    raise NotImplementedError(repr(value))


def decode(value: Any, blob: bytes) -> Any:
    match value:
        case {"$array": [dtype, shape, offset]}:
            return np.frombuffer(blob, dtype, math.prod(shape), offset).reshape(shape)
        case {"$number": text}:
            return float(text)
        case {"$bigint": text}:
            return int(text)
        case list():
            return [decode(item, blob) for item in value]
        case dict():
            return {key: decode(item, blob) for key, item in value.items()}
    return value
