"""Compares stridewise with NumPy on seeded random cases, at every SIMD level of this machine."""

import argparse
import importlib
import itertools
import json
import os
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

# NumPy's BLAS would keep threads spinning beside those under test. Node gets the usual ones.
usual = dict(os.environ)
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np
from case import MAKERS, WEIGHTS
from compare import Difference
from link import Executor
from report import Report
from trial import Trial

BATCH_CASES = 100
BATCH_BYTES = 2**22


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="npm run test:differential --", description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=200_000, help="cases, shared among the ops")
    parser.add_argument(
        "--ops", help="a regular expression for whole names of ops or of files in cases/"
    )
    parser.add_argument("--case", help="replays one case, such as add:17, and prints its values")
    parser.add_argument("--show", type=int, default=3, help="differences to print for each op")
    return parser.parse_args()


def schedule(names: list[str], count: int) -> Iterator[tuple[str, int]]:
    rounds = (
        (name, turn * WEIGHTS[name] + n)
        for turn in itertools.count()
        for name in names
        for n in range(WEIGHTS[name])
    )
    return itertools.islice(rounds, count)


def start_executors() -> list[Executor]:
    first = Executor()
    others = [] if "STRIDEWISE_SIMD" in os.environ else first.info["simdLevels"]
    return [first, *(Executor(level) for level in others if level != first.level)]


def run_batch(
    trials: list[Trial], blob: bytearray, executors: list[Executor], report: Report
) -> None:
    requests = json.dumps([trial.request for trial in trials]).encode()
    differences: dict[Trial, list[tuple[str, Difference]]] = {trial: [] for trial in trials}
    for executor in executors:
        try:
            replies, results = executor.run(requests, blob)
        except ChildProcessError as crash:
            sys.exit(f"{crash} at {executor.level}, in one of: {' '.join(t.label for t in trials)}")
        for trial, reply in zip(trials, replies, strict=True):
            try:
                trial.judge(reply, results)
            except Difference as difference:
                differences[trial].append((executor.level, difference))
    for trial, found in differences.items():
        report.add(trial, found)


def main() -> int:
    options = read_options()
    for path in sorted(Path(__file__).with_name("cases").glob("*.py")):
        importlib.import_module(f"cases.{path.stem}")
    os.environ.clear()
    os.environ.update(usual)
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")

    if options.case:
        name, number = options.case.split(":")
        names, todo = [], [(name, int(number))]
    else:
        matches = re.compile(options.ops or ".*").fullmatch
        names = [
            name for name, make in MAKERS.items() if matches(name) or matches(make.__module__[6:])
        ]
        if not names:
            sys.exit(f"no op matches {options.ops}")
        todo = schedule(names, options.count)

    executors = start_executors()
    report = Report(options.show, is_replay=bool(options.case))
    trials, blob = [], bytearray()
    for name, number in todo:
        trials.append(Trial(options.seed, name, number, blob))
        if len(trials) == BATCH_CASES or len(blob) > BATCH_BYTES:
            run_batch(trials, blob, executors, report)
            trials, blob = [], bytearray()
    run_batch(trials, blob, executors, report)
    levels = [executor.level for executor in executors]
    return report.finish(options.seed, levels, names, executors[0].info["names"])


if __name__ == "__main__":
    sys.exit(main())
