"""Times expressions in a Python library at the request of peer.mjs."""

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
# Just under the most that glibc will raise its mmap threshold to.
LARGE_BLOCK_BYTES = 30_000_000


class Library:
    version: str
    modules: dict[str, Any]

    def own(self, array: np.ndarray) -> Any:
        """Gives the array as this library's own type, in memory that it allocated and aligned."""
        return array

    def prepare(self, source: str, inputs: list[str], names: dict[str, Any]) -> str:
        """Gives the code to time, and adds to `names` whatever that code needs."""
        return source


class NumPy(Library):
    def __init__(self) -> None:
        import scipy

        self.version = f"NumPy {np.__version__}, SciPy {scipy.__version__}"
        self.modules = {"np": np, "scipy": scipy}


class PyTorch(Library):
    def __init__(self) -> None:
        import torch

        # Nothing here needs gradients, and this mode has the cheapest dispatch.
        self.mode = torch.inference_mode()
        self.mode.__enter__()
        self.version = f"PyTorch {torch.__version__} ({torch.get_num_threads()} threads)"
        self.modules = {"torch": torch}

    def own(self, array: np.ndarray) -> Any:
        return self.modules["torch"].from_numpy(array).clone()


class Jax(Library):
    def __init__(self) -> None:
        import jax

        self.version = f"JAX {jax.__version__}"
        self.modules = {"jax": jax, "jnp": jax.numpy}

    def own(self, array: np.ndarray) -> Any:
        return self.modules["jnp"].array(array, copy=True).block_until_ready()

    def prepare(self, source: str, inputs: list[str], names: dict[str, Any]) -> str:
        arguments = ", ".join(inputs)
        names["compiled"] = eval(f"jax.jit(lambda {arguments}: {source})", names)
        return f"compiled({arguments}).block_until_ready()"


class Faiss(Library):
    def __init__(self) -> None:
        import faiss

        self.version = f"faiss {faiss.__version__}"
        self.modules = {"faiss": faiss, "np": np}


class OpenCv(Library):
    def __init__(self) -> None:
        import cv2

        self.version = f"OpenCV {cv2.__version__}"
        self.modules = {"cv2": cv2, "np": np}


class OnnxRuntime(Library):
    """It has PyTorch too, from which its models are exported."""

    def __init__(self) -> None:
        import onnxruntime
        import torch

        self.version = f"ONNX Runtime {onnxruntime.__version__}"
        self.modules = {"ort": onnxruntime, "torch": torch, "np": np}


LIBRARIES = {
    "numpy": NumPy,
    "torch": PyTorch,
    "jaxJit": Jax,
    "faiss": Faiss,
    "opencv": OpenCv,
    "onnx": OnnxRuntime,
}


def read_input(spec: dict[str, Any], directory: Path) -> np.ndarray:
    return np.fromfile(directory / spec["name"], spec["dtype"]).reshape(spec["shape"])


def load(library: Library, request: dict[str, Any], directory: Path) -> tuple[str, dict[str, Any]]:
    """Gives the code to time, and the names that it runs with."""
    inputs = {x["name"]: library.own(read_input(x, directory)) for x in request["inputs"]}
    names = library.modules | inputs | request.get("constants", {})
    if path := request.get("pythonFile"):
        exec(compile(Path(path).read_text("utf-8"), path, "exec"), names)
    exec(request.get("setup", ""), names)
    return library.prepare(request["source"], list(inputs), names), names


def compute_results(code: str, names: dict[str, Any], request: dict[str, Any]) -> list[np.ndarray]:
    """Refuses a view or another layout, which would be less work than we did."""
    if "writes" in request:
        exec(code, names)
        return [np.asarray(names[request["writes"]])]
    result = eval(code, names)
    arrays = [np.asarray(x) for x in (result if isinstance(result, tuple) else [result])]
    if request.get("isView"):
        return arrays
    for array in arrays:
        if not array.flags.c_contiguous:
            raise ValueError("the result is not C-ordered")
        if any(np.may_share_memory(array, np.asarray(names[x["name"]])) for x in request["inputs"]):
            raise ValueError("the result is a view of an input")
    return arrays


def save_results(arrays: list[np.ndarray], directory: Path) -> list[dict[str, Any]]:
    saved = []
    for i, array in enumerate(arrays):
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


def warm_allocator() -> None:
    """Once glibc has freed a large block, it keeps the memory of smaller ones for reuse.

    Without this, a peer's time would depend on which workloads came before.
    """
    np.empty(LARGE_BLOCK_BYTES, np.uint8)


def serve(library: Library, directory: Path) -> None:
    reply(library.version)
    timer = timeit.Timer()
    for line in sys.stdin:
        request = json.loads(line)
        if request["verb"] == "turn":
            reply(take_samples(timer, request["turnSeconds"], request["batchSeconds"]))
            continue
        code, names = load(library, request, directory)
        # timeit puts the code straight into its loop, with no call around it.
        timer = timeit.Timer(code, globals=names)
        if request["verb"] == "first":
            reply(timer.timeit(1))
        else:
            warm_allocator()
            reply(save_results(compute_results(code, names, request), directory))


if __name__ == "__main__":
    serve(LIBRARIES[sys.argv[1]](), Path(sys.argv[2]))
