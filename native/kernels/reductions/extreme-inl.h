// The fold behind min, max and their indices.

#if defined(STRIDEWISE_KERNELS_REDUCTIONS_EXTREME_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_REDUCTIONS_EXTREME_INL_H_
#undef STRIDEWISE_KERNELS_REDUCTIONS_EXTREME_INL_H_
#else
#define STRIDEWISE_KERNELS_REDUCTIONS_EXTREME_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/reductions/extreme.h"
#include "kernels/reductions/fold-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

template <class T, Goal kGoal>
struct Extreme {
  using Element = T;
  using Partial = T;
  using State = T;
  static constexpr T kIdentity = worstValue<T, kGoal>();
  static constexpr bool kRounds = false;

  template <class D, class V>
  static HWY_INLINE V admit(D, V values) {
    return values;
  }

  template <class V>
  static HWY_INLINE V combine(V a, V b) {
    const V better = kGoal.isLargest ? hn::Max(a, b) : hn::Min(a, b);
    if constexpr (!std::is_floating_point_v<T>) {
      return better;
    } else if constexpr (kGoal.skipsNaN) {
      return hn::IfThenElse(hn::Or(kGoal.isLargest ? hn::Gt(a, b) : hn::Lt(a, b), hn::IsNaN(b)), a,
                            b);
    } else {
      // A lane with every bit set is a NaN.
      return hn::Or(better, hn::VecFromMask(hn::DFromV<V>(), hn::IsEitherNaN(a, b)));
    }
  }
};

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
