// What the distributions of counts share.

#pragma once

namespace stridewise::random {

// The logarithm of x! over Stirling's approximation to it.
inline double stirlingError(double x) {
  const double square = x * x;
  return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

// Whether a whole double is a count that int64 holds.
inline bool isCount(double value) { return value >= 0 && value < 0x1p63; }

}  // namespace stridewise::random
