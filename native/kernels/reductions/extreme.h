// The order in which min, max and their indices rank values.

#pragma once

#include <limits>

#include "kernels/reductions/nan.h"
#include "kernels/support/complex_math.h"
#include "runtime/dtype.h"

namespace stridewise {

struct Goal {
  bool isLargest;
  // Otherwise a NaN beats every number.
  bool skipsNaN;
};

inline constexpr Goal kMin{false, false};
inline constexpr Goal kMax{true, false};
inline constexpr Goal kNanMin{false, true};
inline constexpr Goal kNanMax{true, true};

// Integers have no NaN, so both forms share their kernels.
template <class T, Goal kGoal>
inline constexpr Goal kGoalFor{kGoal.isLargest, kGoal.skipsNaN && !std::is_integral_v<T>};

// The value that beats no other.
template <class T, Goal kGoal>
constexpr T worstValue() {
  using Limits = std::numeric_limits<T>;
  if constexpr (kIsComplex<T>) {
    constexpr auto kPart = worstValue<typename T::value_type, kGoal>();
    return {kPart, kPart};
  } else if constexpr (std::is_integral_v<T>) {
    return kGoal.isLargest ? Limits::min() : Limits::max();
  } else if constexpr (kGoal.skipsNaN) {
    return Limits::quiet_NaN();
  } else {
    return kGoal.isLargest ? -Limits::infinity() : Limits::infinity();
  }
}

// Strictly: of two equal values, or two NaNs, neither wins.
template <Goal kGoal, class T>
bool beats(T challenger, T holder) {
  if (isMissing(challenger) || isMissing(holder)) {
    return kGoal.skipsNaN ? !isMissing(challenger) : !isMissing(holder);
  }
  const T low = kGoal.isLargest ? holder : challenger;
  const T high = kGoal.isLargest ? challenger : holder;
  if constexpr (kIsComplex<T>) {
    return !complexLessEqual(high, low);
  } else {
    return low < high;
  }
}

}  // namespace stridewise
