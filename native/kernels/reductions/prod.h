// The states of products.

#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/reductions/nan.h"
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

// A float64 with its exponent kept apart. Otherwise one part of the array could overflow and
// another reach zero, and a product that is an ordinary number would come out as NaN.
struct Scaled {
  double fraction;
  int64_t exponent = 0;

  double value() const {
    if (std::abs(exponent) < 1023) return fraction * std::bit_cast<double>((exponent + 1023) << 52);
    return std::ldexp(fraction, static_cast<int>(std::clamp<int64_t>(exponent, -4096, 4096)));
  }

  Scaled operator-() const { return {-fraction, exponent}; }

  Scaled operator*(Scaled other) const {
    const double product = fraction * other.fraction;
    const bool isInRange = std::abs(product) > 0x1p-900 && std::abs(product) < 0x1p900;
    if (isInRange || !isScalable() || !other.isScalable()) {
      return {product, exponent + other.exponent};
    }
    const Scaled a = normalized();
    const Scaled b = other.normalized();
    return {a.fraction * b.fraction, a.exponent + b.exponent};
  }

  // For two products, whose fractions are too small for their sum to overflow.
  Scaled operator+(Scaled other) const {
    if (exponent == other.exponent || !other.isScalable()) {
      return {fraction + other.fraction, exponent};
    }
    if (!isScalable()) return {fraction + other.fraction, other.exponent};
    Scaled large = normalized();
    Scaled small = other.normalized();
    if (large.exponent < small.exponent) std::swap(large, small);
    // Any lower, it would change the sum no less.
    small.exponent = std::max<int64_t>(small.exponent - large.exponent, -100);
    return {large.fraction + small.value(), large.exponent};
  }

 private:
  bool isScalable() const { return fraction != 0 && std::isfinite(fraction); }

  Scaled normalized() const {
    int power = 0;
    const double rest = std::frexp(fraction, &power);
    return {rest, exponent + power};
  }
};

struct RealProduct {
  Scaled real{1};

  static RealProduct of(double factor) { return {{factor}}; }
  void merge(const RealProduct& later) { real = real * later.real; }
  double result(const Finishing&) const { return real.value(); }
};

// Each part has its own exponent, since one may be smaller than the other by any amount.
struct ComplexProduct {
  Scaled real{1};
  Scaled imaginary{0};

  static ComplexProduct of(Complex128 factor) { return {{factor.real()}, {factor.imag()}}; }
  void merge(const ComplexProduct& later) {
    *this = {real * later.real + -(imaginary * later.imaginary),
             real * later.imaginary + imaginary * later.real};
  }
  Complex128 result(const Finishing&) const { return {real.value(), imaginary.value()}; }
};

// Takes factors of any size, one at a time.
template <class State, class T, bool kSkipsNaN>
struct CarefulProduct : State {
  using Element = T;

  void add(T factor, int64_t) {
    if (!kSkipsNaN || !isMissing(factor)) State::merge(State::of(factor));
  }
};

}  // namespace stridewise::products
