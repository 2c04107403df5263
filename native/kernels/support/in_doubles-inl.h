// Runs a vector functor of one input on doubles whatever its lanes are, so that floats are rounded
// only once.

#if defined(STRIDEWISE_KERNELS_IN_DOUBLES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_IN_DOUBLES_INL_H_
#undef STRIDEWISE_KERNELS_IN_DOUBLES_INL_H_
#else
#define STRIDEWISE_KERNELS_IN_DOUBLES_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

template <class Functor>
struct InDoubles {
  static constexpr float kCost = 2;
  template <class D, class V>
  static V apply(D d, V x) {
    if constexpr (sizeof(hn::TFromD<D>) == sizeof(double)) {
      return Functor::apply(d, x);
    } else {
      const hn::Repartition<double, D> doubles;
      const hn::Half<D> half;
      const auto lower = Functor::apply(doubles, hn::PromoteLowerTo(doubles, x));
      const auto upper = Functor::apply(doubles, hn::PromoteUpperTo(doubles, x));
      return hn::Combine(d, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
    }
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
