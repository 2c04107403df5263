#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/random/draw.h"
#include "kernels/random/factorials.h"

namespace stridewise::random {

inline constexpr const char* kTrialsRule = "n must be an integer from 0 to 2^63 - 1";

// Kachitvichyanukul and Schmeiser's BTPE: rejection under a triangle, two parallelograms and two
// exponential tails. For a chance of at most a half, and a mean above 30.
class Btpe {
 public:
  Btpe() = default;

  Btpe(double trials, double p) : trials_(trials), p_(p), q_(1 - p), variance_(trials * p * q_) {
    const double peak = trials * p + p;
    mode_ = std::floor(peak);
    middle_ = mode_ + 0.5;
    triangle_ = std::floor(2.195 * std::sqrt(variance_) - 4.6 * q_) + 0.5;
    left_ = middle_ - triangle_;
    right_ = middle_ + triangle_;
    rim_ = 0.134 + 20.5 / (15.3 + mode_);
    const auto decay = [](double slope) { return slope * (1 + slope / 2); };
    leftDecay_ = decay((peak - left_) / (peak - left_ * p));
    rightDecay_ = decay((right_ - peak) / (right_ * q_));
    toLeftTail_ = triangle_ * (1 + 2 * rim_);
    toRightTail_ = toLeftTail_ + rim_ / leftDecay_;
    area_ = toRightTail_ + rim_ / rightDecay_;
  }

  int64_t operator()(Stream& stream) const {
    while (true) {
      const double region = stream.unit() * area_;
      double height = stream.unit();
      if (region <= triangle_) return static_cast<int64_t>(middle_ - triangle_ * height + region);
      double position = 0;
      if (region <= toLeftTail_) {
        position = left_ + (region - triangle_) / rim_;
        height = height * rim_ + 1 - std::abs(mode_ - position + 0.5) / triangle_;
        if (height > 1) continue;
      } else if (region <= toRightTail_) {
        position = left_ + std::log(height) / leftDecay_;
        height = height * (region - toLeftTail_) * leftDecay_;
      } else {
        position = right_ - std::log(height) / rightDecay_;
        height = height * (region - toRightTail_) * rightDecay_;
      }
      const double count = std::floor(position);
      if (isCount(count) && count <= trials_ && isUnderCurve(count, height)) {
        return static_cast<int64_t>(count);
      }
    }
  }

 private:
  // Whether `height` is at most the chance of `count` over that of the mode.
  bool isUnderCurve(double count, double height) const {
    const double distance = std::abs(count - mode_);
    if (distance <= 20 || distance >= variance_ / 2 - 1) {
      const double odds = p_ / q_;
      double ratio = 1;
      for (int64_t step = 1; step <= static_cast<int64_t>(distance); ++step) {
        const double at = std::min(count, mode_) + static_cast<double>(step);
        const double growth = odds * (trials_ + 1) / at - odds;
        ratio = count > mode_ ? ratio * growth : ratio / growth;
      }
      return height <= ratio;
    }
    const double logHeight = std::log(height);
    const double normal = -distance * distance / (2 * variance_);
    const double slack =
        distance / variance_ * ((distance * (distance / 3 + 0.625) + 1.0 / 6) / variance_ + 0.5);
    if (logHeight < normal - slack) return true;
    if (logHeight > normal + slack) return false;
    const double hits = count + 1;
    const double misses = trials_ - count + 1;
    const double excess = count - mode_;
    return logHeight <= middle_ * std::log1p(-excess / hits) +
                            (trials_ - mode_ + 0.5) * std::log1p(excess / misses) +
                            excess * std::log(misses * p_ / (hits * q_)) +
                            stirlingError(mode_ + 1) + stirlingError(trials_ + 1 - mode_) -
                            stirlingError(hits) - stirlingError(misses);
  }

  double trials_ = 0, p_ = 0, q_ = 0, variance_ = 0;
  double mode_ = 0, middle_ = 0, left_ = 0, right_ = 0;
  // The height of the parallelograms.
  double rim_ = 0;
  double leftDecay_ = 0, rightDecay_ = 0;
  // Running totals of the regions' areas.
  double triangle_ = 0, toLeftTail_ = 0, toRightTail_ = 0, area_ = 0;
};

class Binomial {
 public:
  Binomial(int64_t trials, double p)
      : trials_(trials),
        isImpossible_(trials == 0 || p == 0),
        countsMisses_(p > 0.5),
        p_(std::min(p, 1 - p)) {
    if (!(p >= 0 && p <= 1)) refuse("p must be from 0 to 1", p);
    const auto size = static_cast<double>(trials);
    const double mean = size * p_;
    isInverted_ = mean <= 30;
    if (isInverted_) {
      chanceOfZero_ = std::exp(size * std::log1p(-p_));
      limit_ = static_cast<int64_t>(std::min(size, mean + 10 * std::sqrt(mean * (1 - p_) + 1)));
    } else {
      btpe_ = Btpe(size, p_);
    }
  }

  int64_t operator()(Stream& stream) const {
    if (isImpossible_) return 0;
    const int64_t count = isInverted_ ? byInversion(stream) : btpe_(stream);
    return countsMisses_ ? trials_ - count : count;
  }

 private:
  // Starts again if rounding has left the uniform draw above every total.
  int64_t byInversion(Stream& stream) const {
    while (true) {
      double rest = stream.unit();
      double chance = chanceOfZero_;
      for (int64_t count = 0; count <= limit_; ++count) {
        if (rest <= chance) return count;
        rest -= chance;
        chance = static_cast<double>(trials_ - count) * p_ * chance /
                 (static_cast<double>(count + 1) * (1 - p_));
      }
    }
  }

  int64_t trials_;
  bool isImpossible_;
  bool countsMisses_;
  // Of the rarer outcome.
  double p_;
  bool isInverted_;
  double chanceOfZero_ = 0;
  int64_t limit_ = 0;
  Btpe btpe_;
};

}  // namespace stridewise::random
