"""Which binary ops the functions of `ufunc` take."""

UPDATING = ["add", "subtract", "multiply", "minimum", "maximum"]
"""Those of `at`."""

FOLDING = (
    "add multiply minimum maximum fmin fmax logicalAnd logicalOr logicalXor "
    "bitwiseAnd bitwiseOr bitwiseXor gcd lcm hypot logaddexp logaddexp2"
).split()
"""Those of `reduce`, `accumulate` and `reduceat`."""

WITHOUT_IDENTITY = ["minimum", "maximum", "fmin", "fmax", "lcm"]
