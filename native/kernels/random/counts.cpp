// The binomial and Poisson distributions.

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "kernels/random/whole.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// The logarithm of x! over Stirling's approximation to it.
double stirlingError(double x) {
  const double square = x * x;
  return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320;
}

// Whether a whole double is a count that int64 holds.
bool isCount(double value) { return value >= 0 && value < 0x1p63; }

class Poisson {
 public:
  explicit Poisson(double mean) : mean_(mean) {
    // Ten standard deviations below the largest int64.
    constexpr double kMaxMean = 9.223372006484771e18;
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

void poisson(const Instruction& instruction) {
  drawEach<int64_t, 1>(instruction, [](Parameter mean) { return Poisson(mean.real()); });
}

void binomial(const Instruction& instruction) {
  drawEach<int64_t, 2>(instruction, [](Parameter n, Parameter p) {
    constexpr const char* kRule = "n must be an integer from 0 to 2^63 - 1";
    const Whole trials = Whole::of(n, kRule);
    if (trials.high != 0 || trials > Whole::of(std::numeric_limits<int64_t>::max())) {
      fail("ERR_ND_VALUE", std::string(kRule) + ", got " + trials.text());
    }
    return Binomial(static_cast<int64_t>(trials.low), p.real());
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomPoisson", poisson);
  ops.define("randomBinomial", binomial);
});

}  // namespace
}  // namespace stridewise::random
