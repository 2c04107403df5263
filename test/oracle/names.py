"""NumPy's spelling of stridewise's functions, options and fields."""

import re
from collections.abc import Callable
from functools import cache, reduce

import numpy as np


@cache
def snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z]", lambda match: "_" + match[0].lower(), name)


@cache
def namesake(name: str) -> Callable:
    """NumPy's function for a name such as `linalg.matrixRank`."""
    spelt = re.sub(r"atleast(\d)", r"atleast_\1", snake(name))
    return reduce(getattr, spelt.split("."), np)
