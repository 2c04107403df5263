"""The derivatives of the everyday ops, and the transforms themselves, against PyTorch."""

import math
from typing import Any

import numpy as np
from asking import transform
from case import Case, Program, Step, cases
from draw import Draw
from oracle.dtypes import COMPLEXES, FLOAT32, FLOAT64
from pullbacks import SMOOTH, TIED, A, B, C, as_arrays, near_gradient, pullback_case, tensor

REAL = [FLOAT32, FLOAT64]
BOTH = [*REAL, *COMPLEXES]
SMALL = 2**11

HOLOMORPHIC = "positive negative conj abs reciprocal square sqrt exp expm1 log log2 log10 log1p"
HOLOMORPHIC += " exp2 sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arccosh arctanh angle"
OF_REALS = "deg2rad rad2deg sigmoid floor erf erfc"
ACTIVATIONS = {
    "relu": "relu",
    "softplus": "softplus",
    "gelu": "gelu",
    "nn.relu6": "relu6",
    "nn.leakyRelu": "leaky_relu",
    "nn.elu": "elu",
    "nn.silu": "silu",
    "nn.mish": "mish",
    "nn.hardsigmoid": "hardsigmoid",
    "nn.hardswish": "hardswish",
}


@cases("grad:unary", weight=6)
def unary(d: Draw, _: str) -> Case:
    import torch

    name = d.choice([*HOLOMORPHIC.split(), *OF_REALS.split(), *ACTIVATIONS, "sign", "nanToNum"])
    dtype = d.dtype(BOTH if name in [*HOLOMORPHIC.split(), "sign"] else REAL)
    has_kinks = name in [*ACTIVATIONS, "abs", "sign"]
    x = d.array(dtype, d.shape(limit=SMALL), TIED if has_kinks else ["normal"])
    if not has_kinks:
        # Away from the poles, and from the cuts of complex functions.
        x = (np.tanh(x.real) / 2.5 + 0.5 + (x - x.real) / 20 + (name == "arccosh")).astype(dtype)
        x = np.asarray(x)
    if name == "nn.relu6":
        x = np.asarray(x * 2)
    if name in ACTIVATIONS:
        function = getattr(torch.nn.functional, ACTIVATIONS[name])
    else:
        function = getattr(torch, {"sign": "sgn", "nanToNum": "nan_to_num"}.get(name, name))
    # PyTorch's hardsigmoid has 1/6 in float32, and its softplus is x itself above 20.
    coarse = name in ("nn.hardsigmoid", "softplus") and dtype == FLOAT64
    return pullback_case(d, (name, [A]), function, [x], slack=2**29 if coarse else 256)


BINARY = {
    "add": BOTH,
    "subtract": BOTH,
    "multiply": BOTH,
    "divide": BOTH,
    "power": BOTH,
    **dict.fromkeys("minimum maximum fmin fmax remainder fmod copysign".split(), REAL),
    **dict.fromkeys("hypot arctan2 logaddexp logaddexp2 xlogy".split(), REAL),
}


@cases("grad:binary", weight=4)
def binary(d: Draw, _: str) -> Case:
    import torch

    name = d.choice(list(BINARY))
    dtype, shape = d.dtype(BINARY[name]), d.shape(limit=256)
    styles = ["few"] if name in ("power", "remainder", "fmod", "xlogy", "divide") else TIED
    inputs = [d.array(dtype, each, styles) for each in d.sample([shape, d.narrowed(shape)], 2)]
    if name in ("power", "divide") and dtype in COMPLEXES:
        inputs = [np.asarray(x / 4 + 1) for x in inputs]
    function = getattr(torch, "pow" if name == "power" else name)
    return pullback_case(d, (name, [A, B]), function, inputs, slack=1024)


@cases("grad:clip")
def clip(d: Draw, _: str) -> Case:
    import torch

    dtype, shape = d.dtype(REAL), d.shape(limit=256)
    x = d.array(dtype, shape, TIED)
    low = d.array(dtype, d.narrowed(shape), ["few"])
    high = np.asarray(low + d.pick(-1, 1, 2))
    return pullback_case(d, ("clip", [A, B, C]), torch.clamp, [x, low, high])


@cases("grad:reduction", weight=4)
def reduction(d: Draw, _: str) -> Case:
    import torch

    name = d.pick("sum", "mean", "max", "min", "var", "std", "prod", "cumsum", "cumprod", "nansum")
    dtype = d.dtype(REAL if name in ("max", "min", "nansum") else BOTH)
    is_product = name.endswith("prod")
    shape = d.shape(least=1, limit=24 if is_product else SMALL, empty=False)
    x = d.array(dtype, shape, ["few"] if is_product else TIED)
    axis, keepdims = d.randrange(len(shape)), d.chance(0.5)
    if is_product:
        x = (x / 2).astype(dtype)
    if name.startswith("cum"):
        return pullback_case(d, (name, [A, axis]), lambda t: getattr(t, name)(axis), [x], slack=1024)
    axes = axis if is_product else d.axes(len(shape), d.randint(1, len(shape)))
    function = getattr(torch, {"max": "amax", "min": "amin"}.get(name, name))
    more = {"correction": 0} if name in ("var", "std") else {}
    ours = (name, [A, {"axis": axes, "keepdims": keepdims}])
    return pullback_case(
        d, ours, lambda t: function(t, axes, keepdim=keepdims, **more), [x], slack=1024
    )


def next_move(d: Draw, x: Any, last: Any) -> tuple[tuple[str, list], Any]:
    """An op that moves elements, and what it does to a tensor."""
    import torch

    shape, axis = tuple(x.shape), d.randrange(x.ndim)
    length = shape[axis]
    indices = d.rng.integers(0, length, d.randint(1, 5))
    lanes = d.rng.integers(0, length, (*shape[:axis], 3, *shape[axis + 1 :]))
    order, shift, start = d.sample(range(x.ndim), x.ndim), d.randint(-5, 5), d.randrange(length)
    reps = [d.randint(1, 2) for _ in shape]
    part = (*[slice(None)] * axis, slice(start, None, d.randint(1, 2)))
    mask = d.rng.random(shape) < 0.5
    along = {"axis": axis}
    moves = [
        (("transpose", [last, order]), lambda t: t.permute(order)),
        ((".get", [last, *part]), lambda t: t[part]),
        (("flip", [last, along]), lambda t: t.flip(axis)),
        (("reshape", [last, shape[::-1]]), lambda t: t.reshape(shape[::-1])),
        (("roll", [last, shift, along]), lambda t: t.roll(shift, axis)),
        (("roll", [last, shift]), lambda t: t.roll(shift)),
        (("tile", [last, reps]), lambda t: t.tile(reps)),
        (("repeat", [last, 2, along]), lambda t: t.repeat_interleave(2, axis)),
        (("concatenate", [[last, last], axis]), lambda t: torch.cat([t, t], axis)),
        (("take", [last, indices, along]), lambda t: t.index_select(axis, tensor(indices))),
        (("takeAlongAxis", [last, lanes, along]), lambda t: t.gather(axis, tensor(lanes))),
        (("where", [mask, last, 2]), lambda t: torch.where(tensor(mask), t, 2)),
        (("cos", [last]), torch.cos),
    ]
    if x.ndim > 1:
        moves.append((("triu", [last]), torch.triu))
        moves.append((("matrixDiagPart", [last]), lambda t: t.diagonal(0, -2, -1)))
    return d.choice(moves)


@cases("grad:moves", weight=4)
def moves(d: Draw, _: str) -> Case:
    x = d.array(d.dtype(REAL), d.shape(least=1, limit=200, empty=False), SMOOTH)
    steps, functions, value = [], [], tensor(x)
    for turn in range(d.randint(1, 4)):
        step, function = next_move(d, value, Step(turn - 1) if turn else A)
        steps.append(step)
        functions.append(function)
        value = function(value)

    def theirs(t: Any) -> Any:
        for function in functions:
            t = function(t)
        return t

    return pullback_case(d, Program(steps), theirs, [x], slack=1024)


@cases("grad:scatter", weight=2)
def scatter(d: Draw, _: str) -> Case:
    dtype, shape = d.dtype(REAL), d.shape(least=1, limit=64, empty=False)
    how = d.pick("update", "add", "multiply", "min", "max")
    # PyTorch gives a gradient to updates that a later one overwrites.
    indices = d.rng.choice(shape[0], d.randint(1, min(shape[0], 6)), replace=how != "update")
    x, updates = (d.array(dtype, each, ["few"]) for each in (shape, (len(indices), *shape[1:])))

    def theirs(t: Any, u: Any) -> Any:
        places = tensor(indices).reshape(-1, *[1] * (t.ndim - 1)).expand(u.shape)
        if how == "update":
            return t.scatter(0, places, u)
        names = {"add": "sum", "multiply": "prod", "min": "amin", "max": "amax"}
        return t.scatter_reduce(0, places, u, names[how])

    return pullback_case(d, ("scatter", [A, indices, B, {"op": how}]), theirs, [x, updates])


@cases("grad:product", weight=2)
def product(d: Draw, _: str) -> Case:
    import torch

    dtype = d.dtype(BOTH)
    rows, depth, columns = (d.size(40) for _ in range(3))
    batch = d.shape(d.randint(0, 2), limit=6)
    name = d.pick("matmul", "matmul", "vecdot", "einsum")
    shapes = [(*d.narrowed(batch), rows, depth), (*d.narrowed(batch), depth, columns)]
    if name == "vecdot":
        shapes[1] = (*shapes[1][:-2], 1, depth)
    inputs = [d.array(dtype, shape, SMOOTH) for shape in shapes]
    if name == "einsum":
        text = "...ij,...jk->...ki"
        return pullback_case(d, (name, [text, A, B]), lambda *t: torch.einsum(text, *t), inputs)
    return pullback_case(d, (name, [A, B]), getattr(torch.linalg, name), inputs, slack=256)


@cases("grad valueAndGrad vjp jacobian hessian vmap stopGradient customGrad")
def transforms(d: Draw, name: str) -> Case:
    """Each of them on `sum(tanh(a @ b) * a[:, :1])`, or on that without its sum."""
    import torch

    dtype, (rows, depth, columns) = d.dtype(REAL), (d.randint(1, 5) for _ in range(3))
    batch = (d.randint(0, 4),) if name == "vmap" else ()
    a, b = (
        (d.array(dtype, shape, ["normal"]) / 10).astype(dtype)
        for shape in [(*batch, rows, depth), (depth, columns)]
    )
    steps = [("matmul", [A, B]), ("tanh", [Step(0)]), (".get", [A, ":, :1"])]
    steps.append(("stopGradient" if name == "stopGradient" else "asarray", [Step(2)]))
    steps.append(("multiply", [Step(1), Step(3)]))
    whole, total = Program(steps), Program([*steps, ("sum", [Step(4)])])

    def f(x: Any, y: Any) -> Any:
        column = x[:, :1]
        return torch.tanh(x @ y) * (column.detach() if name == "stopGradient" else column)

    def scalar(x: Any, y: Any) -> Any:
        return f(x, y).sum()

    if name == "vjp":
        return pullback_case(d, whole, f, [a, b])
    argnums = d.pick(0, 1, (1, 0))
    options, func = {"argnums": argnums}, torch.func
    made, theirs = {
        "jacobian": lambda: ([(name, [whole, options])], func.jacrev(f, argnums)),
        "hessian": lambda: ([(name, [total, options])], func.hessian(scalar, argnums)),
        "vmap": lambda: (
            [("grad", [total, options]), (name, [Step(0), {"inAxes": [0, None]}])],
            lambda x, y: mapped(func.grad(scalar, argnums), x, y),
        ),
        "valueAndGrad": lambda: (
            [(name, [total, options])],
            lambda *t: {"value": scalar(*t), "grad": func.grad(scalar, argnums)(*t)},
        ),
        "customGrad": lambda: (
            [(name, [total, Program([("multiply", [A, B])], [Step(0), None])]), ("grad", [Step(0)])],
            lambda x, _: x,
        ),
    }.get(name, lambda: ([("grad", [total, options])], func.grad(scalar, argnums)))()

    def answer() -> Any:
        exact = as_arrays(theirs(tensor(a), tensor(b)))
        return transform(exact, lambda x: near_gradient(x, dtype, 64, math.sqrt(rows * columns)))

    calls = [*made, (".call", [Step(len(made) - 1), None, a, b])]
    return Case([], {}, answer, method=False, steps=calls)


def mapped(function: Any, items: Any, shared: Any) -> Any:
    """PyTorch's vmap refuses an empty batch, so one more item is added and dropped."""
    import torch

    padded = torch.cat([items, items.new_ones(1, *items.shape[1:])])
    return transform(torch.func.vmap(function, (0, None))(padded, shared), lambda x: x[:-1])
