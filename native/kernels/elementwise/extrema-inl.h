// The functors that choose the larger or the smaller value, for the kernels of the ordinary dtypes
// and for those of the half types.

#if defined(STRIDEWISE_KERNELS_ELEMENTWISE_EXTREMA_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_ELEMENTWISE_EXTREMA_INL_H_
#undef STRIDEWISE_KERNELS_ELEMENTWISE_EXTREMA_INL_H_
#else
#define STRIDEWISE_KERNELS_ELEMENTWISE_EXTREMA_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// `a` where it wins or is NaN. A NaN in `b` fails the comparison, so it is chosen too.
template <class M, class V>
HWY_INLINE V keepNaN(M aWins, V a, V b) {
  return hn::IfThenElse(hn::Or(aWins, hn::IsNaN(a)), a, b);
}

struct Minimum {
  template <class D, class V>
  static V apply(D, V a, V b) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return keepNaN(hn::Lt(a, b), a, b);
    } else {
      return hn::Min(a, b);
    }
  }
};

struct Maximum {
  template <class D, class V>
  static V apply(D, V a, V b) {
    if constexpr (hwy::IsFloat<hn::TFromD<D>>()) {
      return keepNaN(hn::Gt(a, b), a, b);
    } else {
      return hn::Max(a, b);
    }
  }
};

struct Relu {
  template <class D, class V>
  static V apply(D d, V x) {
    return hn::IfThenZeroElse(hn::Le(x, hn::Zero(d)), x);
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
