"""`nearest`, against a full sort of exact scores."""

import numpy as np
from asking import epsilon
from case import Case, cases
from cases.products import factor
from compare import Near, Property, compare_array, require
from draw import Draw
from oracle.dtypes import FLOATS
from oracle.search import FLOAT_METRICS, nearest, ranking, scaled, score_dtype, scores

BYTE = np.dtype("uint8")


def rounding(queries: np.ndarray, rows: np.ndarray, metric: str, exact: np.ndarray) -> np.ndarray:
    """What each score's error is in proportion to."""
    q, r = (np.nan_to_num(np.abs(x.astype("float64")), posinf=0) for x in (queries, rows))
    if metric == "dot":
        return q @ r.T
    if metric == "cosine":
        return np.ones_like(exact)
    # A scaled element is rounded before it is subtracted.
    lengths = np.linalg.norm(r, axis=1)
    return exact + (lengths if metric == "euclidean" else 2 * lengths * np.sqrt(exact))


@cases("nearest", weight=4)
def search(d: Draw, _: str) -> Case:
    metric = d.pick(*FLOAT_METRICS, "hamming")
    depth, count = d.pick(d.size(40), d.size(500)), d.pick(d.size(30), d.size(900))
    shape = [depth] if d.chance(0.25) else [d.pick(d.randint(0, 6), d.size(40)), depth]
    pair = [BYTE] * 2 if metric == "hamming" else d.dtype_pair([*FLOATS, np.dtype("int8")])
    queries, rows = factor(d, pair[0], shape), factor(d, pair[1], [count, depth])
    k = d.pick(d.randint(0, 4), d.randint(1, 12), d.randint(0, count + 3))
    options = {"metric": metric} | d.options(mask=d.rng.random(count) < d.pick(0.1, 0.5, 0.9))
    if metric != "hamming" and d.chance(0.4):
        options["scale"] = d.pick(0.25, d.rng.uniform(0.01, 2, count).astype("float32"))
    scale, dtype = options.get("scale", 1), score_dtype(queries, rows, metric)

    def answer() -> dict | Property:
        expected = nearest(queries, rows, k, **options)
        if metric == "hamming" or k == 0 or queries.size == 0:
            return expected
        exact = scores(queries, rows, metric, scale)
        size = rounding(np.atleast_2d(queries), scaled(rows, scale), metric, exact)
        bound = (8 + depth**0.5 + depth / 16) * epsilon(dtype) * np.nan_to_num(size, posinf=0)
        allowed = options.get("mask", np.ones(count, bool))
        found = min(k, allowed.sum())

        def check(got: dict) -> None:
            values, indices = np.atleast_2d(got["values"], got["indices"])
            rest = np.atleast_2d(expected["values"])[:, found:]
            require((indices[:, found:] == -1) & (values[:, found:] == rest), "a place is not empty")
            for own, chosen, true, error in zip(values[:, :found], indices[:, :found], exact, bound):
                require(allowed[chosen] & (chosen >= 0), "a row is not allowed")
                require(len(set(chosen)) == found, "a row is there twice")
                compare_array(own, Near(true[chosen].astype(dtype), true[chosen], error[chosen]))
                by_index = np.argsort(chosen)
                require(by_index[ranking(own[by_index], metric)] == np.arange(found), "bad order")
                # Even with all rounding against them, the rows left out would not have won.
                doubt = -2 * error if metric == "dot" else 2 * error
                others = np.setdiff1d(np.flatnonzero(allowed), chosen)
                rivals = np.concatenate([own[-1:], (true + doubt)[others]])
                require(ranking(rivals, metric)[:1] == 0, "a better row was left out")

        return Property(expected, check)

    return Case([queries, rows, k], options, answer, method=False)
