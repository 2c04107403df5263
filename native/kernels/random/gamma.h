// The gamma and beta samplers, which many other distributions draw from.

#pragma once

#include <cmath>

#include "kernels/random/ziggurat.h"

namespace stridewise::random {

// The shape must not be negative.
template <class T = double>
class StandardGamma {
 public:
  explicit StandardGamma(T shape)
      : shape_(shape),
        centre_(shape - T{1} / 3),
        spread_(shape < 1 ? 0 : 1 / std::sqrt(9 * centre_)) {}

  T operator()(Stream& stream) const {
    if (shape_ == 0) return 0;
    if (shape_ == 1) return exponential_(stream);
    return shape_ < 1 ? belowOne(stream) : aboveOne(stream);
  }

 private:
  // Rejection from a power of a uniform, joined to an exponential tail.
  T belowOne(Stream& stream) const {
    while (true) {
      const T uniform = stream.unit<T>();
      const T allowance = exponential_(stream);
      const bool isInTail = uniform > 1 - shape_;
      const T excess = isInTail ? -std::log((1 - uniform) / shape_) : 0;
      const T value = std::pow(isInTail ? 1 - shape_ + shape_ * excess : uniform, 1 / shape_);
      if (value <= allowance + excess) return value;
    }
  }

  // Marsaglia and Tsang's cube of a normal. The first test passes NaN too.
  T aboveOne(Stream& stream) const {
    while (true) {
      const T normal = normal_(stream);
      const T root = 1 + spread_ * normal;
      if (root <= 0) continue;
      const T cube = root * root * root;
      const T square = normal * normal;
      const T uniform = stream.unit<T>();
      if (uniform < 1 - static_cast<T>(0.0331) * square * square ||
          std::log(uniform) < T{0.5} * square + centre_ * (1 - cube + std::log(cube))) {
        return centre_ * cube;
      }
    }
  }

  T shape_;
  T centre_;
  T spread_;
  StandardNormal<T> normal_;
  StandardExponential<T> exponential_;
};

// Neither parameter may be negative, and only one may be 0.
class Beta {
 public:
  Beta(double a, double b) : a_(a), b_(b), gammaA_(a), gammaB_(b) {}

  double operator()(Stream& stream) const {
    // Below this, all but 1e-100 of the mass rounds to 0 or 1.
    constexpr double kTiny = 3e-103;
    if (a_ < kTiny && b_ < kTiny) return (a_ + b_) * stream.unit() < a_ ? 1 : 0;
    if (a_ <= 1 && b_ <= 1) return johnk(stream);
    const double first = gammaA_(stream);
    return first / (first + gammaB_(stream));
  }

 private:
  double johnk(Stream& stream) const {
    while (true) {
      const double first = stream.unit();
      const double second = stream.unit();
      const double x = std::pow(first, 1 / a_);
      const double y = std::pow(second, 1 / b_);
      if (x + y > 1 || first + second == 0) continue;
      if (x > 0 && y > 0) return x / (x + y);
      // A power underflowed, so the ratio comes from logarithms.
      const double logOdds = std::log(first) / a_ - std::log(second) / b_;
      return std::exp(std::fmin(logOdds, 0) - std::log1p(std::exp(-std::abs(logOdds))));
    }
  }

  double a_;
  double b_;
  StandardGamma<> gammaA_;
  StandardGamma<> gammaB_;
};

}  // namespace stridewise::random
