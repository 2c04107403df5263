// Fits a Normalizer to packed elements.

#if defined(STRIDEWISE_KERNELS_NN_DEVIATIONS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_NN_DEVIATIONS_INL_H_
#undef STRIDEWISE_KERNELS_NN_DEVIATIONS_INL_H_
#else
#define STRIDEWISE_KERNELS_NN_DEVIATIONS_INL_H_
#endif

#include <hwy/highway.h>

#include <functional>

#include "kernels/models/segments-inl.h"
#include "kernels/nn/normalizer.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// For each element, in either of a norm's two passes.
inline constexpr double kNanosPerNormPass = 0.08;

template <class D>
struct DeviationLanes {
  hn::Vec<D> plain;
  hn::Vec<D> squares;

  // An implicit constructor would not be compiled for the SIMD target.
  HWY_INLINE DeviationLanes() : plain(hn::Zero(D())), squares(hn::Zero(D())) {}

  HWY_INLINE void add(hn::Vec<D> deviation) {
    plain = plain + deviation;
    squares = hn::MulAdd(deviation, deviation, squares);
  }
};

template <class T>
DeviationSums sumDeviationsOf(const T* x, int64_t count, T scale, T origin) {
  using D = hn::ScalableTag<T>;
  const D d;
  const int64_t lanes = lanesOf(d);
  const auto deviation = [&](hn::Vec<D> value) HWY_ATTR {
    return hn::MulSub(value, hn::Set(d, scale), hn::Set(d, origin));
  };
  // Several sums, so that an addition need not wait for the one before.
  DeviationLanes<D> sums[4];
  int64_t i = 0;
  for (; i + 4 * lanes <= count; i += 4 * lanes) {
    HWY_UNROLL(4)
    for (int turn = 0; turn < 4; ++turn)
      sums[turn].add(deviation(hn::LoadU(d, x + i + turn * lanes)));
  }
  HWY_UNROLL(1)
  for (; i + lanes <= count; i += lanes) sums[0].add(deviation(hn::LoadU(d, x + i)));
  if (i < count) {
    const auto left = static_cast<size_t>(count - i);
    sums[1].add(hn::IfThenElseZero(hn::FirstN(d, left), deviation(hn::LoadN(d, x + i, left))));
  }
  return {
      hn::ReduceSum(d, (sums[0].plain + sums[1].plain) + (sums[2].plain + sums[3].plain)),
      hn::ReduceSum(d, (sums[0].squares + sums[1].squares) + (sums[2].squares + sums[3].squares))};
}

template <class T>
HWY_INLINE Normalizer<T> fittedTo(const T* x, int64_t length, Normalizer<T> normalizer) {
  while (true) {
    const T scale = normalizer.scale;
    const T origin = normalizer.origin;
    const auto part = [=](int64_t start, int64_t count) {
      return sumDeviationsOf(x + start, count, scale, origin);
    };
    if (normalizer.accept(foldSegments(length, kNanosPerNormPass, part, std::plus())))
      return normalizer;
  }
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
