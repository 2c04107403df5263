// Floats are multiplied in plain float64, and the exponent is taken out of the total now and then.
// The CPU's flags tell whether any step left the range. If one did, the patch is done again with
// more care. That depends only on the patch, and so not on the threads.

#include "kernels/reductions/prod.h"

#include <cfenv>

#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"
#include "runtime/cast.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/prod.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/fold-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using products::IntegerProduct;
using products::Scaled;

// How many factors a lane takes before its exponent is taken out, on each try. They suit sizes up
// to about 1e9, 1e38 and 1e308, and down to the inverses of those.
constexpr int64_t kSpans[] = {4 * kBandRows, kBandRows, 1};
constexpr int64_t kPrefetchBytes = 2048;
constexpr int kOutOfRange = FE_OVERFLOW | FE_UNDERFLOW;

// Products of factors of type T, as Scaled numbers. Complex parts lie in alternate lanes.
template <class D, class T, bool kSkipsNaN>
struct ProductLanes {
  using V = hn::Vec<D>;
  using Bits = hn::RebindToSigned<D>;

  V fraction;
  hn::Vec<Bits> exponent;

  static HWY_INLINE ProductLanes one() { return {ones(), hn::Zero(Bits())}; }

  // Takes in `count` vectors, which lie `stride` bytes apart.
  HWY_INLINE void multiply(const std::byte* factors, int64_t stride, int64_t count) {
    if (count == kBandRows) {
      fraction = times(fraction, productOf<kBandRows>(factors, stride));
      return;
    }
    const int64_t done = count >= kBandRows / 2 ? kBandRows / 2 : 0;
    if (done > 0) fraction = times(fraction, productOf<kBandRows / 2>(factors, stride));
    HWY_UNROLL(1)
    for (int64_t i = done; i < count; ++i) fraction = times(fraction, load(factors + i * stride));
  }

  // Takes in products as `store` left them.
  HWY_INLINE void merge(const void* states) {
    V fractions;
    V exponents;
    hn::LoadInterleaved2(D(), static_cast<const double*>(states), fractions, exponents);
    fraction = times(fraction, fractions);
    exponent = exponent + hn::BitCast(Bits(), exponents);
  }

  // Divides by the power of two that brings the larger part near 1. Zero, infinity and NaN stay as
  // they are, whatever is added to the exponent.
  HWY_INLINE void takeExponent() {
    V power = hn::And(fraction, hn::Inf(D()));
    if constexpr (kIsComplex<T>) power = hn::Max(power, hn::Reverse2(D(), power));
    power = hn::Min(hn::Max(power, hn::Set(D(), 0x1p-1022)), hn::Set(D(), 0x1p1022));
    const auto bits = hn::BitCast(hn::RebindToUnsigned<D>(), power);
    exponent = exponent + hn::BitCast(Bits(), hn::ShiftRight<52>(bits)) - hn::Set(Bits(), 1023);
    const auto inverse = hn::Set(Bits(), int64_t{2046} << 52) - hn::BitCast(Bits(), bits);
    fraction = fraction * hn::BitCast(D(), inverse);
  }

  HWY_INLINE void store(void* states) const {
    hn::StoreInterleaved2(fraction, hn::BitCast(D(), exponent), D(), static_cast<double*>(states));
  }

 private:
  static HWY_INLINE V ones() {
    if constexpr (kIsComplex<T>) return hn::OddEven(hn::Zero(D()), hn::Set(D(), 1));
    return hn::Set(D(), 1);
  }

  static HWY_INLINE V times(V a, V b) {
    if constexpr (kIsComplex<T>) {
      // Not ComplexMultiply, whose DupEven of doubles GCC sends through the stack.
      const V straight = a * b;
      const V crossed = a * hn::Reverse2(D(), b);
      return hn::AddSub(hn::InterleaveLower(D(), straight, crossed),
                        hn::InterleaveUpper(D(), straight, crossed));
    } else {
      return a * b;
    }
  }

  static HWY_INLINE V load(const std::byte* factors) {
    const V x = loadWidened(D(), reinterpret_cast<const typename LaneOf<T>::Type*>(factors));
    if constexpr (!kSkipsNaN) {
      return x;
    } else if constexpr (kIsComplex<T>) {
      return hn::IfThenElse(hn::IsEitherNaN(x, hn::Reverse2(D(), x)), ones(), x);
    } else {
      return hn::IfThenElse(hn::IsNaN(x), ones(), x);
    }
  }

  // Pairwise, so that few steps wait for others.
  template <int64_t kCount>
  static HWY_INLINE V productOf(const std::byte* factors, int64_t stride) {
    if constexpr (kIsComplex<T>) {
      const auto [re, im] = partsOfProducts<kCount>(factors, stride);
      return times(hn::InterleaveLower(D(), re, im), hn::InterleaveUpper(D(), re, im));
    } else if constexpr (kCount == 1) {
      return load(factors);
    } else {
      return productOf<kCount / 2>(factors, stride) *
             productOf<kCount / 2>(factors + kCount / 2 * stride, stride);
    }
  }

  struct Parts {
    V re;
    V im;
  };

  // The products of the even rows and of the odd ones. With their parts apart, no step shuffles.
  template <int64_t kCount>
  static HWY_INLINE Parts partsOfProducts(const std::byte* factors, int64_t stride) {
    if constexpr (kCount == 2) {
      const V even = load(factors);
      const V odd = load(factors + stride);
      return {hn::InterleaveLower(D(), even, odd), hn::InterleaveUpper(D(), even, odd)};
    } else {
      const Parts a = partsOfProducts<kCount / 2>(factors, stride);
      const Parts b = partsOfProducts<kCount / 2>(factors + kCount / 2 * stride, stride);
      return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
  }
};

// Short products have no exponents, and so many results that a test of each would show.
HWY_NOINLINE void unscale(double* values, const Scaled* numbers, int64_t count) {
  int64_t exponents = 0;
  for (int64_t i = 0; i < count; ++i) {
    values[i] = numbers[i].fraction;
    exponents |= numbers[i].exponent;
  }
  for (int64_t i = 0; exponents != 0 && i < count; ++i) values[i] = numbers[i].value();
}

template <class T, bool kSkipsNaN>
struct FloatProduct {
  using State = std::conditional_t<kIsComplex<T>, products::ComplexProduct, products::RealProduct>;
  using Careful = ScalarReducer<products::CarefulProduct<State, T, kSkipsNaN>>;
  static constexpr int64_t kParts = kIsComplex<T> ? 2 : 1;
  static_assert(sizeof(State) == kParts * 2 * sizeof(double));
  using Lanes = ProductLanes<ColumnTag<double>, T, kSkipsNaN>;
  using Single = ProductLanes<hn::CappedTag<double, kParts>, T, kSkipsNaN>;
  static constexpr int64_t kPerVector = kLanesOf<ColumnTag<double>> / kParts;
  // A long row is folded to this many columns at every SIMD level, so all give the same bits.
  static constexpr int64_t kWidth = 4 / kParts;
  // No vector transposes complex128, so its rows are best read where they lie.
  static constexpr int64_t kShortRow = std::is_same_v<T, Complex128> ? 0 : 32;
  static constexpr int64_t kStrip = 512 / kParts;

  // A folded row is one stream, which the CPU alone would fetch from memory too late.
  static HWY_INLINE void prefetchAhead(const std::byte* band) {
    for (size_t at = 0; at < kBandRows * kWidth * sizeof(T); at += kCacheLine) {
      hwy::Prefetch(band + kPrefetchBytes + at);
    }
  }

  // Multiplies each of `vectors` lanes by the column of the patch that lies under it.
  template <class Some>
  static HWY_INLINE void multiplyDown(Some* lanes, int64_t vectors, const Patch& patch,
                                      int64_t span) {
    for (int64_t v = 0; v < vectors; ++v) lanes[v] = Some::one();
    for (int64_t first = 0; first < patch.rows; first += span) {
      const int64_t end = std::min(first + span, patch.rows);
      for (int64_t v = 0; first > 0 && v < vectors; ++v) lanes[v].takeExponent();
      for (int64_t row = first; row < end; row += kBandRows) {
        if (vectors <= kWidth) prefetchAhead(patch.row<std::byte>(row));
        for (int64_t v = 0; v < vectors; ++v) {
          // A copy, which the factors cannot alias.
          Some local = lanes[v];
          local.multiply(patch.row<std::byte>(row) + v * kPerVector * sizeof(T), patch.rowStride,
                         std::min(kBandRows, end - row));
          lanes[v].fraction = local.fraction;
        }
      }
    }
  }

  static HWY_NOINLINE void multiplyRows(State* states, const Patch patch, int64_t span) {
    if (patch.columns <= std::min(span, kBandRows)) {
      for (int64_t row = 0; row < patch.rows; ++row) {
        Single lane = Single::one();
        lane.multiply(patch.row<std::byte>(row), sizeof(T), patch.columns);
        lane.store(states + row);
      }
      return;
    }
    const int64_t folds = patch.columns / kWidth;
    const int64_t done = folds * kWidth;
    for (int64_t row = 0; row < patch.rows; ++row) {
      Lanes lanes[kWidth / kPerVector];
      multiplyDown(lanes, kWidth / kPerVector,
                   {patch.row<std::byte>(row), kWidth * sizeof(T), folds, kWidth, 0}, span);
      double columns[kWidth][2 * kParts];
      for (int64_t v = 0; v < kWidth / kPerVector; ++v) {
        lanes[v].takeExponent();
        lanes[v].store(columns + v * kPerVector);
      }
      Single total;
      multiplyDown(
          &total, 1,
          {patch.row<std::byte>(row) + done * sizeof(T), sizeof(T), patch.columns - done, 1, 0},
          span);
      for (const double* column : columns) total.merge(column);
      total.store(states + row);
    }
  }

  static HWY_NOINLINE void multiplyColumns(State* states, const Patch patch, int64_t span) {
    if (patch.rows == 0) return (void)std::fill_n(states, patch.columns, State{});
    const int64_t whole = patch.columns - patch.columns % kPerVector;
    for (int64_t start = 0; start < whole; start += kStrip) {
      Lanes lanes[kStrip / kPerVector];
      const int64_t vectors = std::min(kStrip, whole - start) / kPerVector;
      multiplyDown(lanes, vectors,
                   {patch.data + start * sizeof(T), patch.rowStride, patch.rows, 0, 0}, span);
      for (int64_t v = 0; v < vectors; ++v) lanes[v].store(states + start + v * kPerVector);
    }
    for (int64_t column = whole; column < patch.columns; ++column) {
      Single lane;
      multiplyDown(&lane, 1, {patch.data + column * sizeof(T), patch.rowStride, patch.rows, 0, 0},
                   span);
      lane.store(states + column);
    }
  }

  // `multiply` is never inlined, which keeps its arithmetic between the two looks at the flags.
  template <auto multiply, auto multiplyCarefully>
  static void reduceChecked(void* states, const Patch& patch) {
    for (const int64_t span : kSpans) {
      if (std::fetestexcept(kOutOfRange) != 0) std::feclearexcept(kOutOfRange);
      multiply(static_cast<State*>(states), patch, span);
      if (std::fetestexcept(kOutOfRange) == 0) return;
    }
    multiplyCarefully(states, patch);
  }

  static void finish(void* results, const void* states, int64_t count, const Finishing& finishing) {
    if (finishing.factor == nullptr) {
      return unscale(static_cast<double*>(results), static_cast<const Scaled*>(states),
                     count * kParts);
    }
    for (int64_t i = 0; i < count; ++i) {
      State product = State::of(*static_cast<const ResultOf<State>*>(finishing.factor));
      product.merge(static_cast<const State*>(states)[i]);
      static_cast<ResultOf<State>*>(results)[i] = product.result(finishing);
    }
  }

  static constexpr Reducer kReducer{
      .element = kDTypeOf<T>,
      .result = kDTypeOf<ResultOf<State>>,
      .stateBytes = sizeof(State),
      .reduceRows = reduceChecked<multiplyRows, Careful::reduceRows>,
      .reduceColumns = reduceChecked<multiplyColumns, Careful::reduceColumns>,
      .merge = mergeStates<State>,
      .finish = finish,
      .cost = kIsComplex<T> ? 0.3 : 0.08,
      .longestRow = 4 * kMaxRowLength,
      .shortRow = kShortRow,
      .dependsOnNeighbours = true};
};

template <bool kSkipsNaN>
const Reducer& floatProduct(DType input) {
  if constexpr (!kSkipsNaN) {
    if (widenHalf(input) == DType::kFloat32) return FloatProduct<float, false>::kReducer;
    if (input == DType::kComplex64) return FloatProduct<Complex64, false>::kReducer;
  }
  return isComplex(input) ? FloatProduct<Complex128, kSkipsNaN>::kReducer
                          : FloatProduct<double, kSkipsNaN>::kReducer;
}

// A float product may have a second input, a scalar, which is one more factor of every result.
template <bool kSkipsNaN>
void product(const Reduction& reduction, const Instruction& rest) {
  const DType output = reduction.outputType();
  const DType input = reduction.inputType();
  // A cast to these would lose the NaNs.
  require(!kSkipsNaN || output > DType::kUint64);
  if (output == DType::kBool) return reduceAll(reduction);
  if (isInteger(output)) {
    return visit(output, kIntegers,
                 [&]<class T>() { reduction.run(scalarReducer<IntegerProduct<T>>(0.5)); });
  }
  if (rest.inputs.empty()) {
    return reduction.run(floatProduct<kSkipsNaN>(input));
  }
  const View& initial = rest.input();
  require(initial.rank == 0);
  const bool turnsComplex = isComplex(initial.dtype) && !isComplex(input);
  const Reducer& reducer = floatProduct<kSkipsNaN>(turnsComplex ? DType::kComplex128 : input);
  Complex128 factor;
  castBlock(initial.dtype, reducer.result, initial.data, &factor, 1);
  reduction.run(reducer, {.factor = &factor});
}

void defineOps(OpTable& ops) {
  defineReduction<product<false>>(ops, "prod");
  defineReduction<product<true>>(ops, "nanprod");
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
