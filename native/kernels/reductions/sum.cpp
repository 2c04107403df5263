// Sums and counts. Floats are added in runs of at most 16, then in float64, then pairwise.

#include "kernels/reductions/truth.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/reductions/sum.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/reductions/fold-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

enum class Term : uint8_t { kValue, kValueUnlessNaN, kOneUnlessNaN, kOneUnlessZero };

template <class E, class P, class S, Term kTerm, int64_t kParts>
struct Sum {
  using Element = E;
  using Partial = P;
  using State = S;
  static constexpr P kIdentity = 0;
  static constexpr bool kRounds = std::is_floating_point_v<P>;

  template <class D, class V>
  static HWY_INLINE auto areMissing([[maybe_unused]] D d, V values) {
    if constexpr (kParts == 1) {
      return hn::IsNaN(values);
    } else {
      return hn::IsEitherNaN(values, hn::Reverse2(d, values));
    }
  }

  template <class D, class V>
  static HWY_INLINE V admit([[maybe_unused]] D d, V values) {
    if constexpr (kTerm == Term::kValueUnlessNaN) {
      return hn::IfThenZeroElse(areMissing(d, values), values);
    } else if constexpr (kTerm == Term::kOneUnlessNaN) {
      return hn::IfThenZeroElse(areMissing(d, values), hn::Set(d, 1));
    } else if constexpr (kTerm == Term::kOneUnlessZero) {
      return hn::Min(values, hn::Set(d, 1));
    } else {
      return values;
    }
  }

  template <class V>
  static HWY_INLINE V combine(V a, V b) {
    return hn::Add(a, b);
  }
};

template <class E, class P, class S, Term kTerm = Term::kValue, int64_t kParts = 1>
constexpr const Reducer& kSum = Folding<Sum<E, P, S, kTerm, kParts>, kParts>::kReducer;

// The terms of one row of a paired patch, from some position on.
template <class T, Pairing kPairing, bool kIsSecondRepeated>
struct PairedRun {
  const T* first;
  const T* second;

  PairedRun operator+(int64_t count) const {
    return {first + count, kIsSecondRepeated ? second : second + count};
  }
};

template <class D, class T, Pairing kPairing, bool kIsSecondRepeated>
HWY_INLINE hn::Vec<D> loadWidened(D d, PairedRun<T, kPairing, kIsSecondRepeated> run) {
  const auto a = hn::LoadU(d, run.first);
  const auto b = kIsSecondRepeated ? hn::Set(d, *run.second) : hn::LoadU(d, run.second);
  return kPairing == Pairing::kProduct ? hn::Mul(a, b) : hn::Mul(hn::Sub(a, b), hn::Sub(a, b));
}

template <class T, Pairing kPairing, bool kIsSecondRepeated>
HWY_NOINLINE void sumPairedRows(void* states, const PairedPatch patch) {
  for (int64_t row = 0; row < patch.first.rows; ++row) {
    const PairedRun<T, kPairing, kIsSecondRepeated> run{
        patch.first.row<T>(row),
        reinterpret_cast<const T*>(patch.second + row * patch.secondRowStride)};
    Folding<Sum<T, T, double, Term::kValue, 1>>::reduceRow(static_cast<double*>(states) + row, run,
                                                           patch.first.columns);
  }
}

template <class T>
Reducer realSum() {
  Reducer reducer = kSum<T, T, double>;
  reducer.reducePairs = [](void* states, const PairedPatch& patch) {
    const auto sumRows =
        patch.pairing == Pairing::kProduct
            ? (patch.isSecondRepeated ? sumPairedRows<T, Pairing::kProduct, true>
                                      : sumPairedRows<T, Pairing::kProduct, false>)
            : (patch.isSecondRepeated ? sumPairedRows<T, Pairing::kSquaredDifference, true>
                                      : sumPairedRows<T, Pairing::kSquaredDifference, false>);
    sumRows(states, patch);
  };
  return reducer;
}

Reducer readingAs(DType element, Reducer reducer) {
  reducer.element = element;
  return reducer;
}

// Sums modulo 2^64.
Reducer integerSum(DType element) {
  switch (element) {
    case DType::kBool:
      return readingAs(element, kSum<uint8_t, int32_t, int64_t, Term::kOneUnlessZero>);
    case DType::kInt8:
      return kSum<int8_t, int32_t, int64_t>;
    case DType::kUint8:
      return kSum<uint8_t, int32_t, int64_t>;
    case DType::kInt16:
      return kSum<int16_t, int32_t, int64_t>;
    case DType::kUint16:
      return kSum<uint16_t, int32_t, int64_t>;
    case DType::kInt32:
      return kSum<int32_t, int64_t, int64_t>;
    case DType::kUint32:
      return kSum<uint32_t, uint64_t, uint64_t>;
    default:
      return readingAs(element, kSum<uint64_t, uint64_t, uint64_t>);
  }
}

// Adds with the precision of `precision`.
template <Term kTerm>
Reducer floatSum(DType precision, bool isComplexSum) {
  const bool isWide = precision == DType::kFloat64 || precision == DType::kComplex128;
  if (!isComplexSum) {
    if constexpr (kTerm == Term::kValue) return isWide ? realSum<double>() : realSum<float>();
    return isWide ? kSum<double, double, double, kTerm> : kSum<float, float, double, kTerm>;
  }
  if constexpr (kTerm == Term::kValue) {
    if (!isWide) return kSum<float, float, double, kTerm, 2>;
  }
  return kSum<double, double, double, kTerm, 2>;
}

void sum(const Reduction& reduction, const Instruction&) {
  const DType output = reduction.outputType();
  const DType input = reduction.inputType();
  if (output == DType::kBool) return reduceAny(reduction);
  const bool isWhole = isInteger(input) || input == DType::kBool;
  // Wrapping the sum of integers is the same as summing them wrapped.
  if (isInteger(output)) {
    return reduction.run(integerSum(isWhole ? input : output));
  }
  if (isWhole && itemSize(input) <= 4 && reduction.count() <= INT32_MAX) {
    return reduction.run(integerSum(input));
  }
  if (isHalf(input) && widenHalf(output) == DType::kFloat32) {
    return visit(input, kHalves, [&]<class T>() { reduction.run(kSum<T, float, double>); });
  }
  const bool isComplexSum = isComplex(input) && isComplex(output);
  reduction.run(floatSum<Term::kValue>(output, isComplexSum));
}

void nansum(const Reduction& reduction, const Instruction& rest) {
  const DType output = reduction.outputType();
  const DType input = reduction.inputType();
  // A cast to an integer makes NaN 0.
  if (isInteger(output)) return sum(reduction, rest);
  require(output != DType::kBool);
  reduction.run(floatSum<Term::kValueUnlessNaN>(output, isComplex(input)));
}

void countNonzero(const Reduction& reduction, const Instruction&) {
  reduction.run(integerSum(DType::kBool));
}

void countNotNaN(const Reduction& reduction, const Instruction&) {
  const DType input = reduction.inputType();
  reduction.run(floatSum<Term::kOneUnlessNaN>(input, isComplex(input)));
}

void defineOps(OpTable& ops) {
  defineReduction<sum>(ops, "sum");
  defineReduction<nansum>(ops, "nansum");
  defineReduction<countNonzero>(ops, "countNonzero");
  defineReduction<countNotNaN>(ops, "countNotNaN");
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
