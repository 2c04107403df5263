// The sums that a Normalizer asks for, over packed elements.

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

// `deviate` maps a vector of elements to their deviations. `alongside(d, i)` is called at each
// whole vector, for other work to share the loop.
template <class T, class Deviate, class Alongside>
HWY_INLINE DeviationSums deviationsOfSegment(const T* x, int64_t count, const Deviate& deviate,
                                             const Alongside& alongside) {
  using D = hn::ScalableTag<T>;
  const D d;
  const int64_t lanes = lanesOf(d);
  // Two sums, so that an addition need not wait for the one before.
  DeviationLanes<D> even;
  DeviationLanes<D> odd;
  const auto addAt = [&](DeviationLanes<D>& sums, int64_t i) HWY_ATTR {
    sums.add(deviate(hn::LoadU(d, x + i)));
    alongside(d, i);
  };
  int64_t i = 0;
  for (; i + 2 * lanes <= count; i += 2 * lanes) {
    addAt(even, i);
    addAt(odd, i + lanes);
  }
  if (i + lanes <= count) {
    addAt(even, i);
    i += lanes;
  }
  if (i < count) {
    const auto left = static_cast<size_t>(count - i);
    odd.add(hn::IfThenElseZero(hn::FirstN(d, left), deviate(hn::LoadN(d, x + i, left))));
  }
  return {hn::ReduceSum(d, even.plain + odd.plain), hn::ReduceSum(d, even.squares + odd.squares)};
}

template <class T>
HWY_NOINLINE DeviationSums deviationsOf(const T* x, int64_t length,
                                        const Normalizer<T>& normalizer) {
  const hn::ScalableTag<T> d;
  const auto deviate = [&](auto value) HWY_ATTR {
    return hn::MulSub(value, hn::Set(d, normalizer.scale), hn::Set(d, normalizer.origin));
  };
  const auto part = [&](int64_t start, int64_t count) HWY_ATTR {
    return deviationsOfSegment(x + start, count, deviate, [](auto, int64_t) {});
  };
  return foldSegments(length, kNanosPerNormPass, part, std::plus());
}

// Starts from the first sums, and measures again for as long as the normalizer asks.
template <class T>
HWY_INLINE void fit(Normalizer<T>& normalizer, DeviationSums sums, const T* x, int64_t length) {
  while (!normalizer.accept(sums)) sums = deviationsOf(x, length, normalizer);
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
