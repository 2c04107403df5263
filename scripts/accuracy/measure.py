"""Measures the error of each real math function at each SIMD level, as docs/accuracy.md lists it.

Usage, after `npm run build`: python scripts/accuracy/measure.py [--count N] [--write] [function ...]
Needs NumPy, SciPy and mpmath. Exits with 1 if an error passes 4 ULP.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.dont_write_bytecode = True
ROOT = Path(__file__).resolve().parents[2]
sys.path.append(str(ROOT / "test"))

import numpy as np
from functions import BOUND, FUNCTIONS, Function
from incomplete_gamma import draw_pairs, true_tails

PAGE = ROOT / "docs" / "accuracy.md"
DTYPES = [np.dtype("float32"), np.dtype("float64")]


class Library:
    """A Node process that runs ops, with the SIMD level capped."""

    def __init__(self, cap: str, folder: Path) -> None:
        self.folder = folder
        self.level = cap
        self.node = subprocess.Popen(
            ["node", Path(__file__).with_name("apply.mjs")],
            env=os.environ | {"STRIDEWISE_SIMD": cap},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def apply(self, op: str, inputs: list[np.ndarray], extra: tuple[object, ...] = ()) -> np.ndarray:
        paths = [str(self.folder / f"input{index}") for index in range(len(inputs))]
        for x, path in zip(inputs, paths):
            x.tofile(path)
        output, dtype = str(self.folder / "output"), inputs[0].dtype.name
        request = {"op": op, "extra": extra, "dtype": dtype, "inputs": paths, "output": output}
        print(json.dumps(request), file=self.node.stdin, flush=True)
        self.level = self.node.stdout.readline().strip() or sys.exit(f"{op} failed")
        return np.fromfile(output, dtype)


def ulp_errors(got: np.ndarray, true: np.ndarray, floor: float | np.ndarray) -> np.ndarray:
    """Infinite where a NaN, or the sign of a zero, is wrong."""
    limits = np.finfo(got.dtype)
    # Infinity counts as the float after the largest.
    ceiling = np.ldexp(true.dtype.type(1), limits.maxexp)
    have, want = (np.clip(x.astype(true.dtype), -ceiling, ceiling) for x in (got, true))
    _, exponent = np.frexp(np.clip(np.abs(want), np.maximum(floor, limits.tiny), limits.max))
    errors = np.ldexp(np.abs(have - want), limits.nmant + 1 - exponent)
    wrong_zero = (want == 0) & (floor == 0) & (np.signbit(have) != np.signbit(want))
    errors[np.isnan(errors) | wrong_zero] = np.inf
    return np.where(np.isnan(have) & np.isnan(want), 0, errors)


def measure(name: str, function: Function, libraries: list[Library], count: int) -> list[float]:
    worst = []
    for dtype in DTYPES:
        inputs = function.draw(np.random.RandomState(0), count, dtype)
        true = function.true_values(inputs)
        for library in libraries:
            got = library.apply(function.op, inputs, function.extra)
            errors = ulp_errors(got, true, function.row.floor)
            at = errors.argmax()
            worst.append(float(errors[at]))
            if errors[at] > BOUND:
                call = f"{name}({', '.join(str(x[at]) for x in inputs)})"
                print(f"{call} is {got[at]} at {library.level}, not {true[at]}", file=sys.stderr)
    return worst


def report_incomplete_gamma(library: Library, count: int) -> None:
    a, x = draw_pairs(np.random.RandomState(0), count)
    for op, true in zip(["igamma", "igammac"], np.array(list(map(true_tails, a, x))).T):
        errors = np.abs(library.apply(op, [a, x]) / true - 1)
        bulk, tail = (errors[true > least].max() for least in (1e-10, 1e-300))
        print(f"{op}: relative error {bulk:.1e} above 1e-10, and {tail:.1e} above 1e-300")


def write_row(header: str, row: str) -> None:
    """Replaces a function's row in the page's table, or adds it at the end."""
    before, found, rest = PAGE.read_text("utf-8").partition(header + "\n")
    if not found:
        sys.exit(f"{PAGE} has other columns; pass its levels in --levels")
    table, after = rest.split("\n\n", 1)
    rows = {line.split("|")[1]: line for line in [*table.splitlines(), row]}
    PAGE.write_text(before + found + "\n".join(rows.values()) + "\n\n" + after, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function", nargs="*", default=[*FUNCTIONS, "igamma"])
    parser.add_argument("--count", type=int, default=1_000_000, help="samples for each dtype")
    parser.add_argument("--levels", default="sse2,avx2,avx512")
    parser.add_argument("--write", action="store_true", help="puts the rows in docs/accuracy.md")
    arguments = parser.parse_args()
    largest = 0.0
    with tempfile.TemporaryDirectory() as folder, np.errstate(all="ignore"):
        libraries = [Library(cap, Path(folder)) for cap in arguments.levels.split(",")]
        for library in libraries:
            library.apply("abs", [np.zeros(1)])
        columns = [f"{dtype} {library.level}" for dtype in DTYPES for library in libraries]
        header = f"| Function | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}"
        print(header)
        for name in arguments.function:
            if name == "igamma":
                report_incomplete_gamma(libraries[0], arguments.count // 500)
                continue
            worst = measure(name, FUNCTIONS[name], libraries, arguments.count)
            row = f"| {name} | {' | '.join(f'{error:.2f}' for error in worst)} |"
            print(row, flush=True)
            if arguments.write:
                write_row(header, row)
            largest = max(largest, *worst)
    sys.exit(largest > BOUND)


if __name__ == "__main__":
    main()
