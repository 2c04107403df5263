#pragma once

#include <cmath>

namespace stridewise {

// log|Γ(x)|. glibc's std::lgamma writes the sign to a global, over which threads would contend.
inline double logGamma(double x) {
#ifdef __GLIBC__
  int sign = 0;
  return lgamma_r(x, &sign);
#else
  return std::lgamma(x);
#endif
}

inline long double logGamma(long double x) {
#ifdef __GLIBC__
  int sign = 0;
  return lgammal_r(x, &sign);
#else
  return std::lgamma(x);
#endif
}

}  // namespace stridewise
