// bitwiseCount: the number of 1 bits in the absolute value of each integer, as a uint8.

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bits/count.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// The counts for one vector of elements, in lanes as wide as the elements.
template <class T>
HWY_INLINE hn::Vec<TagOf<hwy::MakeUnsigned<T>>> countVector(const T* source) {
  auto values = hn::LoadU(TagOf<T>(), source);
  // The lowest integer wraps to itself, and those are also the bits of its absolute value.
  if constexpr (hwy::IsSigned<T>()) values = hn::Abs(values);
  // Summing the counts of bytes takes fewer instructions than Highway's count of wider lanes.
  const auto perByte = hn::PopulationCount(hn::BitCast(TagOf<uint8_t>(), values));
  if constexpr (sizeof(T) == 1) {
    return perByte;
  } else if constexpr (sizeof(T) == 2) {
    return hn::SumsOf2(perByte);
  } else if constexpr (sizeof(T) == 4) {
    return hn::SumsOf4(perByte);
  } else {
    return hn::SumsOf8(perByte);
  }
}

// The counts for as many elements as fill a vector of Narrow lanes.
template <class Narrow, class T>
HWY_INLINE hn::Vec<TagOf<Narrow>> countsAs(const T* source) {
  if constexpr (sizeof(Narrow) == sizeof(T)) {
    return countVector(source);
  } else {
    using Wide = hwy::MakeWide<Narrow>;
    return hn::OrderedTruncate2To(TagOf<Narrow>(), countsAs<Wide>(source),
                                  countsAs<Wide>(source + hn::Lanes(TagOf<Wide>())));
  }
}

template <class T>
void bitwiseCount(void* out, const BlockInput* inputs, size_t count) {
  constexpr TagOf<uint8_t> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  const auto* source = static_cast<const T*>(inputs[0].data);
  auto* target = static_cast<uint8_t*>(out);
  size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    hn::StoreU(countsAs<uint8_t>(source + at), d, target + at);
  }
  if (at == count) return;
  T padded[kLanes] = {};
  std::memcpy(padded, source + at, (count - at) * sizeof(T));
  hn::StoreN(countsAs<uint8_t>(padded), d, target + at, count - at);
}

template <class... T>
void defineCounts(OpTable& ops, Types<T...>) {
  (ops.defineBlock("bitwiseCount", bitwiseCount<T>, kSignature<uint8_t, T>, 0.02F * sizeof(T)),
   ...);
}

void defineOps(OpTable& ops) { defineCounts(ops, kIntegers); }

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
