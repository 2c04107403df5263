// The steps of Gaussian elimination, on column-major matrices.

#pragma once

#include <cmath>
#include <utility>

#include "blas/blas.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGetrf, getrf, getrf);

// Up to this side, calling LAPACK costs more than the arithmetic.
template <class T>
inline constexpr int64_t kMaxSideFactoredHere = kIsComplex<T> ? 8 : 16;

// As BLAS measures a complex number, which takes no root.
template <class T>
auto magnitude(T value) {
  if constexpr (kIsComplex<T>) {
    return std::abs(value.real()) + std::abs(value.imag());
  } else {
    return std::abs(value);
  }
}

// The row of a column's largest element from row k down, or of a NaN.
template <class T>
int64_t largestBelow(const T* column, int64_t k, int64_t rows) {
  int64_t best = k;
  auto largest = magnitude(column[k]);
  for (int64_t row = k + 1; row < rows; ++row) {
    const auto size = magnitude(column[row]);
    if (std::isnan(size)) return row;
    best = size > largest ? row : best;
    largest = size > largest ? size : largest;
  }
  return best;
}

// Takes x[k] times `column` from the rows of `x` between `begin` and `end`.
template <class T>
void subtractColumn(T* __restrict x, const T* __restrict column, int64_t k, int64_t begin,
                    int64_t end) {
  const T factor = x[k];
  for (int64_t row = begin; row < end; ++row) x[row] -= factor * column[row];
}

// Swaps the pivot's row with row k, and eliminates below it. The sides may be constants.
template <class T, class Side>
void eliminate(T* first, int64_t leading, Side rows, Side columns, int64_t k, int64_t pivotRow) {
  for (int64_t each = 0; each < columns; ++each) {
    std::swap(first[each * leading + k], first[each * leading + pivotRow]);
  }
  T* const column = first + k * leading;
  const T pivot = column[k];
  for (int64_t row = k + 1; row < rows; ++row) column[row] /= pivot;
  for (int64_t each = k + 1; each < columns; ++each) {
    subtractColumn(first + each * leading, column, k, k + 1, rows);
  }
}

}  // namespace stridewise
