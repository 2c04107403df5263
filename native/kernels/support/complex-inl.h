// Complex arithmetic on vectors of interleaved parts, with the same results as complex_math.h.

#if defined(STRIDEWISE_KERNELS_COMPLEX_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_COMPLEX_INL_H_
#undef STRIDEWISE_KERNELS_COMPLEX_INL_H_
#else
#define STRIDEWISE_KERNELS_COMPLEX_INL_H_
#endif

#include <hwy/highway.h>

#include "runtime/bytes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// Set in both lanes of each number that is zero.
template <class D, class V>
HWY_INLINE hn::Mask<D> isComplexZero(D d, V z) {
  return hn::Eq(hn::Or(z, hn::Reverse2(d, z)), hn::Zero(d));
}

struct ComplexMultiply {
  template <class D, class V>
  static V apply(D d, V a, V b) {
    const V straight = hn::Mul(hn::DupEven(a), b);
    const V crossed = hn::Mul(hn::DupOdd(a), hn::Reverse2(d, b));
    return hn::AddSub(straight, crossed);
  }
};

// A divisor as Smith's method takes it: by its larger part, and the smaller's ratio to that.
template <class D>
struct ScaledDivisor {
  hn::Mask<D> isRealLarger;
  hn::Vec<D> ratio;
  hn::Vec<D> size;
};

template <class D, class V>
HWY_INLINE ScaledDivisor<D> scaleDivisor(D, V z) {
  const V re = hn::DupEven(z);
  const V im = hn::DupOdd(z);
  const auto isRealLarger = hn::Ge(hn::Abs(re), hn::Abs(im));
  const V larger = hn::IfThenElse(isRealLarger, re, im);
  const V smaller = hn::IfThenElse(isRealLarger, im, re);
  const V ratio = smaller / larger;
  return {isRealLarger, ratio, larger + smaller * ratio};
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
