// Running sums and products. Floats run in float64, and integers modulo 2^64.

#include "kernels/reductions/nan.h"
#include "kernels/reductions/reducer.h"
#include "kernels/reductions/scanner.h"
#include "kernels/support/complex_math.h"
#include "kernels/support/grouped.h"
#include "runtime/op_table.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/cumulative.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Shorter rows are taken an element at a time.
constexpr int64_t kLongRun = 9;
// The totals of columns stay in registers for this many rows, and so are seldom stored and loaded.
constexpr int64_t kRowsInBand = 4;

template <class V>
HWY_INLINE void transposeSquare(V (&lines)[4]) {
  const hn::DFromV<V> d;
  for (int round = 0; round < 2; ++round) {
    const V a = lines[0];
    const V b = lines[1];
    const V c = lines[2];
    lines[0] = hn::InterleaveLower(d, a, c);
    lines[1] = hn::InterleaveUpper(d, a, c);
    lines[2] = hn::InterleaveLower(d, b, lines[3]);
    lines[3] = hn::InterleaveUpper(d, b, lines[3]);
  }
}

template <class T, bool kIsProduct, bool kSkipsNaN>
struct Running {
  using State = std::conditional_t<std::is_same_v<T, float>, double,
                                   std::conditional_t<kIsComplex<T>, Complex128, T>>;

  static HWY_INLINE State admit(T value) {
    return kSkipsNaN && isMissing(value) ? State(kIsProduct ? 1 : 0) : State(value);
  }

  static HWY_INLINE T step(State& total, T value) {
    if constexpr (!kIsProduct) {
      total += admit(value);
    } else if constexpr (kIsComplex<T>) {
      total = complexMultiply(total, admit(value));
    } else {
      total *= admit(value);
    }
    return static_cast<T>(total);
  }

  static HWY_INLINE T& at(const Plane& plane, int64_t row, int64_t column) {
    return reinterpret_cast<T*>(plane.data + row * plane.rowStride)[column];
  }

  static HWY_INLINE T& stridedAt(const Plane& plane, int64_t row, int64_t column) {
    return *reinterpret_cast<T*>(plane.at(row, column));
  }

  static HWY_INLINE bool arePacked(const Stretch& stretch) {
    return stretch.to.columnStride == sizeof(T) && stretch.from.columnStride == sizeof(T);
  }

  // A lane starts from its first element, since no identity keeps -0 and complex infinities.
  static HWY_INLINE T start(State& total, T value) {
    total = admit(value);
    return static_cast<T>(total);
  }

  // Sums four rows of float32 as the four lanes of a vector. Returns the next column.
  template <class D>
  static HWY_INLINE int64_t sumFourRows(D wide, double* states, const Stretch& stretch, int64_t row,
                                        int64_t column) {
    const hn::Rebind<float, D> d;
    auto totals = hn::LoadU(wide, states);
    for (; column + 4 <= stretch.columns; column += 4) {
      hn::Vec<decltype(d)> lines[4];
      for (int i = 0; i < 4; ++i) lines[i] = hn::LoadU(d, &at(stretch.from, row + i, column));
      transposeSquare(lines);
      for (auto& line : lines) {
        if constexpr (kSkipsNaN) line = hn::IfThenZeroElse(hn::IsNaN(line), line);
        totals = hn::Add(totals, hn::PromoteTo(wide, line));
        line = hn::DemoteTo(d, totals);
      }
      transposeSquare(lines);
      for (int i = 0; i < 4; ++i) hn::StoreU(lines[i], d, &at(stretch.to, row + i, column));
    }
    hn::StoreU(totals, wide, states);
    return column;
  }

  template <int kRows>
  static HWY_INLINE void scanTogether(State* states, const Stretch& stretch, int64_t row) {
    State totals[kRows];
    for (int i = 0; i < kRows; ++i) {
      if (stretch.isFirst) {
        at(stretch.to, row + i, 0) = start(totals[i], at(stretch.from, row + i, 0));
      } else {
        totals[i] = states[row + i];
      }
    }
    int64_t column = stretch.isFirst ? 1 : 0;
    if constexpr (std::is_same_v<T, float> && !kIsProduct && kRows == 4) {
      using Wide = hn::CappedTag<State, 4>;
      if constexpr (hn::MaxLanes(Wide()) == 4) {
        if (stretch.columns >= kLongRun && arePacked(stretch)) {
          column = sumFourRows(Wide(), totals, stretch, row, column);
        }
      }
    }
    if constexpr (kRows == 1) {
      if (stretch.columns >= kLongRun && arePacked(stretch)) {
        const T* from = &at(stretch.from, row, column);
        T* to = &at(stretch.to, row, column);
        forEachGrouped(
            stretch.columns - column, [&](int64_t i) { return from[i]; },
            [&](int64_t i, T value) { to[i] = step(totals[0], value); });
        column = stretch.columns;
      }
    }
    for (; column < stretch.columns; ++column) {
      for (int i = 0; i < kRows; ++i) {
        stridedAt(stretch.to, row + i, column) =
            step(totals[i], stridedAt(stretch.from, row + i, column));
      }
    }
    for (int i = 0; i < kRows; ++i) states[row + i] = totals[i];
  }

  static void scanRows(void* states, const Stretch& stretch) {
    const Stretch local = stretch;
    int64_t row = 0;
    if constexpr (std::is_floating_point_v<T>) {
      for (; row + 4 <= local.rows; row += 4) {
        scanTogether<4>(static_cast<State*>(states), local, row);
      }
    }
    for (; row < local.rows; ++row) scanTogether<1>(static_cast<State*>(states), local, row);
  }

  // So few totals stay in registers.
  template <int kColumns>
  static HWY_INLINE void scanNarrow(State* states, const Stretch& stretch, int64_t row) {
    State totals[kColumns];
    for (int i = 0; i < kColumns; ++i) totals[i] = states[i];
    for (; row < stretch.rows; ++row) {
      for (int i = 0; i < kColumns; ++i) {
        at(stretch.to, row, i) = step(totals[i], at(stretch.from, row, i));
      }
    }
    for (int i = 0; i < kColumns; ++i) states[i] = totals[i];
  }

  // Scans a band from `column` on, with vectors that are halved for the last few columns.
  template <class D>
  static HWY_INLINE void scanBand(D wide, State* states, const Stretch& stretch, int64_t first,
                                  int64_t column) {
    const hn::Rebind<T, D> d;
    constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(D()));
    for (; column + kLanes <= stretch.columns; column += kLanes) {
      // All are loaded first, since a load must wait for an earlier store 4 KiB away.
      hn::Vec<decltype(d)> lines[kRowsInBand];
      for (int i = 0; i < kRowsInBand; ++i) {
        lines[i] = hn::LoadU(d, &at(stretch.from, first + i, column));
      }
      auto totals = hn::LoadU(wide, states + column);
      for (int i = 0; i < kRowsInBand; ++i) {
        if constexpr (std::is_same_v<T, State>) {
          lines[i] = totals = hn::Add(totals, lines[i]);
        } else {
          totals = hn::Add(totals, hn::PromoteTo(wide, lines[i]));
          lines[i] = hn::DemoteTo(d, totals);
        }
        hn::StoreU(lines[i], d, &at(stretch.to, first + i, column));
      }
      hn::StoreU(totals, wide, states + column);
    }
    if constexpr (kLanes > 1) scanBand(hn::Half<D>(), states, stretch, first, column);
  }

  static void scanColumns(void* out, const Stretch& stretch) {
    auto* HWY_RESTRICT states = static_cast<State*>(out);
    const Stretch local = stretch;
    int64_t row = 0;
    if (local.isFirst) {
      for (int64_t i = 0; i < local.columns; ++i) {
        at(local.to, 0, i) = start(states[i], at(local.from, 0, i));
      }
      row = 1;
    }
    if constexpr (!kIsComplex<T> && !kIsProduct && !kSkipsNaN) {
      if (local.columns == 2) return scanNarrow<2>(states, local, row);
      if (local.columns == 3) return scanNarrow<3>(states, local, row);
      if (local.columns == 4) return scanNarrow<4>(states, local, row);
      for (; row + kRowsInBand <= local.rows; row += kRowsInBand) {
        scanBand(hn::ScalableTag<State>(), states, local, row, 0);
      }
    }
    for (; row < local.rows; ++row) {
      for (int64_t i = 0; i < local.columns; ++i) {
        at(local.to, row, i) = step(states[i], at(local.from, row, i));
      }
    }
  }

  static constexpr Scanner kScanner{kDTypeOf<T>, sizeof(State), scanRows, scanColumns};
};

Scanner realSums(DType element) {
  if (element == DType::kFloat32) return Running<float, false, false>::kScanner;
  return element == DType::kFloat64 ? Running<double, false, false>::kScanner
                                    : Running<uint64_t, false, false>::kScanner;
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

HWY_EXPORT(realSums);

// Only the common scans are compiled for each SIMD level.
template <class T, bool kIsProduct, bool kSkipsNaN>
Scanner scannerOf() {
  if constexpr (!kIsComplex<T> && !kIsProduct && !kSkipsNaN) {
    return HWY_DYNAMIC_DISPATCH(realSums)(kDTypeOf<T>);
  } else {
    return HWY_NAMESPACE::Running<T, kIsProduct, kSkipsNaN>::kScanner;
  }
}

template <bool kIsProduct, bool kSkipsNaN>
Scanner scannerFor(DType output, DType input) {
  if constexpr (!kIsProduct && !kSkipsNaN) {
    if (output == DType::kComplex64 && input == output) return scannerOf<Complex64, false, false>();
  }
  if (isComplex(output)) return scannerOf<Complex128, kIsProduct, kSkipsNaN>();
  if (output == DType::kFloat64) return scannerOf<double, kIsProduct, kSkipsNaN>();
  if (widenHalf(output) == DType::kFloat32) return scannerOf<float, kIsProduct, kSkipsNaN>();
  Scanner wrapping = scannerOf<uint64_t, kIsProduct, false>();
  if (output == DType::kInt64) wrapping.element = output;
  return wrapping;
}

// An integer output needs an integer or bool input, and a bool one a bool.
template <bool kIsProduct, bool kSkipsNaN>
void cumulative(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  const auto axis = static_cast<int>(instruction.integerParam("axis", 0, input.rank - 1));
  scan(scannerFor<kIsProduct, kSkipsNaN>(output.dtype, input.dtype), output, input, axis);
}

const OpFamily family([](OpTable& ops) {
  ops.define("cumsum", cumulative<false, false>, {"axis"}, Aliasing::kInPlace);
  ops.define("cumprod", cumulative<true, false>, {"axis"}, Aliasing::kInPlace);
  ops.define("nancumsum", cumulative<false, true>, {"axis"}, Aliasing::kInPlace);
  ops.define("nancumprod", cumulative<true, true>, {"axis"}, Aliasing::kInPlace);
});

}  // namespace
}  // namespace stridewise
#endif
