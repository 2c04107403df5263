"""The differences from NumPy that are allowed: each has a name, and words in a page of the docs."""

from collections import Counter
from pathlib import Path

NUMPY = "coming-from-numpy"

RULES = {
    "bfloat16": (NUMPY, "With float16 it promotes to float32"),
    "bfloat16 rounds once": (NUMPY, "A cast to it rounds once"),
    "saturation": (NUMPY, "Saturates, with NaN as 0"),
    "ties": (NUMPY, "the result may be either of them"),
    "no needless overflow": (NUMPY, "where only a step of NumPy's formula overflows"),
    "order of infinities": (NUMPY, "depends on the order of the steps"),
    "round without overflow": (NUMPY, "Returns its input where scaling would overflow"),
    "round of float16": (NUMPY, "and float16 in float32"),
    "round of integers": (NUMPY, "Integers do not pass through float64"),
    "reciprocal of 0": (NUMPY, "0 for an integer 0"),
    "where's scalars": (NUMPY, "A whole scalar outside the other operand's range throws"),
    "power's shortcuts": (NUMPY, "Only a JavaScript number as exponent takes the [shortcuts]"),
    "real special functions": (NUMPY, "Complex input to `erf`, `erfc` and `lgamma`"),
    "reduction dtypes": (
        NUMPY,
        "An integer one throws for `mean`, `var` and the nan forms of floats",
    ),
    "nanvar without elements": (NUMPY, "when `ddof` leaves no elements"),
    "nanargmax skips NaN": (NUMPY, "Never point at a NaN"),
    "diff's weak ends": (NUMPY, "A scalar `prepend` or `append` is weak"),
    "isclose of half types": ("accuracy", "In `float32`, then rounded once"),
    "append's weak scalar": (NUMPY, "Treats a scalar as weak"),
    "unpacking nothing": (NUMPY, "pads an empty array with zeros"),
    "huge scalars": (NUMPY, "take an integer beyond int64"),
    "clip of complex NaN": (NUMPY, "A complex NaN in any argument gives NaN"),
    "round's scale": (NUMPY, "by the nearest float to the power of ten"),
    "arange's second value": (NUMPY, "The second value is computed like the rest"),
    "interp of NaN": (NUMPY, "NaN gives NaN, even with one point"),
    "pinv of nothing": ("linalg", "An empty integer matrix gives float64"),
    "bad axis": (NUMPY, "A bad axis"),
    "bools": (NUMPY, "`round` with `decimals` and `clip` without bounds take them"),
    "angle of bools": (NUMPY, "`angle` gives float16"),
    "sets in the common dtype": (NUMPY, "do not match each other"),
    "integer q": (NUMPY, "An integer `q` counts as a float"),
    "dtype of NaN quantiles": (NUMPY, "NaN does not change the result's dtype"),
    "clip's whole bounds": (NUMPY, "still applies to the other bound"),
    "empty": (NUMPY, "Gives zeros"),
    "bad index": (NUMPY, "even if the result is empty"),
    "descending": (NUMPY, "`descending` puts NaN first"),
    "sorted unique values": (NUMPY, "Always sorted"),
    "quantiles of nothing": (NUMPY, "An empty lane gives NaN"),
    "quantiles beside an infinity": (NUMPY, "Beside an infinity they give the limit"),
    "histogram dtypes": (NUMPY, "Weighted bins are float64, and half types get float32 edges"),
    "einsum's order": ("linalg", "always optimises its order"),
    "decompositions of half types": ("linalg", "Half types give float32"),
    "pinv's cutoff": ("linalg", "The default cutoff of `pinv`"),
    "lstsq's residuals": ("linalg", "has an entry for each column of `b` whatever the rank"),
    "complex eigenvalues": ("linalg", "are always complex"),
    "convolution by FFT": ("fft", "The FFT's error is about 1e-16 of the largest outputs"),
    "transforms of half types": ("fft", "are transformed in single precision"),
}

USES: Counter[str] = Counter()


def declare(page: str, words_by_name: dict[str, str]) -> None:
    """Adds the rules that only one file of cases uses."""
    RULES.update({name: (page, words) for name, words in words_by_name.items()})


def use(name: str) -> None:
    assert name in RULES, name
    USES[name] += 1


def refuse(name: str) -> None:
    """Expects an error where NumPy gives a result."""
    use(name)
    raise ValueError(f"documented: {name}")


def undocumented() -> list[str]:
    docs = Path(__file__).parents[2] / "docs"
    pages = {
        page: " ".join((docs / f"{page}.md").read_text("utf-8").split())
        for page, _ in RULES.values()
    }
    return [name for name, (page, words) in RULES.items() if words not in pages[page]]
