// Vector loads and stores at any byte address.

#if defined(STRIDEWISE_RUNTIME_BYTES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_RUNTIME_BYTES_INL_H_
#undef STRIDEWISE_RUNTIME_BYTES_INL_H_
#else
#define STRIDEWISE_RUNTIME_BYTES_INL_H_
#endif

#include <hwy/highway.h>

#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class D>
HWY_INLINE hn::Vec<D> loadBytes(D d, const std::byte* source) {
  const hn::Repartition<uint8_t, D> bytes;
  return hn::BitCast(d, hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(source)));
}

template <class D>
HWY_INLINE void storeBytes(hn::Vec<D> value, D, std::byte* target) {
  const hn::Repartition<uint8_t, D> bytes;
  hn::StoreU(hn::BitCast(bytes, value), bytes, reinterpret_cast<uint8_t*>(target));
}

// Unlike memcpy of a constant size, this uses the target's widest vectors.
template <size_t kBytes>
HWY_INLINE void copyVectors(std::byte* target, const std::byte* source) {
  const hn::CappedTag<uint8_t, kBytes> d;
  for (size_t at = 0; at < kBytes; at += hn::Lanes(d)) {
    storeBytes(loadBytes(d, source + at), d, target + at);
  }
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
