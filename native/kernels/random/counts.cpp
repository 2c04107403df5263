// Distributions of whole numbers.

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/random/binomial.h"
#include "kernels/random/gamma.h"
#include "kernels/random/poisson.h"
#include "kernels/random/whole.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// A Poisson count whose mean is a gamma draw.
class NegativeBinomial {
 public:
  NegativeBinomial(double n, double p) : n_(n), p_(p), odds_((1 - p) / p), gamma_(n) {
    if (!(n > 0 && std::isfinite(n))) refuse("n must be positive and finite", n);
    if (!(p > 0 && p <= 1)) refuse("p must be above 0 and at most 1", p);
    requireFit(odds_ * (n + 10 * std::sqrt(n)));
  }

  int64_t operator()(Stream& stream) const {
    const double mean = odds_ * gamma_(stream);
    // The tail of a small n reaches far beyond ten standard deviations.
    requireFit(mean);
    return Poisson(mean)(stream);
  }

 private:
  void requireFit(double mean) const {
    if (!(mean <= Poisson::kMaxMean)) refuse("n and p must give counts that fit int64", {n_, p_});
  }

  double n_;
  double p_;
  double odds_;
  StandardGamma<> gamma_;
};

class Geometric {
 public:
  explicit Geometric(double p) : p_(p), rate_(p < kLeastForSearch ? -std::log1p(-p) : 0) {
    if (!(p > 0 && p <= 1)) refuse("p must be above 0 and at most 1", p);
  }

  int64_t operator()(Stream& stream) const {
    if (p_ >= kLeastForSearch) return bySearch(stream.unit());
    const double count = std::ceil(exponential_(stream) / rate_);
    return isCount(count) ? static_cast<int64_t>(count) : std::numeric_limits<int64_t>::max();
  }

 private:
  static constexpr double kLeastForSearch = 1.0 / 3;

  int64_t bySearch(double uniform) const {
    int64_t count = 1;
    double chance = p_;
    for (double total = p_; total < uniform; total += chance, ++count) {
      chance *= 1 - p_;
      // Rounding can halt the total just short of the largest draws.
      if (total + chance == total) return count + 1;
    }
    return count;
  }

  double p_;
  double rate_;
  StandardExponential<double> exponential_;
};

// Kemp's second accelerated generator (LK): a geometric count whose ratio is itself drawn.
class Logseries {
 public:
  explicit Logseries(double p) : p_(p), logRest_(std::log1p(-p)) {
    if (!(p >= 0 && p < 1)) refuse("p must be at least 0 and below 1", p);
  }

  int64_t operator()(Stream& stream) const {
    while (true) {
      const double uniform = stream.unit();
      if (uniform >= p_) return 1;
      const double ratio = -std::expm1(logRest_ * stream.unit());
      if (uniform > ratio * ratio) return uniform >= ratio ? 1 : 2;
      const double count = 1 + std::log(uniform) / std::log(ratio);
      if (count >= 1 && isCount(count)) return static_cast<int64_t>(count);
    }
  }

 private:
  double p_;
  double logRest_;
};

// Devroye's rejection from a Pareto draw, rounded down. The tail beyond int64 is cut off.
class Zipf {
 public:
  explicit Zipf(double a)
      : exponent_(a - 1),
        firstStep_(std::pow(2.0, exponent_)),
        leastUniform_(std::pow(0x1p63, -exponent_)) {
    if (!(a > 1)) refuse("a must be above 1", a);
  }

  int64_t operator()(Stream& stream) const {
    // Here the first step overflows, and every count but 1 has a chance below 1e-308.
    if (exponent_ >= 1024) return 1;
    while (true) {
      const double share = stream.unit();
      const double height = stream.unit();
      const double count =
          std::floor(std::pow(share * leastUniform_ + (1 - share), -1 / exponent_));
      // The hat touches the curve at 1.
      if (count == 1) return 1;
      if (count < 1 || !isCount(count)) continue;
      const double step = std::pow(1 + 1 / count, exponent_);
      if (height * count * (step - 1) / (firstStep_ - 1) <= step / firstStep_) {
        return static_cast<int64_t>(count);
      }
    }
  }

 private:
  double exponent_;
  double firstStep_;
  double leastUniform_;
};

template <class Sampler>
void ofOneReal(const Instruction& instruction) {
  drawEach<int64_t, 1>(instruction, [](Parameter only) { return Sampler(only.real()); });
}

void binomial(const Instruction& instruction) {
  drawEach<int64_t, 2>(instruction, [](Parameter n, Parameter p) {
    return Binomial(countOf(n, kTrialsRule), p.real());
  });
}

void negativeBinomial(const Instruction& instruction) {
  drawEach<int64_t, 2>(
      instruction, [](Parameter n, Parameter p) { return NegativeBinomial(n.real(), p.real()); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomPoisson", ofOneReal<Poisson>);
  ops.define("randomBinomial", binomial);
  ops.define("randomNegativeBinomial", negativeBinomial);
  ops.define("randomGeometric", ofOneReal<Geometric>);
  ops.define("randomLogseries", ofOneReal<Logseries>);
  ops.define("randomZipf", ofOneReal<Zipf>);
});

}  // namespace
}  // namespace stridewise::random
