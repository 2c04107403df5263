// Counting into bins. With a last input of weights, the bins are their float64 sums.

#include <cmath>
#include <mutex>
#include <vector>

#include "kernels/sorting/locate.h"
#include "kernels/support/grouped.h"
#include "kernels/support/rows.h"
#include "kernels/support/show_number.h"
#include "runtime/cast.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerValue = 1;
constexpr int64_t kBlock = 512;

// Up to `kBlock` elements of a list of any real dtype, as `Value`: in place, or cast into `buffer`.
template <class Value>
const Value* readBlock(const View& list, int64_t start, int64_t count, Value* buffer) {
  const std::byte* source = list.data + start * itemSize(list.dtype);
  if (list.dtype == kDTypeOf<Value>) return reinterpret_cast<const Value*>(source);
  castBlock(list.dtype, kDTypeOf<Value>, source, buffer, count);
  return buffer;
}

// `inBlock(start, length, add)` calls `add(i, bin)` for each of `length` values from `start` on, in
// order. The bin is one of `output`, or negative for none.
template <class InBlock>
void tally(const View& output, int64_t count, std::span<const View> weights, double nanosPerValue,
           const InBlock& inBlock) {
  const auto forEachBin = [&](int64_t begin, int64_t end, const auto body) {
    for (int64_t start = begin; start < end; start += kBlock) {
      inBlock(start, std::min(kBlock, end - start), [=](int64_t i, int64_t bin) {
        if (bin >= 0) body(start + i, bin);
      });
    }
  };
  const int64_t bins = lengthOf(output, weights.empty() ? DType::kInt64 : DType::kFloat64);
  std::fill_n(output.data, output.bytes(), std::byte{0});
  if (!weights.empty()) {
    require(lengthOf(weights[0], DType::kFloat64) == count);
    // On one thread, since the order of a float sum shows in its result.
    auto* sums = output.as<double>();
    const auto* each = weights[0].as<const double>();
    forEachBin(0, count, [=](int64_t i, int64_t bin) { sums[bin] += each[i]; });
    return;
  }

  const auto countInto = [&](int64_t* counts, int64_t begin, int64_t end) {
    forEachBin(begin, end, [=](int64_t, int64_t bin) { ++counts[bin]; });
  };
  auto* totals = output.as<int64_t>();
  // A share counts into a table of its own, so it must be much longer than that table.
  const int64_t shares = count / std::max<int64_t>(8 * bins, 4096);
  if (shares < 2) return countInto(totals, 0, count);
  const int64_t share = count / shares;
  std::mutex merging;
  parallelFor(shares, nanosPerValue * static_cast<double>(share), [&](int64_t begin, int64_t end) {
    WeighedVector<int64_t> counts(bins);
    countInto(counts.data(), begin * share, end == shares ? count : end * share);
    const std::scoped_lock lock(merging);
    for (int64_t bin = 0; bin < bins; ++bin) totals[bin] += counts[bin];
  });
}

[[noreturn]] void failNoBin() {
  fail("ERR_ND_VALUE", "values must be whole numbers, and not negative");
}

template <class Value>
void bincountAs(const Instruction& instruction) {
  const bool isStrict = instruction.flagParam("isStrict");
  const auto bins = static_cast<Value>(instruction.output().size());
  const auto binOf = [=](Value value) -> int64_t {
    if (value >= 0 && value < bins) [[likely]] {
      const auto bin = static_cast<int64_t>(value);
      if (static_cast<Value>(bin) == value) return bin;
    }
    if (isStrict) failNoBin();
    return -1;
  };
  const View& list = instruction.input();
  tally(instruction.output(), lengthOf(list, list.dtype), instruction.inputs.subspan(1),
        kNanosPerValue, [&](int64_t start, int64_t length, const auto add) {
          Value buffer[kBlock];
          const Value* values = readBlock(list, start, length, buffer);
          forEachGrouped(length, [=](int64_t i) { return binOf(values[i]); }, add);
        });
}

// Input: each value's bin. Parameter: whether a value that names no bin is a fault.
void bincount(const Instruction& instruction) {
  const bool isWhole = instruction.input().dtype <= DType::kUint64;
  (isWhole ? bincountAs<int64_t> : bincountAs<double>)(instruction);
}

// The bins along one axis. Each includes its left edge, and the last its right edge too.
//
// If the edges are about evenly spaced, arithmetic finds the one nearest to a value, and comparing
// with that edge settles the bin. This is exact whenever it maps each edge to itself: it never
// decreases, so a value that it maps to an edge lies strictly between that edge's neighbours.
class Axis {
 public:
  explicit Axis(const View& edges) : bins_(lengthOf(edges, DType::kFloat64) - 1) {
    require(bins_ >= 0);
    edges_.assign(edges.as<double>(), edges.as<double>() + bins_ + 1);
    const auto bins = static_cast<double>(bins_);
    spacing_ = {edges_.front(), bins / (edges_.back() - edges_.front()), bins};
    isEven_ = spacing_.scale > 0 && std::isfinite(spacing_.scale);
    for (int64_t i = 0; isEven_ && i <= bins_; ++i) isEven_ = spacing_.nearest(edges_[i]) == i;
    // The last edge then belongs to the bin before it with no test of its own.
    if (isEven_) edges_.back() = std::nextafter(edges_.back(), HUGE_VAL);
  }

  int64_t bins() const { return bins_; }
  double nanosPerValue() const { return isEven_ ? kNanosPerValue : nanosToLocate(bins_); }

  // Calls `use(i, bin)` for up to `kBlock` values. The bin is negative if there is none.
  template <class Use>
  void forEachBin(const double* values, int64_t count, const Use use) const {
    const double* edges = edges_.data();
    const int64_t bins = bins_;
    const auto binBefore = [=](int64_t edge) { return (edge - 1) | ((bins - edge) >> 63); };
    if (isEven_) {
      const auto binAt = [=, spacing = spacing_](int64_t i) {
        const int64_t edge = spacing.nearest(values[i]);
        return binBefore(edge + (values[i] >= edges[edge] ? 1 : 0));
      };
      return forEachGrouped(count, binAt, use);
    }
    int64_t next[kBlock];
    locate(DType::kFloat64, edges, bins + 1, values, count, TieSide::kRight, next);
    const double last = edges_.back();
    const auto binAt = [&](int64_t i) { return binBefore(next[i] - (values[i] == last ? 1 : 0)); };
    forEachGrouped(count, binAt, use);
  }

 private:
  struct Spacing {
    double first;
    double scale;
    double bins;

    // An edge from 0 to `bins`, and 0 for NaN.
    int64_t nearest(double value) const {
      return static_cast<int64_t>(std::min(std::max(0.0, (value - first) * scale + 0.5), bins));
    }
  };

  int64_t bins_;
  WeighedVector<double> edges_;
  Spacing spacing_{};
  bool isEven_ = false;
};

// Inputs: the points' coordinates on each axis, and then each axis's ascending edges as float64.
// The output has the cells of the grid in C order.
void histogram(const Instruction& instruction) {
  const size_t rank = instruction.inputs.size() / 2;
  const int64_t count = instruction.input().size();
  std::vector<Axis> axes;
  double cellCount = 1;
  double nanosPerPoint = 0;
  for (size_t at = 0; at < rank; ++at) {
    const View& coordinates = instruction.input(at);
    require(lengthOf(coordinates, coordinates.dtype) == count);
    const Axis& axis = axes.emplace_back(instruction.input(rank + at));
    cellCount *= static_cast<double>(axis.bins());
    nanosPerPoint += axis.nanosPerValue();
  }
  require(rank > 0 && cellCount == static_cast<double>(instruction.output().size()));

  const auto inBlock = [&](int64_t start, int64_t length, const auto add) {
    double buffer[kBlock];
    const auto valuesOn = [&](size_t at) {
      return readBlock(instruction.input(at), start, length, buffer);
    };
    if (rank == 1) return axes[0].forEachBin(valuesOn(0), length, add);
    int64_t cells[kBlock];
    std::fill_n(cells, length, 0);
    for (size_t at = 0; at < rank; ++at) {
      const int64_t bins = axes[at].bins();
      axes[at].forEachBin(valuesOn(at), length, [&cells, bins](int64_t i, int64_t bin) {
        // All ones for a point that is outside on this axis or an earlier one.
        const int64_t outside = (cells[i] | bin) >> 63;
        cells[i] = (cells[i] * bins + bin) | outside;
      });
    }
    forEachGrouped(length, [&](int64_t i) { return cells[i]; }, add);
  };
  tally(instruction.output(), count, instruction.inputs.subspan(2 * rank), nanosPerPoint, inBlock);
}

std::string showRange(double first, double last) {
  return "the range from " + showNumber(first) + " to " + showNumber(last);
}

template <class Edge, class T>
void spreadEdges(Edge* edges, int64_t bins, T first, T last) {
  if (!std::isfinite(first) || !std::isfinite(last)) {
    fail("ERR_ND_VALUE", showRange(first, last) + " is not finite; give a range that is");
  }
  if (first == last) {
    first -= T{0.5};
    last += T{0.5};
  }
  const T step = (last - first) / static_cast<T>(bins);
  for (int64_t i = 0; i < bins; ++i) edges[i] = static_cast<Edge>(static_cast<T>(i) * step + first);
  edges[bins] = static_cast<Edge>(last);
}

// Inputs: the ends of the range, whose dtype the edges are computed in before they are rounded.
void binEdges(const Instruction& instruction) {
  const View& output = instruction.output();
  const int64_t bins = lengthOf(output, output.dtype) - 1;
  const View& first = instruction.input(0);
  const View& last = instruction.input(1);
  require(bins > 0 && first.rank == 0 && last.rank == 0 && first.dtype == last.dtype);
  visit(first.dtype, kFloats, [&]<class T>() {
    visit(output.dtype, kFloats, [&]<class Edge>() {
      Edge* edges = output.as<Edge>();
      spreadEdges(edges, bins, *first.as<T>(), *last.as<T>());
      const auto isBad = [](Edge low, Edge high) {
        return !(low < high && std::isfinite(high - low));
      };
      if (std::adjacent_find(edges, edges + bins + 1, isBad) != edges + bins + 1) {
        fail("ERR_ND_VALUE", showRange(*first.as<T>(), *last.as<T>()) + " cannot be cut into " +
                                 std::to_string(bins) + " " +
                                 kDTypeNames[static_cast<int>(output.dtype)] + " bins");
      }
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("bincount", bincount, {"isStrict"});
  ops.define("histogram", histogram);
  ops.define("binEdges", binEdges);
});

}  // namespace
}  // namespace stridewise
