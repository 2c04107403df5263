// The beta function and its incomplete form, in double, as the distributions built on them need
// them.

#pragma once

#include <cmath>
#include <type_traits>

namespace stridewise::special {

// The number factor * exp(exponent), whose logarithm is known even where it is out of range.
struct Magnitude {
  double factor;
  double exponent = 0;

  double value() const {
    if (exponent == 0) return factor;
    if (std::abs(exponent) < 700) return factor * std::exp(exponent);
    const double half = std::exp(exponent / 2);
    return factor * half * half;
  }
  double log() const { return std::log(std::abs(factor)) + exponent; }
};

// From here on, Γ is computed by Stirling's series.
inline constexpr double kStirlingStart = 4;

// log Γ(x) - ((x - 1/2) log(x) - x + log(2π) / 2), from kStirlingStart on.
double stirlingRest(double x);

// Γ(1 + x), for x from 0 to twice kStirlingStart.
double factorialOfSmall(double x);

// log(a B(a, b) max(b, 1)^a), for a up to 1. Unlike a logarithm of a B(a, b), it keeps its digits
// as a approaches 0.
double logOfScaledBeta(double a, double b);

// A point from 0 to 1. Whichever of x and y = 1 - x is the smaller has all its digits.
struct UnitPoint {
  double x;
  double y;
};

// The areas on each side of a point, under the density of a beta distribution.
struct BetaTails {
  Magnitude lower;
  Magnitude upper;
  // x^a y^b / B(a, b), which is the density times x y.
  Magnitude height;
};

// The share of a sum below which a term is dropped, for a result of type T.
template <class T>
inline constexpr double kBetaTolerance = std::is_same_v<T, float> ? 1e-10 : 0x1p-54;

// For a and b that are finite and positive, and a point strictly between 0 and 1.
BetaTails betaTails(double a, double b, UnitPoint point, double tolerance);

}  // namespace stridewise::special
