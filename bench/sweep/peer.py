"""Times batches of cells in NumPy and PyTorch at the request of peer.mjs."""

import base64
import functools
import json
import math
import sys
import time
import timeit
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import scipy
import torch

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent.parent))
from harness.peer import come_to_rest

# These match digest.mjs and ours.mjs.
SAMPLE_SIZE = 64
SAMPLE_STEP = 2_654_435_761
LONG_CALL_SECONDS = 0.02
CACHE_LINE = 64


class Unsupported(Exception):
    """The library has no such dtype or strides."""


@functools.cache
def read_values(file: str, dtype: str, size: int) -> np.ndarray:
    """Repeats the file's values in memory aligned as PyTorch would align it."""
    period = np.fromfile(file, "uint16" if dtype == "bfloat16" else dtype)
    memory = np.empty(size * period.itemsize + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    values = memory[start : start + size * period.itemsize].view(period.dtype)
    for i in range(0, size, max(period.size, 1)):
        values[i : i + period.size] = period[: size - i]
    return values


def read_input(spec: dict[str, Any], library: str) -> Any:
    values = read_values(spec["file"], spec["dtype"], math.prod(spec["shape"]))
    array = eval(spec["view"], {"x": values.reshape(spec["shape"])})
    if library == "numpy":
        if spec["dtype"] == "bfloat16":
            raise Unsupported
        return array
    if any(stride < 0 for stride in array.strides):
        raise Unsupported
    return torch.from_numpy(array).view(getattr(torch, spec["dtype"]))


def digest(value: Any) -> dict[str, Any]:
    is_bfloat16 = torch.is_tensor(value) and value.dtype == torch.bfloat16
    if torch.is_tensor(value):
        value = (value.float() if is_bfloat16 else value).numpy(force=True)
    array = np.asarray(value)
    steps = np.arange(min(array.size, SAMPLE_SIZE)) * SAMPLE_STEP
    sample = array.flat[array.size - 1 - steps % max(array.size, 1)].astype(np.complex128)
    return {
        "dtype": "bfloat16" if is_bfloat16 else array.dtype.name,
        "shape": array.shape,
        "sample": base64.b64encode(sample.tobytes()).decode(),
    }


def best_time(timer: timeit.Timer, budget: float) -> float:
    best, count, batches, spent = math.inf, 1, 0, 0.0
    while spent < budget or (batches < 2 and spent < LONG_CALL_SECONDS):
        seconds = timer.timeit(count)
        best = min(best, seconds / count)
        spent += seconds
        batches += 1
        if seconds < budget / 8:
            count *= 2
    return best


def run(job: dict[str, Any], library: str, budget: float) -> dict[str, Any] | None:
    try:
        names = {name: read_input(spec, library) for name, spec in job["inputs"].items()}
        names |= {"np": np, "scipy": scipy, "torch": torch}
        exec(job.get("setup", ""), names)
        code = compile(job["expression"], "cell", "eval")
        start = time.perf_counter()
        result = eval(code, names)
        seconds = time.perf_counter() - start
        results = [digest(x) for x in (result if isinstance(result, tuple | list) else [result])]
        del result
        # A long call that is far behind ours is not worth repeating.
        if seconds < max(LONG_CALL_SECONDS, job["hopeless"]):
            seconds = min(seconds, best_time(timeit.Timer(job["expression"], globals=names), budget))
        return {"seconds": seconds, "results": results}
    except (Unsupported, NotImplementedError):
        return None
    except Exception as error:
        return {"error": repr(error)}


def serve() -> None:
    print(json.dumps(f"NumPy {np.__version__}, PyTorch {torch.__version__}"), flush=True)
    for line in sys.stdin:
        request = json.loads(line)
        if request.get("release"):
            read_values.cache_clear()
            continue
        replies = [job and run(job, request["library"], request["budget"]) for job in request["jobs"]]
        come_to_rest()
        print(json.dumps(replies), flush=True)


warnings.simplefilter("ignore")
with torch.inference_mode():
    serve()
