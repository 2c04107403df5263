// Counting into bins. With a last input of weights, the bins are their float64 sums.

#include <cmath>
#include <mutex>

#include "kernels/support/grouped.h"
#include "kernels/support/rows.h"
#include "runtime/cast.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr double kNanosPerValue = 1;

// Calls `body(index, bin)` for the values that have a bin, in a range of a list of any real dtype.
template <class Value, class BinOf, class Body>
void forEachBin(const View& list, int64_t begin, int64_t end, const BinOf binOf, const Body body) {
  constexpr int64_t kBlock = 512;
  Value block[kBlock];
  for (int64_t start = begin; start < end; start += kBlock) {
    const int64_t count = std::min(kBlock, end - start);
    const std::byte* source = list.data + start * itemSize(list.dtype);
    const auto* values = reinterpret_cast<const Value*>(source);
    if (list.dtype != kDTypeOf<Value>) {
      castBlock(list.dtype, kDTypeOf<Value>, source, block, count);
      values = block;
    }
    forEachGrouped(
        count, [&](int64_t i) { return binOf(values[i]); },
        [&](int64_t i, int64_t bin) {
          if (bin >= 0) body(start + i, bin);
        });
  }
}

// `binOf(value)` is a bin of `output`, or negative for none.
template <class Value, class BinOf>
void tally(const View& output, const View& values, std::span<const View> weights,
           const BinOf& binOf) {
  const int64_t count = lengthOf(values, values.dtype);
  const int64_t bins = lengthOf(output, weights.empty() ? DType::kInt64 : DType::kFloat64);
  std::fill_n(output.data, output.bytes(), std::byte{0});
  if (!weights.empty()) {
    require(lengthOf(weights[0], DType::kFloat64) == count);
    // On one thread, since the order of a float sum shows in its result.
    auto* sums = output.as<double>();
    const auto* each = weights[0].as<const double>();
    forEachBin<Value>(values, 0, count, binOf,
                      [=](int64_t i, int64_t bin) { sums[bin] += each[i]; });
    return;
  }

  const auto countInto = [&](int64_t* counts, int64_t begin, int64_t end) {
    forEachBin<Value>(values, begin, end, binOf, [=](int64_t, int64_t bin) { ++counts[bin]; });
  };
  auto* totals = output.as<int64_t>();
  // A share counts into a table of its own, so it must be much longer than that table.
  const int64_t shares = count / std::max<int64_t>(8 * bins, 4096);
  if (shares < 2) return countInto(totals, 0, count);
  const int64_t share = count / shares;
  std::mutex merging;
  parallelFor(shares, kNanosPerValue * static_cast<double>(share), [&](int64_t begin, int64_t end) {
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
  tally<Value>(instruction.output(), instruction.input(), instruction.inputs.subspan(1), binOf);
}

// Input: each value's bin. Parameter: whether a value that names no bin is a fault.
void bincount(const Instruction& instruction) {
  const bool isWhole = instruction.input().dtype <= DType::kUint64;
  (isWhole ? bincountAs<int64_t> : bincountAs<double>)(instruction);
}

// Inputs: the values, and evenly spaced edges as float64.
void histogram(const Instruction& instruction) {
  const int64_t bins = instruction.output().size();
  require(bins > 0 && lengthOf(instruction.input(1), DType::kFloat64) == bins + 1);
  const auto* edges = instruction.input(1).as<const double>();
  const double first = edges[0];
  const double last = edges[bins];
  const double scale = static_cast<double>(bins) / (last - first);
  const auto lastBin = static_cast<double>(bins - 1);
  tally<double>(instruction.output(), instruction.input(0), instruction.inputs.subspan(2),
                [=](double value) -> int64_t {
                  if (!(value >= first && value <= last)) return -1;
                  const double guess = (value - first) * scale;
                  auto bin = static_cast<int64_t>(guess < lastBin ? guess : lastBin);
                  // The edges as rounded decide, not the guess.
                  while (bin > 0 && value < edges[bin]) --bin;
                  while (bin < bins - 1 && value >= edges[bin + 1]) ++bin;
                  return bin;
                });
}

template <class Edge, class T>
void spreadEdges(Edge* edges, int64_t bins, T first, T last) {
  if (!std::isfinite(first) || !std::isfinite(last)) {
    fail("ERR_ND_VALUE", "the range is not finite; give a range that is");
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
        fail("ERR_ND_VALUE", "the range cannot be cut into " + std::to_string(bins) + " " +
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
