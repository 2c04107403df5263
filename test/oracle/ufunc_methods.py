"""Which binary ops have which of NumPy's ufunc methods."""

UPDATING = ["add", "subtract", "multiply", "minimum", "maximum"]
"""Those with `at`."""

FOLDING = (
    "add multiply minimum maximum fmin fmax logicalAnd logicalOr logicalXor "
    "bitwiseAnd bitwiseOr bitwiseXor gcd lcm hypot logaddexp logaddexp2"
).split()
"""Those with `reduce`, `accumulate` and `reduceat`."""

WITHOUT_IDENTITY = ["minimum", "maximum", "fmin", "fmax", "lcm"]

UFUNCS = (
    FOLDING
    + (
        "subtract divide floorDivide remainder fmod power copysign arctan2 heaviside nextafter "
        "leftShift rightShift equal notEqual less lessEqual greater greaterEqual"
    ).split()
)
"""Those with `outer`, apart from their other names."""
