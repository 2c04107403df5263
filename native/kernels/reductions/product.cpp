#include "kernels/reductions/product.h"

#include "kernels/reductions/scalar_reducer.h"
#include "kernels/reductions/truth.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/product.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/fold-inl.h"
#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using products::IntegerProduct;
using products::ScaledProduct;

// So many float32 factors cannot take a fraction near 1 out of the range of float64.
constexpr int64_t kGroup = 6;

// A ScaledProduct in each lane, of factors of type T.
template <class D, class T, bool kSkipsNaN>
struct ProductLanes {
  using V = hn::Vec<D>;
  using Bits = hn::RebindToSigned<D>;

  V real;
  V imaginary;
  hn::Vec<Bits> exponent;

  static HWY_INLINE ProductLanes one() {
    return {hn::Set(D(), 1), hn::Zero(D()), hn::Zero(Bits())};
  }

  // Takes in at most kGroup vectors, which lie `stride` bytes apart.
  HWY_INLINE void multiply(const T* first, int64_t stride, int64_t count) {
    const auto* factors = reinterpret_cast<const std::byte*>(first);
    // Real factors are multiplied together first, so that they need not wait for the total.
    const V before = real;
    if constexpr (!kIsComplex<T>) real = hn::Set(D(), 1);
    if (kLanesOf<D> > 1 && count == kGroup) {
      HWY_UNROLL(6)
      for (int64_t i = 0; i < kGroup; ++i) multiplyBy(factors + i * stride);
    } else {
      HWY_UNROLL(1)
      for (int64_t i = 0; i < count; ++i) multiplyBy(factors + i * stride);
    }
    if constexpr (!kIsComplex<T>) real = hn::Mul(real, before);
    takeExponent(real, imaginary);
  }

  // A state is the parts of its fraction, then its exponent.
  template <class State>
  HWY_INLINE void store(State* states) const {
    static_assert(sizeof(State) == (kIsComplex<T> ? 3 : 2) * sizeof(double));
    auto* words = reinterpret_cast<double*>(states);
    if constexpr (kIsComplex<T>) {
      hn::StoreInterleaved3(real, imaginary, hn::BitCast(D(), exponent), D(), words);
    } else {
      hn::StoreInterleaved2(real, hn::BitCast(D(), exponent), D(), words);
    }
  }

 private:
  static constexpr bool kIsWide = std::is_same_v<T, double> || std::is_same_v<T, Complex128>;
  using Part = std::conditional_t<kIsWide, double, float>;

  // Divides by the power of two that brings the larger part near 1, which is exact. Zero, infinity
  // and NaN stay as they are, whatever is added to the exponent.
  HWY_INLINE void takeExponent(V& re, V& im) {
    const V exponentBits = hn::Inf(D());
    V power = hn::And(re, exponentBits);
    if constexpr (kIsComplex<T>) power = hn::Max(power, hn::And(im, exponentBits));
    power = hn::Min(hn::Max(power, hn::Set(D(), 0x1p-1022)), hn::Set(D(), 0x1p1022));
    const V inverse = takePower(hn::BitCast(Bits(), power), 0);
    re = hn::Mul(re, inverse);
    if constexpr (kIsComplex<T>) im = hn::Mul(im, inverse);
  }

  // The same to within 2^64, by the leading bits of the exponent, which need no clamping.
  HWY_INLINE V takeRoughExponent(V value) {
    const auto leading = hn::And(hn::BitCast(Bits(), value), hn::Set(Bits(), int64_t{0x780} << 52));
    return hn::Mul(value, takePower(leading, 64));
  }

  // Moves the power of two with these bits, times 2^`extra`, to the exponent. Returns its inverse.
  HWY_INLINE V takePower(hn::Vec<Bits> bits, int64_t extra) {
    const auto biased = hn::ShiftRight<52>(hn::BitCast(hn::RebindToUnsigned<D>(), bits));
    exponent =
        hn::Add(hn::Add(exponent, hn::Set(Bits(), extra - 1023)), hn::BitCast(Bits(), biased));
    return hn::BitCast(D(), hn::Sub(hn::Set(Bits(), (2046 - extra) << 52), bits));
  }

  HWY_INLINE void multiplyBy(const std::byte* factors) {
    const auto* parts = reinterpret_cast<const Part*>(factors);
    V re;
    V im = hn::Zero(D());
    if constexpr (!kIsComplex<T>) {
      re = loadWidened(D(), parts);
    } else if constexpr (kLanesOf<D> == 1) {
      re = loadWidened(D(), parts);
      im = loadWidened(D(), parts + 1);
    } else {
      const V low = loadWidened(D(), parts);
      const V high = loadWidened(D(), parts + kLanesOf<D>);
      re = hn::ConcatEven(D(), high, low);
      im = hn::ConcatOdd(D(), high, low);
    }
    if constexpr (kSkipsNaN) {
      const auto areMissing = hn::IsEitherNaN(re, im);
      re = hn::IfThenElse(areMissing, hn::Set(D(), 1), re);
      im = hn::IfThenZeroElse(areMissing, im);
    }
    if constexpr (kIsComplex<T>) {
      if constexpr (kIsWide) takeExponent(re, im);
      const V before = real;
      real = hn::Sub(hn::Mul(before, re), hn::Mul(imaginary, im));
      imaginary = hn::Add(hn::Mul(before, im), hn::Mul(imaginary, re));
    } else {
      real = hn::Mul(real, kIsWide ? takeRoughExponent(re) : re);
    }
  }
};

template <class T, bool kSkipsNaN>
struct FloatProduct {
  using State = ScaledProduct<std::conditional_t<kIsComplex<T>, Complex128, double>>;
  using Lanes = ProductLanes<ColumnTag<double>, T, kSkipsNaN>;
  static constexpr int64_t kLanes = kLanesOf<ColumnTag<double>>;
  // A long row is folded to this many columns at every SIMD level, so all give the same bits.
  static constexpr int64_t kWidth = 8;
  static constexpr int64_t kShortRow = 32;
  static constexpr int64_t kStrip = 512;

  static HWY_NOINLINE State multiplyRun(const T* run, int64_t stride, int64_t count) {
    auto lane = ProductLanes<OneLane<double>, T, kSkipsNaN>::one();
    const Patch column{reinterpret_cast<const std::byte*>(run), stride, count, 1, 0};
    for (int64_t done = 0; done < count; done += kGroup) {
      lane.multiply(column.row<T>(done), stride, std::min(kGroup, count - done));
    }
    State state;
    lane.store(&state);
    return state;
  }

  // For at most kMost columns, which fill whole vectors.
  template <int64_t kMost>
  static HWY_INLINE void multiplyStrip(State* states, const Patch strip) {
    const int64_t vectors = strip.columns / kLanes;
    Lanes lanes[kMost / kLanes];
    for (int64_t v = 0; v < vectors; ++v) lanes[v] = Lanes::one();
    for (int64_t row = 0; row < strip.rows; row += kGroup) {
      const int64_t rows = std::min(kGroup, strip.rows - row);
      for (int64_t v = 0; v < vectors; ++v) {
        // A copy, which the factors cannot alias.
        Lanes local = lanes[v];
        local.multiply(strip.row<T>(row) + v * kLanes, strip.rowStride, rows);
        lanes[v].real = local.real;
        if constexpr (kIsComplex<T>) lanes[v].imaginary = local.imaginary;
        lanes[v].exponent = local.exponent;
      }
    }
    for (int64_t v = 0; v < vectors; ++v) lanes[v].store(states + v * kLanes);
  }

  static void reduceRows(void* states, const Patch& patch) {
    const int64_t folds = patch.columns < kShortRow ? 0 : patch.columns / kWidth;
    for (int64_t row = 0; row < patch.rows; ++row) {
      const int64_t done = folds * kWidth;
      State state = multiplyRun(patch.row<T>(row) + done, sizeof(T), patch.columns - done);
      if (folds > 0) {
        State columns[kWidth];
        multiplyStrip<kWidth>(columns,
                              {patch.row<std::byte>(row), kWidth * sizeof(T), folds, kWidth, 0});
        // Their fractions are all near 1.
        for (const State& column : columns) {
          state = {products::times(state.fraction, column.fraction),
                   state.exponent + column.exponent};
        }
      }
      static_cast<State*>(states)[row] = state;
    }
  }

  static void reduceColumns(void* out, const Patch& patch) {
    auto* states = static_cast<State*>(out);
    if (patch.rows == 0) return (void)std::fill_n(states, patch.columns, State{});
    const int64_t whole = patch.columns - patch.columns % kLanes;
    for (int64_t start = 0; start < whole; start += kStrip) {
      const Patch strip{patch.data + start * sizeof(T), patch.rowStride, patch.rows,
                        std::min(kStrip, whole - start), 0};
      multiplyStrip<kStrip>(states + start, strip);
    }
    for (int64_t column = whole; column < patch.columns; ++column) {
      states[column] = multiplyRun(patch.row<T>(0) + column, patch.rowStride, patch.rows);
    }
  }

  static constexpr Reducer kReducer{.element = kDTypeOf<T>,
                                    .result = kDTypeOf<ResultOf<State>>,
                                    .stateBytes = sizeof(State),
                                    .reduceRows = reduceRows,
                                    .reduceColumns = reduceColumns,
                                    .merge = mergeStates<State>,
                                    .finish = finishStates<State>,
                                    .cost = kIsComplex<T> ? 0.4 : 0.1,
                                    .shortRow = kShortRow};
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

template <bool kSkipsNaN>
void product(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& input = instruction.input();
  // A cast to these would lose the NaNs.
  require(!kSkipsNaN || output.dtype > DType::kUint64);
  if (output.dtype == DType::kBool) return reduceAll(instruction);
  if (isInteger(output.dtype)) {
    return visit(output.dtype, kIntegers,
                 [&]<class T>() { reduce(scalarReducer<IntegerProduct<T>>(0.5), output, input); });
  }
  reduce(floatProduct<kSkipsNaN>(input.dtype), output, input);
}

void defineOps(OpTable& ops) {
  ops.define("prod", product<false>);
  ops.define("nanprod", product<true>);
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
