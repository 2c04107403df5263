"""Decompositions: values against NumPy's, and vectors by the equations that define them."""

from typing import Any

import numpy as np
from asking import cast
from case import Case, cases
from cases.matrices import (
    adjoint,
    error_of,
    largest,
    matrices,
    near,
    norm,
    require_orthonormal,
    side,
    solved,
)
from cases.products import double
from compare import Property, compare, require
from draw import Draw
from oracle.dtypes import is_inexact, promote
from oracle.names import namesake
from rules import use


def tall_or_wide(d: Draw) -> np.ndarray:
    sides = (
        [side(d), side(d)]
        if d.chance(0.92)
        else [d.randint(60, 700), d.randint(1, 40)][:: d.pick(1, -1)]
    )
    return matrices(d, *sides, deficient=True)


def require_product(product: np.ndarray, x: np.ndarray, error: float, name: str) -> None:
    require(np.abs(product - double(x)) <= error * norm(x), f"{name} is not the matrix")


@cases("linalg.qr", weight=2)
def qr(d: Draw, _: str) -> Case:
    x, options = tall_or_wide(d), d.options(mode=d.pick("reduced", "complete", "r"))

    def check(got: Any) -> None:
        r = got if options.get("mode") == "r" else got["R"]
        error = error_of(r.dtype, x)
        require(np.tril(r, -1) == 0, "R is not triangular")
        if got is r:
            gram = adjoint(double(x)) @ double(x)
            require(
                np.abs(adjoint(double(r)) @ double(r) - gram) <= error * norm(x) ** 2,
                "RᴴR is not xᴴx",
            )
        else:
            require_orthonormal(got["Q"], error, "Q")
            require_product(double(got["Q"]) @ double(r), x, error, "QR")
        # The first reflection fixes its sign, as in LAPACK.
        corner = np.linalg.qr(double(x[..., :1]), "r")[..., :1, :]
        require(np.abs(r[..., :1, :1] - corner) <= error * norm(x), "R starts with another sign")

    return Case([x], options, lambda: Property(solved(np.linalg.qr, [x], options), check))


@cases("linalg.svd linalg.svdvals", weight=2)
def svd(d: Draw, name: str) -> Case:
    x = tall_or_wide(d)
    options = d.options(fullMatrices=False) if name == "linalg.svd" else {}
    has_vectors = name == "linalg.svd"

    def answer() -> Any:
        numpy = solved(namesake(name), [x], options)
        values = numpy["S"] if has_vectors else numpy
        error, count = error_of(values.dtype, x), values.shape[-1]
        expected = near(values, error * largest(values, -1))

        def check(got: dict) -> None:
            compare(got["S"], expected)
            require_orthonormal(got["U"], error, "U")
            require_orthonormal(adjoint(got["Vh"]), error, "V")
            scaled = double(got["U"][..., :count]) * got["S"][..., None, :]
            require_product(scaled @ got["Vh"][..., :count, :], x, error, "U S Vh")

        return Property(numpy, check) if has_vectors else expected

    return Case([x], options, answer)


def require_eigenvectors(x: np.ndarray, got: dict, error: float) -> None:
    vectors = double(got["eigenvectors"])
    residual = double(x) @ vectors - vectors * got["eigenvalues"][..., None, :]
    require(np.abs(residual) <= error * norm(x), "x v is not λ v")
    require(np.abs(np.linalg.norm(vectors, axis=-2) - 1) <= error, "a vector's length is not 1")


@cases("linalg.eigh linalg.eigvalsh", weight=2)
def eigh(d: Draw, name: str) -> Case:
    n, options = side(d), d.options(UPLO=d.pick("L", "U"))
    # The other triangle, and the diagonal's imaginary part, must be ignored.
    x = matrices(d, n, n, deficient=True)
    half = np.triu(double(x), 1) if options.get("UPLO") == "U" else np.tril(double(x), -1)
    whole = half + adjoint(half) + double(x).real * np.eye(n)

    def answer() -> Any:
        numpy = solved(namesake(name), [x], options)
        values = numpy["eigenvalues"] if name == "linalg.eigh" else numpy
        error = error_of(values.dtype, x)
        expected = near(values, error * largest(values, -1))

        def check(got: dict) -> None:
            compare(got["eigenvalues"], expected)
            require_orthonormal(got["eigenvectors"], error, "eigenvectors")
            require_eigenvectors(whole, got, error)

        return Property(numpy, check) if name == "linalg.eigh" else expected

    return Case([x], options, answer)


@cases("linalg.eig linalg.eigvals", weight=2)
def eig(d: Draw, name: str) -> Case:
    n = min(side(d), 90)
    x = matrices(d, n, n)

    def answer() -> Property:
        numpy = solved(np.linalg.eig, [x])
        if numpy["eigenvalues"].dtype.kind != "c":
            use("complex eigenvalues")
        numpy = {key: cast(value, promote(value.dtype, 1j)) for key, value in numpy.items()}
        error = error_of(numpy["eigenvalues"].dtype, x)

        def check(got: Any) -> None:
            values = got["eigenvalues"] if name == "linalg.eig" else got
            if name == "linalg.eig":
                require_eigenvectors(x, got, error)
            if x.size:
                # Bauer and Fike's bound, which must hold from each set of values to the other.
                bound = (
                    error
                    * norm(x)[..., 0]
                    * np.linalg.cond(double(numpy["eigenvectors"]))[..., None]
                )
                gaps = np.abs(values[..., None] - numpy["eigenvalues"][..., None, :])
                require(~(np.maximum(gaps.min(-1), gaps.min(-2)) > bound), "the eigenvalues differ")

        return Property(numpy if name == "linalg.eig" else numpy["eigenvalues"], check)

    return Case([x], {}, answer)


@cases("linalg.cholesky", weight=2)
def cholesky(d: Draw, _: str) -> Case:
    n, options = side(d), d.options(upper=True)
    # Only one triangle is read, and a dominant diagonal makes it positive definite.
    x = matrices(d, n, n)
    if is_inexact(x.dtype):
        diagonal = 2 * n * largest(double(x)) * d.pick(*[1] * 30, -1)
        x = cast(np.where(np.eye(n), diagonal, double(x)), x.dtype)
    else:
        x = np.where(np.eye(n), 127, x % 2 if n < 60 and x.dtype != bool else 0).astype(
            x.dtype
        ) | np.zeros_like(x)

    def answer() -> Any:
        numpy = solved(np.linalg.cholesky, [x], options)
        return near(numpy, error_of(numpy.dtype, x) * largest(numpy) * (numpy != 0))

    return Case([x], options, answer)
