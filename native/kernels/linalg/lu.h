// LU decomposition with partial pivoting.

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/linalg/blas.h"
#include "kernels/linalg/work_matrix.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGetrf, getrf, getrf);
STRIDEWISE_ROUTINE(kGetrs, getrs, getrs);

enum class LuOutcome : uint8_t { kRegular, kSingular, kUndefined };

template <class T>
class Lu {
 public:
  using Real = decltype(std::abs(T()));

  explicit Lu(int64_t side)
      : side_(side),
        factors_(kDTypeOf<T>, side, side),
        pivots_(workArray(DType::kInt32, static_cast<double>(side))) {}

  // kUndefined means that NaN was given, or arose.
  LuOutcome factor(const Plane& matrix) {
    factors_.load(matrix);
    const bool isFinite = factors_.isFinite();
    if (!isFinite && factors_.hasNaN()) return LuOutcome::kUndefined;
    usesLapack_ = isFinite && side_ > kMaxSmallSide;
    if (!usesLapack_) return factorHere();
    kGetrf.succeeds(kDTypeOf<T>, side_, side_, factors_.data(), factors_.leading(), pivots_.data());
    for (int64_t k = 0; k < side_; ++k) {
      if (std::isnormal(magnitude(diagonal(k)))) continue;
      if (magnitude(at(largestBelow(k), k)) == 0) return LuOutcome::kSingular;
      // OpenBLAS skips a subnormal pivot without a word.
      usesLapack_ = false;
      factors_.load(matrix);
      return factorHere();
    }
    return LuOutcome::kRegular;
  }

  T diagonal(int64_t k) const { return at(k, k); }

  bool isSwapped(int64_t k) const { return pivots_.as<int>()[k] != k + 1; }

  // Overwrites right-hand sides with solutions.
  void solve(const WorkMatrix& b, int64_t columns) const {
    if (usesLapack_) {
      kGetrs.succeeds(kDTypeOf<T>, 'N', side_, columns, factors_.data(), factors_.leading(),
                      pivots_.data(), b.data(), b.leading());
      return;
    }
    for (int64_t column = 0; column < columns; ++column) substitute(b.column<T>(column));
  }

 private:
  // Up to here, calling LAPACK costs more than the arithmetic.
  static constexpr int64_t kMaxSmallSide = 8;

  static Real magnitude(T value) { return std::abs(std::real(value)) + std::abs(std::imag(value)); }

  T& at(int64_t row, int64_t column) const { return factors_.column<T>(column)[row]; }

  // The row of column k's largest element from the diagonal down, or of a NaN.
  int64_t largestBelow(int64_t k) const {
    int64_t best = k;
    for (int64_t row = k + 1; row < side_; ++row) {
      const Real size = magnitude(at(row, k));
      if (size > magnitude(at(best, k)) || std::isnan(size)) best = row;
    }
    return best;
  }

  LuOutcome factorHere() {
    for (int64_t k = 0; k < side_; ++k) {
      const int64_t best = largestBelow(k);
      const T pivot = at(best, k);
      if (pivot == T{0}) return LuOutcome::kSingular;
      if (std::isnan(magnitude(pivot))) return LuOutcome::kUndefined;
      pivots_.as<int>()[k] = static_cast<int>(best + 1);
      for (int64_t column = 0; column < side_; ++column) std::swap(at(k, column), at(best, column));
      for (int64_t row = k + 1; row < side_; ++row) at(row, k) /= pivot;
      for (int64_t column = k + 1; column < side_; ++column) {
        subtractColumn(&at(0, column), k, k + 1, side_);
      }
    }
    return LuOutcome::kRegular;
  }

  // Takes x[k] times column k from the rows of `x` between `begin` and `end`.
  void subtractColumn(T* x, int64_t k, int64_t begin, int64_t end) const {
    const T factor = x[k];
    const T* column = &at(0, k);
    for (int64_t row = begin; row < end; ++row) x[row] -= factor * column[row];
  }

  void substitute(T* x) const {
    for (int64_t k = 0; k < side_; ++k) std::swap(x[k], x[pivots_.as<int>()[k] - 1]);
    for (int64_t k = 0; k < side_; ++k) subtractColumn(x, k, k + 1, side_);
    for (int64_t k = side_ - 1; k >= 0; --k) {
      x[k] /= diagonal(k);
      subtractColumn(x, k, 0, k);
    }
  }

  int64_t side_;
  WorkMatrix factors_;
  Scratch pivots_;
  bool usesLapack_ = false;
};

template <class T>
constexpr T notANumber() {
  constexpr auto kNaN = std::numeric_limits<typename Lu<T>::Real>::quiet_NaN();
  if constexpr (kIsComplex<T>) {
    return {kNaN, kNaN};
  } else {
    return kNaN;
  }
}

}  // namespace stridewise
