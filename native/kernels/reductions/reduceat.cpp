// Reduces ranges of an axis. A short range is folded here, and a long one goes to the reduction's
// own kernel, which takes longer to start but has vectors, threads and pairwise sums.

#include <algorithm>
#include <array>

#include "kernels/reductions/combine.h"
#include "kernels/support/rows.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

constexpr int64_t kLongRange = 256;
constexpr int64_t kStrip = 128;

// In the order of `Combine`. The bitwise ops have no such kernel.
constexpr std::array<std::string_view, 6> kReductionNames = {"sum", "prod",   "min",
                                                             "max", "nanmin", "nanmax"};

template <bool kIsProduct>
struct Total {
  template <class T>
  static T apply(T a, T b) {
    if constexpr (kIsProduct && kIsComplex<T>) return complexMultiply(a, b);
    return kIsProduct ? a * b : a + b;
  }
};

template <class Op, class State, class T>
State foldList(const T* list, int64_t count) {
  State held = list[0];
  int64_t at = 1;
  // Each step waits for the last, so floats run in four chains. The compiler does so for integers.
  if (std::is_floating_point_v<T> && count >= 8) {
    State chains[4] = {held, list[1], list[2], list[3]};
    for (at = 4; at + 4 <= count; at += 4) {
      for (int i = 0; i < 4; ++i) chains[i] = Op::apply(chains[i], State(list[at + i]));
    }
    held = Op::apply(Op::apply(chains[0], chains[1]), Op::apply(chains[2], chains[3]));
  }
  for (; at < count; ++at) held = Op::apply(held, State(list[at]));
  return held;
}

// Folds `rows` packed rows of `columns` elements into one.
using Fold = void (*)(std::byte* result, const std::byte* first, int64_t rows, int64_t columns);

template <class Op, class T, class State = T>
void fold(std::byte* result, const std::byte* first, int64_t rows, int64_t columns) {
  auto* to = reinterpret_cast<T*>(result);
  const auto* from = reinterpret_cast<const T*>(first);
  if (columns == 1) {
    *to = static_cast<T>(foldList<Op, State>(from, rows));
    return;
  }
  State held[kStrip];
  for (int64_t start = 0; start < columns; start += kStrip) {
    const int64_t count = std::min(kStrip, columns - start);
    for (int64_t i = 0; i < count; ++i) held[i] = from[start + i];
    for (int64_t row = 1; row < rows; ++row) {
      const T* next = from + row * columns + start;
      for (int64_t i = 0; i < count; ++i) held[i] = Op::apply(held[i], State(next[i]));
    }
    for (int64_t i = 0; i < count; ++i) to[start + i] = static_cast<T>(held[i]);
  }
}

// Floats run in float64, and integers modulo 2^64.
template <bool kIsProduct>
Fold totalFor(DType dtype) {
  Fold chosen = nullptr;
  visit(dtype, kReals + kComplexes, [&]<class T>() {
    if constexpr (std::is_integral_v<T>) {
      chosen = fold<Total<kIsProduct>, std::make_unsigned_t<T>, uint64_t>;
    } else {
      chosen = fold<Total<kIsProduct>, T, std::conditional_t<kIsComplex<T>, Complex128, double>>;
    }
  });
  return chosen;
}

Fold foldFor(Combine combine, DType dtype) {
  if (combine == Combine::kAdd) return totalFor<false>(dtype);
  if (combine == Combine::kMultiply) return totalFor<true>(dtype);
  Fold chosen = nullptr;
  visitExactCombine(combine, dtype, [&]<class Op, class T>() { chosen = fold<Op, T>; });
  return chosen;
}

const Op* reductionFor(Combine combine) {
  const auto index = static_cast<size_t>(combine);
  if (index >= kReductionNames.size()) return nullptr;
  return &opTable().at(opTable().find(kReductionNames[index], {}));
}

// The input is packed as [sheets, length, columns], and the output has a row for each start. A
// range ends at the next start, but has at least one row.
void reduceat(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input(0);
  const int64_t count = lengthOf(instruction.input(1), DType::kInt64);
  const auto* starts = instruction.input(1).as<const int64_t>();
  require(input.rank == 3 && input.isDense() && output.rank == 3 && output.isDense());
  const int64_t sheets = input.shape[0];
  const int64_t length = input.shape[1];
  const int64_t columns = input.shape[2];
  require(output.dtype == input.dtype && output.shape[0] == sheets && output.shape[1] == count &&
          output.shape[2] == columns);
  const auto combine = instruction.choiceParam<Combine>("combine");
  const Fold foldRange = foldFor(combine, input.dtype);
  if (output.size() == 0) return;

  const Op* reduction = length >= kLongRange ? reductionFor(combine) : nullptr;
  const int64_t rowBytes = columns * itemSize(input.dtype);
  const double nanosEach = 4 + 0.3 * static_cast<double>(columns * ceilDiv(length, count));
  parallelFor(sheets * count, nanosEach, [&](int64_t begin, int64_t end) {
    int64_t sheet = begin / count;
    int64_t index = begin % count;
    for (int64_t task = begin; task < end; ++task) {
      const int64_t start = starts[index];
      const int64_t stop = index + 1 < count ? starts[index + 1] : length;
      require(start >= 0 && start < length && stop >= 0 && stop <= length);
      const int64_t rows = std::max<int64_t>(stop - start, 1);
      if (reduction != nullptr && rows >= kLongRange) {
        const View result = output.slice(0, sheet, 1).slice(1, index, 1);
        const View range = input.slice(0, sheet, 1).slice(1, start, rows);
        reduction->run({&result, 1}, {&range, 1}, {});
      } else {
        foldRange(output.data + task * rowBytes, input.data + (sheet * length + start) * rowBytes,
                  rows, columns);
      }
      if (++index == count) {
        index = 0;
        ++sheet;
      }
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("reduceat", reduceat, {kCombineParameter}); });

}  // namespace
}  // namespace stridewise
