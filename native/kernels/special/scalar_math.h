// What the special functions that compute one double at a time share.

#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <limits>

namespace stridewise::special {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

inline bool isWhole(double x) { return x == std::floor(x); }

// For a whole x.
inline bool isOdd(double x) { return !isWhole(x / 2); }

// For a finite x above -1. glibc's log1p takes twice as long as its log.
inline double logOnePlus(double x) {
  const double sum = 1 + x;
  return std::log(sum) + (x - (sum - 1)) / sum;
}

// The constant term comes first.
template <class T, size_t kCount>
double horner(double x, const std::array<T, kCount>& terms) {
  double sum = terms[kCount - 1];
  for (size_t k = kCount - 1; k-- > 0;) sum = sum * x + terms[k];
  return sum;
}

}  // namespace stridewise::special
