// Order statistics. A method, from Hyndman and Fan or from NumPy, maps a probability to a position
// among the sorted values, counted from 0; a position between two of them interpolates.

#include <cmath>

#include "kernels/sorting/key_order.h"
#include "kernels/sorting/key_sort.h"
#include "kernels/sorting/row_keys.h"
#include "kernels/support/show_number.h"
#include "runtime/cast.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

using Method = double (*)(double n, double q);

double linear(double n, double q) { return (n - 1) * q; }
double lower(double n, double q) { return std::floor(linear(n, q)); }
double higher(double n, double q) { return std::ceil(linear(n, q)); }
double nearest(double n, double q) { return std::nearbyint(linear(n, q)); }
double midpoint(double n, double q) { return (lower(n, q) + higher(n, q)) / 2; }
double invertedCdf(double n, double q) { return std::ceil(n * q - 1); }
double averagedInvertedCdf(double n, double q) {
  return (invertedCdf(n, q) + std::floor(n * q)) / 2;
}
double closestObservation(double n, double q) { return std::nearbyint(n * q) - 1; }

// The plotting positions (k - alpha) / (n + 1 - alpha - beta), with both given in 24ths.
template <int kAlpha, int kBeta>
double plotted(double n, double q) {
  constexpr double kLow = kAlpha / 24.0;
  constexpr double kHigh = kBeta / 24.0;
  return n * q + (kLow + q * (1 - kLow - kHigh)) - 1;
}

double interpolate(double low, double high, double fraction) {
  if (fraction == 0 || low == high) return low;
  const double gap = high - low;
  // The gap is of no use beside an infinity, and may overflow.
  if (!std::isfinite(gap)) return low * (1 - fraction) + high * fraction;
  if (fraction == 0.5 && std::isfinite(low + high)) return (low + high) / 2;
  return fraction < 0.5 ? low + gap * fraction : high - gap * (1 - fraction);
}

// Which ranks the quantiles of `count` values need.
struct Plan {
  int64_t count = -1;
  // For each quantile, the ranks below and above it.
  WeighedVector<int64_t> neighbours;
  WeighedVector<double> fractions;
  WeighedVector<int64_t> distinctRanks;

  void update(Method method, std::span<const double> probabilities, int64_t values) {
    if (values == count) return;
    count = values;
    neighbours.clear();
    fractions.clear();
    const auto n = static_cast<double>(count);
    for (const double q : probabilities) {
      const double position = std::clamp(method(n, q), 0.0, n - 1);
      neighbours.push_back(static_cast<int64_t>(position));
      neighbours.push_back(static_cast<int64_t>(std::ceil(position)));
      fractions.push_back(position - std::floor(position));
    }
    distinctRanks = neighbours;
    std::ranges::sort(distinctRanks);
    distinctRanks.erase(std::unique(distinctRanks.begin(), distinctRanks.end()),
                        distinctRanks.end());
  }
};

struct Job {
  Rows input;
  // A row for each probability: float64, or the input's dtype to pick without interpolating.
  Rows output;
  Method method;
  std::span<const double> probabilities;
  bool skipsNan;
};

template <class Key>
class RowQuantiles {
 public:
  RowQuantiles(const Job& job, const KeyCodec<Key>& codec)
      : job_(job),
        codec_(codec),
        picked_(2 * job.probabilities.size()),
        elements_(picked_.size()),
        values_(picked_.size()) {}

  void write(int64_t row, Key* keys) {
    const int64_t length = job_.input.length;
    const int64_t nans = codec_.nanKey == 0 ? 0 : countNans(keys, length);
    const bool isNan = job_.skipsNan ? nans == length : nans > 0;
    plan_.update(job_.method, job_.probabilities, isNan ? length : length - nans);
    if (!isNan) selectKeys(keys, length, plan_.distinctRanks);
    for (size_t i = 0; i < picked_.size(); ++i) {
      picked_[i] = isNan ? codec_.nanKey : keys[plan_.neighbours[i]];
    }

    auto* elements = reinterpret_cast<std::byte*>(elements_.data());
    codec_.decode(picked_.data(), std::ssize(picked_), 0, elements);
    const Rows& output = job_.output;
    if (output.dtype != DType::kFloat64) {
      const int64_t width = itemSize(output.dtype);
      for (int64_t i = 0; i < output.count; ++i)
        std::copy_n(elements + 2 * i * width, width, output.at(i, row));
      return;
    }
    castBlock(job_.input.dtype, DType::kFloat64, elements, values_.data(), values_.size());
    for (int64_t i = 0; i < output.count; ++i) {
      *output.at<double>(i, row) =
          interpolate(values_[2 * i], values_[2 * i + 1], plan_.fractions[i]);
    }
  }

 private:
  int64_t countNans(const Key* keys, int64_t length) const {
    std::atomic<int64_t> nans = 0;
    parallelFor(length, kNanosPerKey, [&](int64_t begin, int64_t end) {
      const int64_t found = std::count(keys + begin, keys + end, codec_.nanKey);
      if (found > 0) nans += found;
    });
    return nans;
  }

  const Job& job_;
  KeyCodec<Key> codec_;
  Plan plan_;
  WeighedVector<Key> picked_;
  WeighedVector<Key> elements_;
  WeighedVector<double> values_;
};

// The levels `q`, of any real dtype, as fractions of the parameter `whole`.
WeighedVector<double> probabilitiesOf(const View& levels, const Instruction& instruction) {
  const int64_t whole = instruction.integerParam("whole", 1, 100);
  WeighedVector<double> probabilities(lengthOf(levels, levels.dtype));
  castBlock(levels.dtype, DType::kFloat64, levels.data, probabilities.data(), probabilities.size());
  for (double& q : probabilities) {
    q /= static_cast<double>(whole);
    if (!(q >= 0 && q <= 1)) fail("ERR_ND_VALUE", "q must be from 0 to " + std::to_string(whole));
  }
  return probabilities;
}

// Inputs: the rows, and `q`. Parameters: the `q` that means 1, and whether to skip NaN.
void quantile(const Instruction& instruction, Method method) {
  const Rows input(instruction.input(0));
  const Rows output(instruction.output());
  const View& given = instruction.input(1);
  require(output.count == lengthOf(given, DType::kFloat64) && output.length == input.count);
  require(output.dtype == DType::kFloat64 || output.dtype == input.dtype);
  const WeighedVector<double> probabilities = probabilitiesOf(given, instruction);
  if (output.isEmpty()) return;
  require(input.length > 0);

  const Job job{input, output, method, probabilities, instruction.flagParam("skipsNan")};
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const RowKeys<Key> source(codec, input, false);
    const int64_t batch = input.batch();
    forRowRanges(input, 2 * kNanosPerSelectedKey, [&](int64_t begin, int64_t end) {
      const Scratch keys = source.allocate(batch * input.length);
      RowQuantiles<Key> quantiles(job, codec);
      for (int64_t first = begin; first < end; first += batch) {
        const int64_t rows = std::min(batch, end - first);
        source.encode(first, rows * input.length, keys.as<Key>());
        for (int64_t row = 0; row < rows; ++row) {
          quantiles.write(first + row, keys.as<Key>() + row * input.length);
        }
      }
    });
  });
}

template <Method kMethod>
void quantileBy(const Instruction& instruction) {
  quantile(instruction, kMethod);
}

double roundedTo(DType dtype, double value) {
  if (dtype == DType::kFloat64) return value;
  alignas(16) std::byte narrow[16];
  castBlock(DType::kFloat64, dtype, &value, narrow, 1);
  castBlock(dtype, DType::kFloat64, narrow, &value, 1);
  return value;
}

// Writes the running totals of the weights at the positions in `order`.
void accumulateWeights(const double* weights, const int64_t* order, std::span<double> totals) {
  double total = 0;
  for (size_t i = 0; i < totals.size(); ++i) totals[i] = total += weights[order[i]];
  if (total == 0) fail("ERR_ND_VALUE", "the weights are all zero");
  if (!std::isfinite(total)) fail("ERR_ND_VALUE", "the weights must have a finite sum");
}

// The first rank that has any weight up to it, and at least the share `q` of the whole. As in
// NumPy, shares are compared in the dtype of `q`, so that a float32 0.1 is reached by one tenth.
int64_t rankReaching(std::span<const double> totals, double q, DType dtype) {
  const auto fallsShort = [&](double total) {
    const double share = roundedTo(dtype, total / totals.back());
    return share < q || share == 0;
  };
  return std::partition_point(totals.begin(), totals.end() - 1, fallsShort) - totals.begin();
}

// Inputs: the rows; their weights, as a row for each or one for all; and `q`, of a float dtype.
// Writes the position in its row of each quantile, which is that of a NaN if the quantile is NaN.
void weightedQuantile(const Instruction& instruction) {
  const Rows input(instruction.input(0));
  const Rows weights(instruction.input(1));
  const DType levelType = instruction.input(2).dtype;
  WeighedVector<double> probabilities = probabilitiesOf(instruction.input(2), instruction);
  for (double& q : probabilities) q = roundedTo(levelType, q);
  const Rows output(instruction.output(), DType::kInt64, input.count, std::ssize(probabilities));
  const int64_t length = input.length;
  require(length > 0 && weights.dtype == DType::kFloat64 && weights.length == length);
  require(weights.count == 1 || weights.count == input.count);
  if (input.isEmpty()) return;
  for (const double weight : std::span(weights.at<double>(0), weights.count * length)) {
    if (weight < 0) fail("ERR_ND_VALUE", "weights must not be negative, got " + showNumber(weight));
  }

  const bool skipsNan = instruction.flagParam("skipsNan");
  visitCodec(input.dtype, [&]<class Key>(const KeyCodec<Key>& codec) {
    const RowKeys<Key> source(codec, input, false);
    forRowRanges(input, 3 * kNanosPerSortedKey, [&](int64_t begin, int64_t end) {
      const Scratch keyMemory = source.allocate(length);
      const Scratch orderMemory(length * int64_t{sizeof(int64_t)});
      const Scratch totalMemory(length * int64_t{sizeof(double)});
      Key* keys = keyMemory.as<Key>();
      auto* order = orderMemory.as<int64_t>();
      for (int64_t row = begin; row < end; ++row) {
        source.rank(row, length, keys);
        orderKeys(keys, 1, length, order);
        int64_t numbers = length;
        while (codec.nanKey != 0 && numbers > 0 && keys[order[numbers - 1]] == codec.nanKey) {
          --numbers;
        }
        const std::span totals(totalMemory.as<double>(), skipsNan ? numbers : length);
        if (!totals.empty()) {
          accumulateWeights(weights.at<double>(weights.count == 1 ? 0 : row), order, totals);
        }
        const bool isNan = skipsNan ? numbers == 0 : numbers < length;
        for (int64_t i = 0; i < output.length; ++i) {
          const int64_t rank =
              isNan ? length - 1 : rankReaching(totals, probabilities[i], levelType);
          *output.at<int64_t>(row, i) = order[rank];
        }
      }
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("weightedQuantile", weightedQuantile, {"whole", "skipsNan"});
  ops.define("quantile.linear", quantileBy<linear>, {"whole", "skipsNan"});
  ops.define("quantile.lower", quantileBy<lower>, {"whole", "skipsNan"});
  ops.define("quantile.higher", quantileBy<higher>, {"whole", "skipsNan"});
  ops.define("quantile.nearest", quantileBy<nearest>, {"whole", "skipsNan"});
  ops.define("quantile.midpoint", quantileBy<midpoint>, {"whole", "skipsNan"});
  ops.define("quantile.invertedCdf", quantileBy<invertedCdf>, {"whole", "skipsNan"});
  ops.define("quantile.averagedInvertedCdf", quantileBy<averagedInvertedCdf>,
             {"whole", "skipsNan"});
  ops.define("quantile.closestObservation", quantileBy<closestObservation>, {"whole", "skipsNan"});
  ops.define("quantile.interpolatedInvertedCdf", quantileBy<plotted<0, 24>>, {"whole", "skipsNan"});
  ops.define("quantile.hazen", quantileBy<plotted<12, 12>>, {"whole", "skipsNan"});
  ops.define("quantile.weibull", quantileBy<plotted<0, 0>>, {"whole", "skipsNan"});
  ops.define("quantile.medianUnbiased", quantileBy<plotted<8, 8>>, {"whole", "skipsNan"});
  ops.define("quantile.normalUnbiased", quantileBy<plotted<9, 9>>, {"whole", "skipsNan"});
});

}  // namespace
}  // namespace stridewise
