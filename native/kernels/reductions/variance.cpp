// Variances, in float64. A patch is read once around its first element, which leaves float32 ample
// digits, or again around the mean that this gives, while it is still in the cache.

#include "kernels/reductions/moments.h"
#include "kernels/reductions/reduction.h"
#include "kernels/reductions/scalar_reducer.h"
#include "kernels/support/complex_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/variance.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/fold-inl.h"
#include "kernels/support/vector_op-inl.h"
#include "runtime/copy_tile.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

double firstPivot(double element) { return std::isfinite(element) ? element : 0; }

double betterPivot(double pivot, const Deviations& totals) {
  const double mean = pivot + totals.sum / totals.count;
  return std::isfinite(mean) ? mean : pivot;
}

// Infinite squares come from an overflow, which is the answer, or from an infinite element, which
// makes it NaN. Only the elements can tell which.
template <class ElementAt>
Moments momentsOf(double pivot, const Deviations& totals, int64_t count, const ElementAt& at) {
  if (!std::isinf(totals.squares)) return Moments::around(pivot, totals);
  Moments moments{.count = totals.count, .pivot = pivot, .squares = totals.squares};
  for (int64_t index = 0; index < count; ++index) {
    if (std::isinf(at(index))) moments.squares = std::numeric_limits<double>::quiet_NaN();
  }
  return moments;
}

struct Addition {
  template <class V>
  static HWY_INLINE V combine(V a, V b) {
    return hn::Add(a, b);
  }
};

// Deviations, a lane at a time. Without kSkipsNaN, the count is left to the caller.
template <class D, bool kSkipsNaN>
struct DeviationLanes {
  using V = hn::Vec<D>;
  V count;
  V sum;
  V squares;

  static HWY_INLINE DeviationLanes none() { return {hn::Zero(D()), hn::Zero(D()), hn::Zero(D())}; }

  template <class T>
  HWY_INLINE void add(const T* source, V pivot) {
    V distance = hn::Sub(loadWidened(D(), source), pivot);
    if constexpr (kSkipsNaN) {
      const auto isMissing = hn::IsNaN(distance);
      count = hn::Add(count, hn::IfThenZeroElse(isMissing, hn::Set(D(), 1)));
      distance = hn::IfThenZeroElse(isMissing, distance);
    }
    sum = hn::Add(sum, distance);
    squares = hn::Add(squares, hn::Mul(distance, distance));
  }

  HWY_INLINE void add(const DeviationLanes& other) {
    count = hn::Add(count, other.count);
    sum = hn::Add(sum, other.sum);
    squares = hn::Add(squares, other.squares);
  }

  HWY_INLINE void addTo(Deviations& totals) const {
    if constexpr (kSkipsNaN) totals.count += hn::GetLane(halveTo<Addition, 1>(D(), count));
    totals.sum += hn::GetLane(halveTo<Addition, 1>(D(), sum));
    totals.squares += hn::GetLane(halveTo<Addition, 1>(D(), squares));
  }
};

template <class T, bool kSkipsNaN>
struct Spread {
  // Where the first element is missing, the first pivot may be far from every other.
  static constexpr int kPasses = std::is_same_v<T, double> || kSkipsNaN ? 2 : 1;
  // The same at every SIMD level, so that all give the same bits.
  static constexpr int64_t kStep = 8;
  static constexpr int64_t kRun = std::is_same_v<T, double> ? 16 * kStep : kMaxRowLength;
  static constexpr int64_t kStrip = 1024;

  static HWY_INLINE Deviations measureRow(const T* row, int64_t count, double pivot) {
    using D = hn::CappedTag<double, kStep>;
    using Lanes = DeviationLanes<D, kSkipsNaN>;
    constexpr int64_t kVectors = kStep / kLanesOf<D>;
    Deviations totals{kSkipsNaN ? 0 : static_cast<double>(count), 0, 0};
    const int64_t whole = count - count % kStep;
    for (int64_t start = 0; start < whole; start += kRun) {
      Lanes lanes[kVectors];
      for (Lanes& each : lanes) each = Lanes::none();
      for (int64_t at = start; at < std::min(start + kRun, whole); at += kStep) {
        for (int64_t v = 0; v < kVectors; ++v) {
          lanes[v].add(row + at + v * kLanesOf<D>, hn::Set(D(), pivot));
        }
      }
      for (int64_t half = kVectors / 2; half > 0; half /= 2) {
        for (int64_t v = 0; v < half; ++v) lanes[v].add(lanes[v + half]);
      }
      lanes[0].addTo(totals);
    }
    auto tail = DeviationLanes<OneLane<double>, kSkipsNaN>::none();
    for (int64_t at = whole; at < count; ++at)
      tail.add(row + at, hn::Set(OneLane<double>(), pivot));
    tail.addTo(totals);
    return totals;
  }

  static HWY_NOINLINE void reduceRows(void* states, const Patch& patch) {
    for (int64_t row = 0; row < patch.rows; ++row) {
      const T* elements = patch.row<T>(row);
      double pivot = firstPivot(elements[0]);
      Deviations totals{};
      for (int pass = 0; pass < kPasses; ++pass) {
        if (pass > 0) pivot = betterPivot(pivot, totals);
        totals = measureRow(elements, patch.columns, pivot);
      }
      static_cast<Moments*>(states)[row] =
          momentsOf(pivot, totals, patch.columns, [&](int64_t at) { return elements[at]; });
    }
  }

  struct Strip {
    HWY_ALIGN double pivots[kStrip];
    HWY_ALIGN double counts[kStrip];
    HWY_ALIGN double sums[kStrip];
    HWY_ALIGN double squares[kStrip];

    Deviations at(int64_t column) const { return {counts[column], sums[column], squares[column]}; }
  };

  template <class D>
  static HWY_INLINE void measureBand(D d, const Patch& band, int64_t column, Strip& strip) {
    auto lanes = DeviationLanes<D, kSkipsNaN>::none();
    const auto pivot = hn::LoadU(d, strip.pivots + column);
    for (int64_t row = 0; row < band.rows; ++row) lanes.add(band.row<T>(row) + column, pivot);
    lanes.add({hn::LoadU(d, strip.counts + column), hn::LoadU(d, strip.sums + column),
               hn::LoadU(d, strip.squares + column)});
    if constexpr (kSkipsNaN) hn::StoreU(lanes.count, d, strip.counts + column);
    hn::StoreU(lanes.sum, d, strip.sums + column);
    hn::StoreU(lanes.squares, d, strip.squares + column);
  }

  static void measureColumns(const Patch& patch, Strip& strip) {
    const ColumnTag<double> d;
    constexpr int64_t kLanes = kLanesOf<decltype(d)>;
    std::fill_n(strip.counts, patch.columns, kSkipsNaN ? 0 : static_cast<double>(patch.rows));
    std::fill_n(strip.sums, patch.columns, 0);
    std::fill_n(strip.squares, patch.columns, 0);
    for (int64_t first = 0; first < patch.rows; first += kBandRows) {
      const Patch band{patch.row<std::byte>(first), patch.rowStride,
                       std::min(kBandRows, patch.rows - first), patch.columns, 0};
      prefetchBand<T>(patch, first + 2 * kBandRows);
      int64_t column = 0;
      for (; column + kLanes <= band.columns; column += kLanes) measureBand(d, band, column, strip);
      for (; column < band.columns; ++column) measureBand(OneLane<double>(), band, column, strip);
    }
  }

  static HWY_NOINLINE void reduceColumns(void* out, const Patch& patch) {
    auto* states = static_cast<Moments*>(out);
    if (patch.rows == 0) {
      std::fill_n(states, patch.columns, Moments{});
      return;
    }
    Strip strip;
    for (int64_t start = 0; start < patch.columns; start += kStrip) {
      const Patch part{patch.data + start * sizeof(T), patch.rowStride, patch.rows,
                       std::min(kStrip, patch.columns - start), 0};
      for (int pass = 0; pass < kPasses; ++pass) {
        for (int64_t i = 0; i < part.columns; ++i) {
          strip.pivots[i] =
              pass == 0 ? firstPivot(part.row<T>(0)[i]) : betterPivot(strip.pivots[i], strip.at(i));
        }
        measureColumns(part, strip);
      }
      for (int64_t i = 0; i < part.columns; ++i) {
        states[start + i] = momentsOf(strip.pivots[i], strip.at(i), part.rows,
                                      [&](int64_t row) { return part.row<T>(row)[i]; });
      }
    }
  }

  static void finish(void* results, const void* states, int64_t count, const Finishing& finishing) {
    const Finishing local = finishing;
    for (int64_t i = 0; i < count; ++i) {
      const double variance =
          static_cast<const Moments*>(states)[i].variance(local.correction, kSkipsNaN);
      static_cast<double*>(results)[i] = local.takesRoot ? std::sqrt(variance) : variance;
    }
  }

  static constexpr Reducer kReducer{.element = kDTypeOf<T>,
                                    .result = DType::kFloat64,
                                    .stateBytes = sizeof(Moments),
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns,
                                    .merge = mergeStates<Moments>,
                                    .finish = finish,
                                    .cost = 0.15 * kPasses};
};

// The variance of complex numbers is the sum of those of their parts.
template <bool kSkipsNaN>
struct ComplexMoments {
  Moments real;
  Moments imaginary;

  void merge(const ComplexMoments& later) {
    real.merge(later.real);
    imaginary.merge(later.imaginary);
  }
  double result(const Finishing& finishing) const {
    const Moments both{.count = real.count, .squares = real.squares + imaginary.squares};
    const double variance = both.variance(finishing.correction, kSkipsNaN);
    return finishing.takesRoot ? std::sqrt(variance) : variance;
  }
};

// The parts are measured on their own, as real numbers. A NaN to skip is first put in both.
template <class T, bool kSkipsNaN>
struct ComplexSpread {
  using State = ComplexMoments<kSkipsNaN>;
  using OfParts = Spread<T, kSkipsNaN>;
  static constexpr int64_t kWidth = sizeof(T);
  static constexpr int64_t kRun = 1024;
  static constexpr int64_t kStrip = 16;

  static HWY_INLINE void shareNaN(T& re, T& im) {
    const bool isMissing = std::isunordered(re, im);
    re = isMissing ? std::numeric_limits<T>::quiet_NaN() : re;
    im = isMissing ? std::numeric_limits<T>::quiet_NaN() : im;
  }

  static void reduceRows(void* states, const Patch& patch) {
    HWY_ALIGN T values[2 * kRun];
    auto* parts = reinterpret_cast<std::byte*>(values);
    const TileCopier split = tileCopier(kWidth);
    for (int64_t row = 0; row < patch.rows; ++row) {
      State state;
      for (int64_t done = 0; done < patch.columns; done += kRun) {
        const int64_t count = std::min(kRun, patch.columns - done);
        auto* pairs = const_cast<std::byte*>(patch.row<std::byte>(row)) + 2 * done * kWidth;
        split({parts, kRun * kWidth, kWidth}, {pairs, kWidth, 2 * kWidth}, 2, count);
        for (int64_t i = 0; kSkipsNaN && i < count; ++i) shareNaN(values[i], values[kRun + i]);
        Moments ofParts[2];
        OfParts::reduceRows(ofParts, {parts, kRun * kWidth, 2, count, 0});
        state.merge({ofParts[0], ofParts[1]});
      }
      static_cast<State*>(states)[row] = state;
    }
  }

  static void reduceColumns(void* states, const Patch& patch) {
    if (!kSkipsNaN) {
      return OfParts::reduceColumns(
          states, {patch.data, patch.rowStride, patch.rows, 2 * patch.columns, 0});
    }
    HWY_ALIGN T copy[kMaxColumnLength][2 * kStrip];
    for (int64_t start = 0; start < patch.columns; start += kStrip) {
      const int64_t parts = 2 * std::min(kStrip, patch.columns - start);
      for (int64_t row = 0; row < patch.rows; ++row) {
        std::copy_n(patch.row<T>(row) + 2 * start, parts, copy[row]);
        for (int64_t i = 0; i < parts; i += 2) shareNaN(copy[row][i], copy[row][i + 1]);
      }
      OfParts::reduceColumns(
          static_cast<State*>(states) + start,
          {reinterpret_cast<std::byte*>(copy), sizeof(copy[0]), patch.rows, parts, 0});
    }
  }

  static constexpr Reducer kReducer{.element = kDTypeOf<std::complex<T>>,
                                    .result = DType::kFloat64,
                                    .stateBytes = sizeof(State),
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns,
                                    .merge = mergeStates<State>,
                                    .finish = finishStates<State>,
                                    .cost = 2 * OfParts::kReducer.cost};
};

// Parameters: what to take from the count before dividing, and whether to take the square root.
template <bool kSkipsNaN>
void variance(const Reduction& reduction, const Instruction& rest) {
  const DType output = reduction.outputType();
  const DType input = reduction.inputType();
  const Finishing finishing{rest.param("ddof"), rest.flagParam("takesRoot")};
  if (isComplex(input)) {
    const bool isNarrow = input == DType::kComplex64 && itemSize(output) <= 4;
    return reduction.run(isNarrow ? ComplexSpread<float, kSkipsNaN>::kReducer
                                  : ComplexSpread<double, kSkipsNaN>::kReducer,
                         finishing);
  }
  const bool fitsFloat32 = input == DType::kFloat32 || itemSize(input) <= 2;
  reduction.run(fitsFloat32 && itemSize(output) <= 4 ? Spread<float, kSkipsNaN>::kReducer
                                                     : Spread<double, kSkipsNaN>::kReducer,
                finishing);
}

void defineOps(OpTable& ops) {
  defineReduction<variance<false>>(ops, "var", {"ddof", "takesRoot"});
  defineReduction<variance<true>>(ops, "nanvar", {"ddof", "takesRoot"});
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
