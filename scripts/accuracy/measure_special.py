"""Measures the errors of the special functions against mpmath, as docs/accuracy.md lists them.

Usage, after `npm run build`: python scripts/accuracy/measure_special.py [--count N] [function ...]
Exits with 1 if an error passes its bound.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True

import numpy as np
from measure import DTYPES, Library, ulp_errors
from special_functions import EXTREME_BOUND, OF_ONE, OF_SEVERAL, SPECIAL_BOUND, USUAL_BOUND, Special

SHARE_FOR_SEVERAL = 4
"""A function of several arguments gets this many times fewer samples, as mpmath takes longer."""


def worst(name: str, errors: np.ndarray, bound: float, inputs: list[np.ndarray]) -> float:
    """Says where the error passes the bound, if it does."""
    at = errors.argmax()
    if errors[at] > bound:
        print(f"{name}({', '.join(str(x[at]) for x in inputs)}) is off", file=sys.stderr)
    return float(errors[at])


def in_ulp(function: Special, libraries: list[Library], count: int) -> list[float]:
    found = []
    for dtype in DTYPES:
        inputs = function.draw(0, count, dtype)
        true, floor = function.true_values(inputs), function.floor(*inputs)
        for library in libraries:
            errors = ulp_errors(library.apply(function.op, inputs), true, floor)
            found.append(worst(function.op, errors, SPECIAL_BOUND, inputs))
    return found


def relative(function: Special, library: Library, count: int) -> list[float]:
    inputs = function.draw(0, count, DTYPES[1])
    true, got = function.true_values(inputs), library.apply(function.op, inputs)
    size = np.maximum(np.abs(true), function.floor(*inputs))
    errors = np.abs(got - true) / np.maximum(size, np.finfo(got.dtype).tiny)
    errors = np.where(got == true.astype(got.dtype), 0, np.nan_to_num(errors, nan=np.inf))
    is_usual = (size > 1e-10) & (size < 1e10)
    return [
        worst(function.op, np.where(is_usual, errors, 0), USUAL_BOUND, inputs),
        worst(function.op, errors, EXTREME_BOUND, inputs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function", nargs="*", default=[*OF_ONE, *OF_SEVERAL])
    parser.add_argument("--count", type=int, default=20_000, help="samples for each dtype")
    parser.add_argument("--levels", default="sse2,avx2")
    arguments = parser.parse_args()
    has_failed = False
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        libraries = [Library(cap, Path(folder)) for cap in arguments.levels.split(",")]
        for name in arguments.function:
            if name in OF_ONE:
                errors = in_ulp(OF_ONE[name], libraries, arguments.count)
                has_failed |= max(errors) > SPECIAL_BOUND
                cells = [f"{error:.2f}" for error in errors]
            else:
                count = arguments.count // SHARE_FOR_SEVERAL
                errors = relative(OF_SEVERAL[name], libraries[0], count)
                has_failed |= errors[0] > USUAL_BOUND or errors[1] > EXTREME_BOUND
                cells = [f"{error:.1e}" for error in errors]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)
    sys.exit(has_failed)


if __name__ == "__main__":
    main()
