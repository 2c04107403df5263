// Drawing from an urn without replacement, with two colours or with any number.

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <span>
#include <string>

#include "kernels/random/vectors.h"
#include "kernels/random/whole.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// Beyond this, the rounding of the log-factorials would bend the distribution.
constexpr int64_t kMostItems = 999'999'999;

double stirlingLogFactorial(double x) {
  constexpr double kLogRootTwoPi = 0.9189385332046728;
  return (x + 0.5) * std::log(x) - x + (kLogRootTwoPi + 1 / x * (1.0 / 12 - 1 / (360 * x * x)));
}

double logFactorial(int64_t n) {
  static const auto table = [] {
    // From here on, two terms of Stirling's series are exact to the last digit or so.
    constexpr size_t kLeastForSeries = 126;
    std::array<double, 1024> logs{};
    double factorial = 1;
    for (size_t at = 1; at < logs.size(); ++at) {
      const auto x = static_cast<double>(at);
      logs[at] = at < kLeastForSeries ? std::log(factorial *= x) : stirlingLogFactorial(x);
    }
    return logs;
  }();
  return n < std::ssize(table) ? table[n] : stirlingLogFactorial(static_cast<double>(n));
}

// The number of good items in a sample. What is drawn is the smaller of the sample and the rest.
class Hypergeometric {
 public:
  Hypergeometric(int64_t good, int64_t bad, int64_t sample)
      : good_(good),
        bad_(bad),
        taken_(std::min(sample, good + bad - sample)),
        takesRest_(taken_ < sample) {
    if (taken_ < kLeastForRatio) return;
    const auto total = static_cast<double>(good + bad);
    const auto taken = static_cast<double>(taken_);
    const auto rare = static_cast<double>(std::min(good, bad));
    const double p = rare / total;
    const double q = (total - rare) / total;
    const double spread = std::sqrt((total - taken) * taken * p * q / (total - 1) + 0.5);
    centre_ = taken * p + 0.5;
    // Stadlober's constants are 2 sqrt(2 / e) and 3 - 2 sqrt(3 / e).
    width_ = 1.7155277699214135 * spread + 0.8989161620588988;
    end_ = std::min(std::min(taken, rare) + 1, std::floor(centre_ + 16 * spread));
    costOfMode_ = costOf(static_cast<int64_t>((taken + 1) * (rare + 1) / (total + 2)));
  }

  int64_t operator()(Stream& stream) const {
    const int64_t count = taken_ < kLeastForRatio ? oneByOne(stream) : byRatio(stream);
    return takesRest_ ? good_ - count : count;
  }

 private:
  static constexpr int64_t kLeastForRatio = 10;

  int64_t oneByOne(Stream& stream) const {
    int64_t good = good_;
    int64_t total = good_ + bad_;
    for (int64_t left = taken_; left > 0 && good > 0; --left, --total) {
      if (good == total) return good_ - good + left;
      good -= masked(stream, total - 1) < good ? 1 : 0;
    }
    return good_ - good;
  }

  // Stadlober's ratio of uniforms (HRUA), which counts the rarer colour.
  int64_t byRatio(Stream& stream) const {
    while (true) {
      const double root = stream.unit();
      const double position = centre_ + width_ * (stream.unit() - 0.5) / root;
      if (!(position >= 0 && position < end_)) continue;
      const auto count = static_cast<int64_t>(position);
      const double logHeight = costOfMode_ - costOf(count);
      // Two bounds on the logarithm settle most candidates.
      if (root * (4 - root) - 3 <= logHeight ||
          (root * (root - logHeight) < 1 && 2 * std::log(root) <= logHeight)) {
        return good_ > bad_ ? taken_ - count : count;
      }
    }
  }

  // Minus the logarithm of the chance of taking so many of the rarer colour, but for a constant.
  double costOf(int64_t count) const {
    return logFactorial(count) + logFactorial(std::min(good_, bad_) - count) +
           logFactorial(taken_ - count) + logFactorial(std::max(good_, bad_) - taken_ + count);
  }

  int64_t good_;
  int64_t bad_;
  int64_t taken_;
  bool takesRest_;
  double centre_ = 0, width_ = 0, end_ = 0, costOfMode_ = 0;
};

int64_t sampleSizeOf(Parameter nsample, int64_t total) {
  const int64_t size = countOf(nsample, "nsample must be an integer from 0 to 2^63 - 1");
  if (size > total) {
    fail("ERR_ND_VALUE", "nsample must be at most the " + std::to_string(total) +
                             " items there are, got " + std::to_string(size));
  }
  return size;
}

void hypergeometric(const Instruction& instruction) {
  drawEach<int64_t, 3>(instruction, [](Parameter ngood, Parameter nbad, Parameter nsample) {
    const int64_t good = countOf(ngood, "ngood must be an integer from 0 to 1e9 - 1", kMostItems);
    const int64_t bad = countOf(nbad, "nbad must be an integer from 0 to 1e9 - 1", kMostItems);
    return Hypergeometric(good, bad, sampleSizeOf(nsample, good + bad));
  });
}

struct Urn {
  // How many items have each colour.
  WeighedVector<int64_t> colors;
  int64_t total = 0;
};

// Each colour's count is a draw of that colour against all the later ones.
void takeByMarginals(Stream& stream, const Urn& urn, int64_t taken, std::span<int64_t> counts) {
  int64_t later = urn.total;
  for (size_t at = 0; at + 1 < counts.size() && taken > 0; ++at) {
    later -= urn.colors[at];
    taken -= counts[at] = Hypergeometric(urn.colors[at], later, taken)(stream);
  }
  counts.back() = taken;
}

// The colour of each item.
WeighedVector<int64_t> itemsOf(const Urn& urn) {
  WeighedVector<int64_t> items;
  items.reserve(urn.total);
  for (int64_t color = 0; color < std::ssize(urn.colors); ++color) {
    items.insert(items.end(), urn.colors[color], color);
  }
  return items;
}

// Shuffles a sample to the front. The next sample starts from the order that this leaves.
void takeByCounting(Stream& saved, std::span<int64_t> items, int64_t taken,
                    std::span<int64_t> counts) {
  Stream stream = saved;
  for (int64_t at = 0; at < taken; ++at) {
    std::swap(items[at], items[at + masked(stream, std::ssize(items) - at - 1)]);
    ++counts[items[at]];
  }
  saved = stream;
}

Urn readUrn(const View& input, int64_t length, bool listsItems) {
  const uint64_t* const words = wordsOf(input, length);
  Urn urn{WeighedVector<int64_t>(length)};
  double total = 0;
  for (int64_t at = 0; at < length; ++at) {
    urn.colors[at] =
        countOf({words[at], input.dtype}, "colors must be integers from 0 to 2^63 - 1");
    total += static_cast<double>(urn.colors[at]);
  }
  if (total > kMostItems && !listsItems) refuse("colors must sum to less than 1e9", total);
  if (total > kMaxSafeInteger) refuse("colors must sum to less than 2^53", total);
  urn.total = static_cast<int64_t>(total);
  return urn;
}

// Inputs: colors, packed, and nsample. Parameter: whether to list every item and count a sample.
void multivariateHypergeometric(const Instruction& instruction) {
  const Vectors<int64_t> vectors(instruction.output(), DType::kInt64);
  const bool listsItems = instruction.flagParam("listsItems");
  const Urn urn = readUrn(instruction.input(0), vectors.length(), listsItems);
  const View& nsample = instruction.input(1);
  const int64_t sample = sampleSizeOf({*wordsOf(nsample, 1), nsample.dtype}, urn.total);
  const int64_t taken = std::min(sample, urn.total - sample);
  if (vectors.count() == 0) return;
  WeighedVector<int64_t> items = listsItems && taken > 0 ? itemsOf(urn) : WeighedVector<int64_t>();
  withStream(instruction, [&](Stream& stream) {
    for (int64_t row = 0; row < vectors.count(); ++row) {
      const std::span<int64_t> counts = vectors[row];
      std::ranges::fill(counts, 0);
      if (listsItems) {
        takeByCounting(stream, items, taken, counts);
      } else {
        takeByMarginals(stream, urn, taken, counts);
      }
      if (taken < sample) std::ranges::transform(urn.colors, counts, counts.begin(), std::minus());
    }
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("randomHypergeometric", hypergeometric);
  ops.define("randomMultivariateHypergeometric", multivariateHypergeometric, {"listsItems"});
});

}  // namespace
}  // namespace stridewise::random
