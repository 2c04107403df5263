// (x - mean) / std of rows, in float64. Values are measured from the row's first, so that a large
// offset costs no digits and a constant row has no variance at all.

#include <cmath>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/models/standardize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/models/segments-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using Doubles = hn::ScalableTag<double>;
using OneDouble = hn::CappedTag<double, 1>;

constexpr double kNanosPerPass = 0.2;

// An element's deviation is `x * scale - origin - mean`.
struct Centre {
  double scale;
  double origin;
  double mean;
};

template <class D, class T>
HWY_INLINE hn::Vec<D> deviations(D d, const T* x, const Centre& centre) {
  const auto loaded = hn::LoadU(hn::Rebind<T, D>(), x);
  hn::Vec<D> value;
  if constexpr (std::is_same_v<T, float>) {
    value = hn::PromoteTo(d, loaded);
  } else {
    value = loaded * hn::Set(d, centre.scale);
  }
  return value - hn::Set(d, centre.origin) - hn::Set(d, centre.mean);
}

template <bool kSquares, class T>
double sumDeviations(const T* x, int64_t count, Centre centre) {
  const Doubles d;
  const auto termAt = [&](auto tag, int64_t i) HWY_ATTR {
    const auto deviation = deviations(tag, x + i, centre);
    return kSquares ? deviation * deviation : deviation;
  };
  // Two sums, so that an addition need not wait for the one before.
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  int64_t i = 0;
  for (; i + 2 * lanesOf(d) <= count; i += 2 * lanesOf(d)) {
    even = even + termAt(d, i);
    odd = odd + termAt(d, i + lanesOf(d));
  }
  double rest = 0;
  HWY_UNROLL(1)
  for (; i < count; ++i) rest += hn::GetLane(termAt(OneDouble(), i));
  return hn::ReduceSum(d, even + odd) + rest;
}

template <bool kSquares, class T>
double sumOfRow(const T* x, int64_t length, Centre centre) {
  return foldSegments(
      length, kNanosPerPass,
      [=](int64_t start, int64_t count) {
        return sumDeviations<kSquares>(x + start, count, centre);
      },
      std::plus());
}

template <class T>
void writeDeviations(const T* x, int64_t count, Centre centre, double factor, T* out) {
  const auto writeAt = [&]<class D>(D d, int64_t i) HWY_ATTR {
    const hn::Rebind<T, D> stored;
    const auto result = deviations(d, x + i, centre) * hn::Set(d, factor);
    if constexpr (std::is_same_v<T, float>) {
      hn::StoreU(hn::DemoteTo(stored, result), stored, out + i);
    } else {
      hn::StoreU(result, stored, out + i);
    }
  };
  int64_t i = 0;
  for (; i + lanesOf(Doubles()) <= count; i += lanesOf(Doubles())) writeAt(Doubles(), i);
  HWY_UNROLL(1)
  for (; i < count; ++i) writeAt(OneDouble(), i);
}

template <class T>
void standardizeRow(const T* x, int64_t length, double ddof, double epsilon, T* out) {
  const auto n = static_cast<double>(length);
  Centre centre{};
  const auto measureVariance = [&](double scale) {
    centre = {scale, x[0] * scale, 0};
    centre.mean = sumOfRow<false>(x, length, centre) / n;
    return sumOfRow<true>(x, length, centre) / (n - ddof) + epsilon * scale * scale;
  };
  double variance = measureVariance(1);
  // The result does not depend on the scale, so squares that leave the range get another.
  if constexpr (std::is_same_v<T, double>) {
    const bool underflows = variance < 0x1p-900 && std::abs(x[0]) < 0x1p-300;
    if (underflows || !std::isfinite(variance))
      variance = measureVariance(underflows ? 0x1p600 : 0x1p-600);
  }
  const double factor = variance == 0 ? 0 : 1 / std::sqrt(variance);
  mapSegments(length, kNanosPerPass, [=](int64_t start, int64_t count) {
    writeDeviations(x + start, count, centre, factor, out + start);
  });
}

// Parameters: the degrees of freedom to take off, and what to add to the variance.
void standardize(const Instruction& instruction) {
  const Rows input(instruction.input());
  const Rows output(instruction.output(), input.dtype, input.count, input.length);
  const double ddof = instruction.param("ddof");
  const double epsilon = instruction.param("epsilon");
  if (input.isEmpty()) return;
  visit(input.dtype, kFloats, [&]<class T>() {
    forRowRanges(input, 3 * kNanosPerPass, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        standardizeRow(input.at<T>(row), input.length, ddof, epsilon, output.at<T>(row));
      }
    });
  });
}

void defineOps(OpTable& ops) {
  ops.define("standardize", standardize, {"ddof", "epsilon"}, Aliasing::kInPlace);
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
