// LU decomposition with partial pivoting.

#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "blas/blas.h"
#include "kernels/linalg/elimination.h"
#include "kernels/linalg/work_matrix.h"

namespace stridewise {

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
    isOrdinary_ = false;
    if (!isFinite || side_ <= kMaxSideFactoredHere<T>) {
      const LuOutcome outcome = factorHere();
      if (side_ > kMaxSideSolvedHere && outcome == LuOutcome::kRegular) {
        isOrdinary_ = isFinite && firstAbnormalPivot() == side_;
      }
      return outcome;
    }
    kGetrf.succeeds(kDTypeOf<T>, side_, side_, factors_.data(), factors_.leading(), pivots_.data());
    const int64_t k = firstAbnormalPivot();
    isOrdinary_ = k == side_;
    if (isOrdinary_) return LuOutcome::kRegular;
    const T* const column = factors_.column<T>(k);
    if (magnitude(column[largestBelow(column, k, side_)]) == 0) return LuOutcome::kSingular;
    // OpenBLAS skips a subnormal pivot without a word.
    factors_.load(matrix);
    return factorHere();
  }

  T diagonal(int64_t k) const { return factors_.column<T>(k)[k]; }

  bool isSwapped(int64_t k) const { return pivots_.as<int>()[k] != k + 1; }

  // Overwrites right-hand sides with solutions.
  void solve(const WorkMatrix& b, int64_t columns) const {
    if (isOrdinary_ && (columns > 1 || side_ > kMaxSideFactoredHere<T>)) {
      kGetrs.succeeds(kDTypeOf<T>, 'N', side_, columns, factors_.data(), factors_.leading(),
                      pivots_.data(), b.data(), b.leading());
      return;
    }
    withSide([&](auto side) {
      for (int64_t column = 0; column < columns; ++column) substitute(b.column<T>(column), side);
    });
  }

 private:
  // Up to this, calling LAPACK costs more than the arithmetic.
  static constexpr int64_t kMaxSideSolvedHere = 8;

  // The sides of geometry come as constants, so that their loops unroll.
  template <class Body>
  auto withSide(const Body& body) const {
    if constexpr (!kIsComplex<T>) {
      if (side_ == 2) return body(std::integral_constant<int64_t, 2>());
      if (side_ == 3) return body(std::integral_constant<int64_t, 3>());
      if (side_ == 4) return body(std::integral_constant<int64_t, 4>());
    }
    return body(side_);
  }

  // Or the side, if each is a normal number.
  int64_t firstAbnormalPivot() const {
    int64_t k = 0;
    while (k < side_ && std::isnormal(magnitude(diagonal(k)))) ++k;
    return k;
  }

  LuOutcome factorHere() {
    T* const first = factors_.column<T>(0);
    const int64_t leading = factors_.leading();
    int* const pivots = pivots_.as<int>();
    return withSide([=](auto side) {
      for (int64_t k = 0; k < side; ++k) {
        const T* const column = first + k * leading;
        const int64_t best = largestBelow(column, k, side);
        const T pivot = column[best];
        if (pivot == T{0}) return LuOutcome::kSingular;
        if (std::isnan(magnitude(pivot))) return LuOutcome::kUndefined;
        pivots[k] = static_cast<int>(best + 1);
        eliminate(first, leading, side, side, k, best);
      }
      return LuOutcome::kRegular;
    });
  }

  template <class Side>
  void substitute(T* x, Side side) const {
    const T* const first = factors_.column<T>(0);
    const int64_t leading = factors_.leading();
    const int* const pivots = pivots_.as<int>();
    for (int64_t k = 0; k < side; ++k) std::swap(x[k], x[pivots[k] - 1]);
    for (int64_t k = 0; k < side; ++k) subtractColumn(x, first + k * leading, k, k + 1, side);
    for (int64_t k = side - 1; k >= 0; --k) {
      x[k] /= first[k * leading + k];
      subtractColumn(x, first + k * leading, k, 0, k);
    }
  }

  int64_t side_;
  WorkMatrix factors_;
  Scratch pivots_;
  // Whether LAPACK may solve with the factors.
  bool isOrdinary_ = false;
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
