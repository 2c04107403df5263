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

// μ - log(1 + μ). `ratio` is 1 + μ, of which the caller may know more digits.
inline double logShortfall(double mu, double ratio) {
  if (mu < -0.5 || mu > 1) return mu - std::log(ratio);
  const double s = mu / (2 + mu);
  double series = 0;
  for (int odd = 37; odd >= 3; odd -= 2) series = (series + 2.0 / odd) * s * s;
  return s * (mu - series);
}

}  // namespace stridewise
