// Loads that convert narrow elements to the type that sums are kept in.

#if defined(STRIDEWISE_KERNELS_WIDEN_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_WIDEN_INL_H_
#undef STRIDEWISE_KERNELS_WIDEN_INL_H_
#else
#define STRIDEWISE_KERNELS_WIDEN_INL_H_
#endif

#include <hwy/highway.h>

#include "runtime/dtype.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Loads elements of type T as the lanes of `d`. With kIsPartial, those from `count` on are zero.
template <class T, bool kIsPartial = false, class D>
HWY_INLINE hn::Vec<D> loadWidened(D d, const std::byte* source, size_t count = 0) {
  using Lane = hn::TFromD<D>;
  if constexpr (std::is_same_v<Lane, double> && !std::is_same_v<T, double>) {
    return hn::PromoteTo(d, loadWidened<T, kIsPartial>(hn::Rebind<float, D>(), source, count));
  } else {
    using Stored = std::conditional_t<kIsHalf<T>, uint16_t, T>;
    const hn::Rebind<Stored, D> stored;
    const auto* lanes = reinterpret_cast<const Stored*>(source);
    const auto bits = kIsPartial ? hn::LoadN(stored, lanes, count) : hn::LoadU(stored, lanes);
    if constexpr (std::is_same_v<T, Lane>) {
      return bits;
    } else if constexpr (std::is_same_v<T, BFloat16>) {
      return hn::BitCast(d, hn::ShiftLeft<16>(hn::PromoteTo(hn::RebindToUnsigned<D>(), bits)));
    } else if constexpr (std::is_same_v<T, Float16>) {
      const auto wide = hn::PromoteTo(d, hn::BitCast(hn::Rebind<hwy::float16_t, D>(), bits));
#if HWY_TARGET == HWY_SSE2
      // Highway's emulation reads an infinity or NaN as a number from 65536 up.
      const auto isSpecial = hn::Ge(hn::Abs(wide), hn::Set(d, 65536));
      return hn::Or(wide, hn::IfThenElseZero(isSpecial, hn::Inf(d)));
#else
      return wide;
#endif
    } else if constexpr (std::is_floating_point_v<Lane>) {
      return hn::ConvertTo(d, hn::PromoteTo(hn::RebindToSigned<D>(), bits));
    } else {
      return hn::BitCast(d, hn::PromoteTo(hn::RebindToSigned<D>(), bits));
    }
  }
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
