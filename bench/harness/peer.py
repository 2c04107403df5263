"""Times expressions in NumPy or PyTorch at the request of peer.mjs."""

import json
import sys
import time
import timeit
from pathlib import Path
from typing import Any

import numpy as np

# Longer than a scheduler tick, which is how often another thread's CPU time is counted.
REST_SECONDS = 0.012
MAX_RESTS = 100


class NumPy:
    def __init__(self) -> None:
        import scipy

        self.version = f"NumPy {np.__version__}"
        self.modules: dict[str, Any] = {"np": np, "scipy": scipy}

    def own(self, array: np.ndarray) -> Any:
        return array


class PyTorch:
    def __init__(self) -> None:
        import torch

        # Nothing here needs gradients, and this mode has the cheapest dispatch.
        self.mode = torch.inference_mode()
        self.mode.__enter__()
        self.version = f"PyTorch {torch.__version__} ({torch.get_num_threads()} threads)"
        self.modules: dict[str, Any] = {"torch": torch}

    def own(self, array: np.ndarray) -> Any:
        """Copies the array into memory that PyTorch allocated and aligned."""
        return self.modules["torch"].from_numpy(array).clone()


def read_input(spec: dict[str, Any], directory: Path) -> np.ndarray:
    return np.fromfile(directory / spec["name"], spec["dtype"]).reshape(spec["shape"])


def save_results(result: Any, inputs: dict[str, Any], directory: Path) -> list[dict[str, Any]]:
    """Refuses a view or another layout, which would be less work than we did."""
    saved = []
    for i, value in enumerate(result if isinstance(result, tuple) else [result]):
        array = np.asarray(value)
        if not array.flags.c_contiguous:
            raise ValueError("the result is not C-ordered")
        if any(np.may_share_memory(array, np.asarray(x)) for x in inputs.values()):
            raise ValueError("the result is a view of an input")
        array.tofile(directory / f"result-{i}")
        saved.append({"name": f"result-{i}", "dtype": array.dtype.name, "shape": array.shape})
    return saved


def take_samples(timer: timeit.Timer, turn_seconds: float, batch_seconds: float) -> list[float]:
    """Seconds per call, for each batch, by the method of turn.mjs."""
    timer.timeit(1)
    count = 1
    while timer.timeit(count) < batch_seconds:
        count *= 2
    samples: list[float] = []
    spent = 0.0
    while spent < turn_seconds:
        seconds = timer.timeit(count)
        if seconds < batch_seconds / 4:
            count *= 2
        else:
            samples.append(seconds / count)
            spent += seconds
    return samples


def come_to_rest() -> None:
    """Waits until no thread of this process spins, which would slow the next side."""
    for _ in range(MAX_RESTS):
        before = time.process_time()
        time.sleep(REST_SECONDS)
        if time.process_time() - before < REST_SECONDS / 10:
            return


def reply(value: Any) -> None:
    come_to_rest()
    print(json.dumps(value), flush=True)


def serve(library: NumPy | PyTorch, directory: Path) -> None:
    reply(library.version)
    timer = timeit.Timer()
    for line in sys.stdin:
        request = json.loads(line)
        if "expression" not in request:
            reply(take_samples(timer, request["turnSeconds"], request["batchSeconds"]))
            continue
        inputs = {x["name"]: library.own(read_input(x, directory)) for x in request["inputs"]}
        names = library.modules | inputs
        # timeit puts the expression straight into its loop, with no call around it.
        timer = timeit.Timer(request["expression"], globals=names)
        reply(save_results(eval(request["expression"], names), inputs, directory))


if __name__ == "__main__":
    serve(NumPy() if sys.argv[1] == "numpy" else PyTorch(), Path(sys.argv[2]))
