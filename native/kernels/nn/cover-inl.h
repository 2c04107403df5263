#if defined(STRIDEWISE_KERNELS_NN_COVER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_NN_COVER_INL_H_
#undef STRIDEWISE_KERNELS_NN_COVER_INL_H_
#else
#define STRIDEWISE_KERNELS_NN_COVER_INL_H_
#endif

#include <hwy/highway.h>

#include "kernels/models/segments-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// Calls `body(tag, start)` for vectors that cover `count` elements, of which there must be some.
// Masked stores are slow on some CPUs, so the last vector overlaps the one before, and a short run
// takes narrower vectors. `body` must therefore be safe to repeat on an element.
template <class D, class Body>
HWY_INLINE void coverWithVectors(D d, int64_t count, const Body& body) {
  const int64_t last = count - lanesOf(d);
  if constexpr (hn::MaxLanes(D()) > 1) {
    if (last < 0) return coverWithVectors(hn::Half<D>(), count, body);
  }
  HWY_UNROLL(1)
  for (int64_t start = 0; start < last; start += lanesOf(d)) body(d, start);
  body(d, last);
}

// The same for a `body` that must see each element once. What is left over takes narrower vectors.
template <class D, class Body>
HWY_INLINE void splitIntoVectors(D d, int64_t count, const Body& body, int64_t start = 0) {
  const int64_t last = count - lanesOf(d);
  HWY_UNROLL(1)
  for (; start <= last; start += lanesOf(d)) body(d, start);
  if constexpr (hn::MaxLanes(D()) > 1) {
    if (start < count) splitIntoVectors(hn::Half<D>(), count, body, start);
  }
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
