#pragma once

#include <cmath>
#include <numbers>

#include "kernels/random/draw.h"
#include "kernels/random/factorials.h"

namespace stridewise::random {

class Poisson {
 public:
  // Ten standard deviations below the largest int64.
  static constexpr double kMaxMean = 9.223372006484771e18;

  explicit Poisson(double mean) : mean_(mean) {
    if (!(mean >= 0 && mean <= kMaxMean)) refuse("lam must be from 0 to 9.2e18", mean);
    if (mean < kLeastForRejection) {
      chanceOfZero_ = std::exp(-mean);
      return;
    }
    slope_ = 0.931 + 2.53 * std::sqrt(mean);
    curve_ = -0.059 + 0.02483 * slope_;
    hatArea_ = 1.1239 + 1.1328 / (slope_ - 3.4);
    squeeze_ = 0.9277 - 3.6224 / (slope_ - 2);
  }

  int64_t operator()(Stream& stream) const {
    if (mean_ >= kLeastForRejection) return byRejection(stream);
    if (mean_ == 0) return 0;
    int64_t count = 0;
    for (double product = stream.unit(); product > chanceOfZero_; product *= stream.unit()) ++count;
    return count;
  }

 private:
  static constexpr double kLeastForRejection = 10;

  // Hörmann's transformed rejection with squeeze (PTRS).
  int64_t byRejection(Stream& stream) const {
    while (true) {
      const double centred = stream.unit() - 0.5;
      const double height = stream.unit();
      const double margin = 0.5 - std::abs(centred);
      const double count = std::floor((2 * curve_ / margin + slope_) * centred + mean_ + 0.43);
      if (!isCount(count) || (margin < 0.013 && height > margin)) continue;
      if ((margin >= 0.07 && height <= squeeze_) ||
          std::log(height * hatArea_ / (curve_ / (margin * margin) + slope_)) <= logChance(count)) {
        return static_cast<int64_t>(count);
      }
    }
  }

  // Large terms are cancelled on paper; in doubles they would swamp the result for a large mean.
  double logChance(double count) const {
    if (count < 16) {
      double factorial = 1;
      for (int factor = 2; factor <= static_cast<int>(count); ++factor) factorial *= factor;
      return count * std::log(mean_) - mean_ - std::log(factorial);
    }
    const double shortfall = mean_ - count;
    return count * std::log1p(shortfall / count) - shortfall -
           0.5 * std::log(2 * std::numbers::pi * count) - stirlingError(count);
  }

  double mean_;
  double chanceOfZero_ = 0;
  double slope_ = 0;
  double curve_ = 0;
  double hatArea_ = 0;
  double squeeze_ = 0;
};

}  // namespace stridewise::random
