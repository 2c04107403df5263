// What the norms share: finding the mean and variance of a group, usually in one pass over it.

#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "kernels/support/rows.h"
#include "runtime/instruction.h"

namespace stridewise {

// For each element, in either of a norm's two passes.
inline constexpr double kNanosPerNormPass = 0.08;

// Calls `body(begin, end)` over the rows. A norm's passes are so cheap that only a very long row
// can use the threads itself, so `forRowRanges` is left to choose only for those.
template <class Body>
void forNormRanges(const Rows& rows, const Body& body) {
  const double nanosPerPass = kNanosPerNormPass * static_cast<double>(rows.length);
  if (nanosPerPass < kMinNanosPerThread * threadLimit()) {
    parallelFor(rows.count, 20 + 2 * nanosPerPass, body);
  } else {
    forRowRanges(rows, 2 * kNanosPerNormPass, body);
  }
}

// The sums of a group's deviations, and of their squares.
struct DeviationSums {
  double plain = 0;
  double squares = 0;

  DeviationSums operator+(const DeviationSums& other) const {
    return {plain + other.plain, squares + other.squares};
  }
};

// An element's deviation is `x * scale - origin`, and its normalized value is
// `deviation * factor + shift`. Sum the deviations, and do so again until `accept` takes the sums.
//
// The variance is the mean square less the squared mean. That cancels if the mean is large beside
// the spread, so the origin then moves to the mean. If the squares overflow or underflow, the scale
// becomes another power of two.
template <class T>
class Normalizer {
 public:
  T scale = 1;
  T origin = 0;
  T factor = 0;
  T shift = 0;

  Normalizer() = default;

  // Without `centres`, the mean is taken to be zero.
  Normalizer(int64_t count, double epsilon, bool centres)
      : share_(1 / static_cast<double>(count)), epsilon_(epsilon), centres_(centres) {}

  bool accept(const DeviationSums& sums) {
    if (!std::isfinite(sums.squares) && scale == 1) return rescale(kShrink);
    const double mean = centres_ ? sums.plain * share_ : 0;
    const double variance = sums.squares * share_ - mean * mean;
    if (mean * mean > 4 * variance && movesLeft_ > 0 && static_cast<T>(origin + mean) != origin) {
      origin = static_cast<T>(origin + mean);
      --movesLeft_;
      return false;
    }
    const double total = std::max(variance, 0.0) + epsilon_ * scale * scale;
    const bool isTiny = total < kTiny;
    if (isTiny && scale == 1 && std::abs(origin) < kSmallOrigin) return rescale(kGrow);
    // A constant group gives zeros, even if the factor for so small an epsilon would overflow.
    const double inverse = isTiny && sums.squares == 0 && epsilon_ > 0 ? 0 : 1 / std::sqrt(total);
    factor = static_cast<T>(inverse);
    shift = centres_ ? static_cast<T>(-mean * inverse) : T{-0.0};
    return true;
  }

 private:
  static constexpr bool kIsFloat = sizeof(T) == 4;
  static constexpr double kShrink = kIsFloat ? 0x1p-80 : 0x1p-600;
  static constexpr double kGrow = kIsFloat ? 0x1p90 : 0x1p600;
  // Below this variance, squares may have underflowed.
  static constexpr double kTiny = kIsFloat ? 0x1p-100 : 0x1p-900;
  // Around a larger origin, floats are too far apart for the square of a deviation to underflow.
  static constexpr double kSmallOrigin = kIsFloat ? 0x1p-20 : 0x1p-300;
  // Two moves reach the float nearest to the mean. The limit is for memory that others change.
  static constexpr int kMoves = 3;

  bool rescale(double next) {
    scale = static_cast<T>(next);
    origin *= scale;
    movesLeft_ = kMoves;
    return false;
  }

  double share_ = 0;
  double epsilon_ = 0;
  bool centres_ = false;
  int movesLeft_ = kMoves;
};

// The lists that a norm's result is multiplied by and added to. One that is absent is null.
template <class T>
struct NormAffine {
  const T* weight = nullptr;
  const T* bias = nullptr;

  // They are the inputs after the first, as the parameters `hasWeight` and `hasBias` say.
  NormAffine(const Instruction& instruction, int64_t length) {
    size_t next = 1;
    const auto take = [&] {
      const View& list = instruction.input(next++);
      require(lengthOf(list, kDTypeOf<T>) == length);
      return list.as<T>();
    };
    if (instruction.flagParam("hasWeight")) weight = take();
    if (instruction.flagParam("hasBias")) bias = take();
  }
};

}  // namespace stridewise
