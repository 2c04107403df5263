"""Prints the differences and the totals, and checks that nothing was left out."""

from collections import Counter
from pathlib import Path

import numpy as np
from case import MAKERS
from compare import Difference
from oracle.activations import ACTIVATIONS
from oracle.elementwise import BINARY, UNARY
from rules import RULES, USES, undocumented
from trial import Trial

NOT_COMPARED = {
    "run the cases": "NDArray random.Generator isNDArray compile offload",
    "check an array and return it": "expect",
    "choose when values are computed": "evaluate",
    "manage memory and threads, and compute nothing": "scope keep memory trim info getNumThreads setNumThreads",
    "print; the fixtures check the text against NumPy's": "array2string getPrintOptions setPrintOptions",
    "read and write files; the fixtures check them against NumPy's": "load loadSync save saveSync encode decode inspectFile open createWriter loadCsv saveCsv",
    "convert to other JavaScript libraries and threads": "fromArrow fromOnnx fromStrided toStrided toMessage fromMessage share",
}
"""The exports that have no counterpart in NumPy to call, by what they do."""


def unmeasured() -> list[str]:
    page = (Path(__file__).parents[2] / "docs" / "accuracy.md").read_text("utf-8")
    rows = UNARY | BINARY | {f"nn.{name}": row for name, row in ACTIVATIONS.items()}
    return [name for name, row in rows.items() if row.is_swept and f"| {name} |" not in page]


class Report:
    def __init__(self, shown: int, *, is_replay: bool) -> None:
        self.shown, self.is_replay = shown, is_replay
        self.compared, self.refused, self.differing = Counter(), Counter(), Counter()
        self.modes = Counter()

    def add(self, trial: Trial, differences: list[tuple[str, Difference]]) -> None:
        self.modes[trial.mode] += 1
        if self.is_replay:
            print(trial.show(values=True), f"expected: {trial.expected!r}", sep="\n")
        if not differences:
            (self.refused if trial.is_refused else self.compared)[trial.name] += 1
            return
        self.differing[trial.name] += 1
        if self.differing[trial.name] <= self.shown:
            text, *at = differences[0][1].args
            levels = " ".join(level for level, _ in differences)
            print(
                f"{trial.label} [{levels}] {text}\n    {trial.show(values=False, at=at[0] if at else None)}",
                flush=True,
            )

    def finish(self, seed: int, levels: list[str], names: list[str], exports: list[str]) -> int:
        """Returns the exit status."""
        print("\nDocumented differences, and how often each applied:")
        for name, (page, _) in RULES.items():
            if USES[name]:
                print(f"{USES[name]:8}  {name} (docs/{page}.md)")
        excused = " ".join(NOT_COMPARED.values()).split()
        faults = {
            "Differences": [f"{name} ({count})" for name, count in self.differing.items()],
            "Exports with no cases": [
                name for name in exports if name not in MAKERS and name not in excused
            ],
            "Ops with no result compared": [
                name for name in names if not self.compared[name] + self.differing[name]
            ],
            "Rules that the docs do not state": undocumented(),
            "Not in docs/accuracy.md (measure.py --write adds them)": unmeasured(),
        }
        print(
            f"\nNumPy {np.__version__}, seed {seed}, {' and '.join(levels)}: {self.modes.total()} cases of {len(names) or 1} ops"
        )
        print(
            "Called through",
            ", ".join(f"{mode} {count}" for mode, count in self.modes.most_common()),
        )
        print(
            f"{self.compared.total()} agree, {self.refused.total()} are refused by both, {self.differing.total()} differ"
        )
        for title, items in faults.items():
            if items:
                print(f"{title}: {', '.join(items)}")
        return int(any(faults.values()))
