"""The optimisers against torch.optim, and `minimize` and `curveFit` against SciPy."""

from typing import Any

import numpy as np
from asking import epsilon
from case import Case, Program, Step, cases
from compare import Near, Property, require
from draw import Draw
from oracle.dtypes import FLOAT32, FLOAT64
from oracle.optimizers import steps_of
from pullbacks import A, B
from scipy import optimize


def optimizer_options(d: Draw, name: str) -> dict:
    shared = d.options(lr=d.uniform(0, 0.1), weightDecay=d.uniform(0, 0.2))
    if name != "sgd":
        betas = [d.uniform(0, 0.99), d.uniform(0, 0.999)]
        return shared | d.options(betas=betas, eps=d.uniform(1e-6, 0.1), amsgrad=d.chance(0.7))
    return shared | d.options(
        momentum=d.uniform(0, 1), dampening=d.pick(0, d.uniform(0, 1)), nesterov=d.chance(0.5)
    )


@cases("optim.sgd optim.adam optim.adamw")
def optimizer(d: Draw, path: str) -> Case:
    name, dtype = path.removeprefix("optim."), d.dtype([FLOAT32, FLOAT64])
    shapes = [d.shape(limit=2**12) for _ in range(d.randint(1, 3))]
    start = [d.array(dtype, shape, ["normal"]) for shape in shapes]
    # Of the parameter's sign, since Adam magnifies the rounding of a gradient that the decay cancels.
    gradients = [
        [np.asarray(np.copysign(abs(d.array(dtype, x.shape, ["normal"])) + 1, x)) for x in start]
        for _ in range(d.randint(1, 5))
    ]
    options = optimizer_options(d, name)

    def answer() -> list[Near]:
        size = max(abs(x).max(initial=1) for arrays in [start, *gradients] for x in arrays)
        bound = 32 * epsilon(dtype) * size
        return [Near(x, x, bound) for x in steps_of(name, options, start, gradients)[-1]]

    params = [Step(at) for at in range(len(start))]
    steps = [*(("copy", [x]) for x in start), (path, [params, options])]
    steps += [(".step", [Step(len(start)), given]) for given in gradients]
    return Case([], {}, answer, method=False, eager=True, steps=steps, result=params)


@cases("optimize.minimize")
def minimize(d: Draw, _: str) -> Case:
    """A strictly convex function, `sum(cosh(m @ x - c))`, so that there is one answer."""
    size = d.randint(1, 12)
    matrix = np.vstack([d.rng.normal(size=(d.randint(0, 12), size)), np.eye(size)]) / 2
    centre, x0 = d.rng.normal(size=len(matrix)), d.rng.normal(size=size)
    pairs = np.sort(d.rng.normal(size=(size, 2)))
    pairs = np.where(d.rng.random((size, 2)) < 0.3, [-np.inf, np.inf], pairs)
    options = d.options(bounds=pairs) | {"tolerance": 1e-9}

    def answer() -> dict:
        found = optimize.minimize(
            lambda x: np.cosh(matrix @ x - centre).sum(),
            x0,
            jac=lambda x: np.sinh(matrix @ x - centre) @ matrix,
            method="L-BFGS-B",
            bounds=options.get("bounds"),
            options={"ftol": 0, "gtol": 1e-9},
        )
        value = np.asarray(found.fun)
        return {"x": Near(found.x, found.x, 1e-5), "value": Near(value, value, 1e-11 * value), "converged": True}

    calls = [("matmul", [matrix, A]), ("subtract", [Step(0), centre])]
    objective = Program([*calls, ("cosh", [Step(1)]), ("sum", [Step(2)])])
    fields = ["x", "value", "converged"]
    steps = [("optimize.minimize", [objective, x0, options])]
    steps += [(f".{field}", [Step(0)]) for field in fields]
    result = {field: Step(at + 1) for at, field in enumerate(fields)}
    return Case([], {}, answer, method=False, eager=True, steps=steps, result=result)


@cases("optimize.curveFit")
def curve_fit(d: Draw, _: str) -> Case:
    """`exp(x @ p)`, with a scale of its own for each parameter."""
    count = d.randint(1, 5)
    scales = 10.0 ** d.rng.integers(-9, 10, count)
    x = d.rng.normal(size=(count + d.randint(5, 2000), count)) / scales
    truth = d.rng.normal(size=count) * scales / 3
    y = np.exp(x @ truth) + d.rng.normal(size=len(x)) * d.pick(1e-6, 0.01, 0.1)
    p0 = d.pick(0, 0.5, 2) * truth

    def answer() -> Property:
        parameters, covariance = optimize.curve_fit(
            lambda x, *p: np.exp(x @ p), x, y, truth, jac=lambda x, *p: x * np.exp(x @ p)[:, None]
        )
        errors = np.sqrt(np.diag(covariance))

        def check(got: Any) -> None:
            require(abs(got["parameters"] - parameters) <= 1e-3 * errors, "the parameters differ")
            gap = abs(got["covariance"] - covariance)
            require(gap <= 1e-4 * np.outer(errors, errors), "the covariance differs")

        return Property({"parameters": parameters, "covariance": covariance}, check)

    model = Program([("matmul", [A, B]), ("exp", [Step(0)])])
    return Case([model, x, y, p0], {}, answer, method=False, eager=True)
