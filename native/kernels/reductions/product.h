// The states of products.

#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/complex_math.h"
#include "kernels/reductions/reducer.h"

namespace stridewise::products {

// Modulo 2^64.
template <class T>
struct IntegerProduct {
  using Element = T;
  uint64_t product = 1;

  void add(T value, int64_t) { product *= static_cast<uint64_t>(value); }
  void merge(const IntegerProduct& later) { product *= later.product; }
  uint64_t result(const Finishing&) const { return product; }
};

inline double times(double a, double b) { return a * b; }
inline Complex128 times(Complex128 a, Complex128 b) { return complexMultiply(a, b); }

inline double magnitude(double value) { return std::abs(value); }
inline double magnitude(Complex128 value) {
  return std::max(std::abs(value.real()), std::abs(value.imag()));
}

inline double scaled(double value, int exponent) { return std::ldexp(value, exponent); }
inline Complex128 scaled(Complex128 value, int exponent) {
  return {std::ldexp(value.real(), exponent), std::ldexp(value.imag(), exponent)};
}

// The exponent is kept apart. Otherwise one part of the array could overflow and another reach
// zero, and a product that is an ordinary number would come out as NaN.
template <class T>
struct ScaledProduct {
  T fraction = 1;
  int64_t exponent = 0;

  void merge(const ScaledProduct& later) {
    exponent += later.exponent;
    multiply(later.fraction);
  }

  T result(const Finishing&) const {
    if (std::abs(exponent) < 1023) return fraction * std::bit_cast<double>((exponent + 1023) << 52);
    return scaled(fraction, static_cast<int>(std::clamp<int64_t>(exponent, -4096, 4096)));
  }

 private:
  void multiply(T value) {
    const T product = times(fraction, value);
    const double size = magnitude(product);
    if ((size > 0x1p-900 && size < 0x1p900) || !isScalable(fraction) || !isScalable(value)) {
      fraction = product;
      return;
    }
    const int own = std::ilogb(magnitude(fraction));
    const int other = std::ilogb(magnitude(value));
    fraction = times(scaled(fraction, -own), scaled(value, -other));
    exponent += own + other;
  }

  static bool isScalable(T value) { return magnitude(value) > 0 && magnitude(value) < HUGE_VAL; }
};

}  // namespace stridewise::products
