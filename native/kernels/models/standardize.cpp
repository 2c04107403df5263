// (x - mean) / std of rows, in float64. Values are measured from the row's first, so that a large
// offset costs no digits and a constant row has no variance at all.

#include <cmath>
#include <functional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/models/standardize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/models/segments-inl.h"
#include "kernels/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

using Doubles = hn::ScalableTag<double>;

constexpr double kNanosPerPass = 0.2;

// An element's deviation is `x * scale - origin - mean`.
struct Centre {
  double scale;
  double origin;
  double mean;
};

template <class T>
HWY_INLINE hn::Vec<Doubles> deviations(const T* x, int64_t left, const Centre& centre) {
  const Doubles d;
  const hn::Rebind<T, Doubles> stored;
  const auto loaded = loadPadded(stored, x, left, hn::Zero(stored));
  hn::Vec<Doubles> value;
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
  // Two sums take turns, so that an addition need not wait for the one before.
  auto sum = hn::Zero(d);
  auto other = hn::Zero(d);
  for (int64_t i = 0; i < count; i += lanesOf(d)) {
    auto deviation = deviations(x + i, count - i, centre);
    if (count - i < lanesOf(d)) deviation = hn::IfThenElseZero(hn::FirstN(d, count - i), deviation);
    const auto next = other + (kSquares ? deviation * deviation : deviation);
    other = sum;
    sum = next;
  }
  return hn::ReduceSum(d, sum + other);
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
  const Doubles d;
  const hn::Rebind<T, Doubles> stored;
  for (int64_t i = 0; i < count; i += lanesOf(d)) {
    const auto result = deviations(x + i, count - i, centre) * hn::Set(d, factor);
    if constexpr (std::is_same_v<T, float>) {
      storeUpTo(hn::DemoteTo(stored, result), stored, out + i, count - i);
    } else {
      storeUpTo(result, stored, out + i, count - i);
    }
  }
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
  const double ddof = instruction.param(0);
  const double epsilon = instruction.param(1);
  if (input.isEmpty()) return;
  visit(input.dtype, kFloats, [&]<class T>() {
    forRowRanges(input, 3 * kNanosPerPass, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) {
        standardizeRow(input.at<T>(row), input.length, ddof, epsilon, output.at<T>(row));
      }
    });
  });
}

void defineOps(OpTable& ops) { ops.define("standardize", standardize, Aliasing::kInPlace); }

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
