// Passes over one row, which may be shorter than a vector or long enough for several threads.

#if defined(STRIDEWISE_KERNELS_MODELS_SEGMENTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_KERNELS_MODELS_SEGMENTS_INL_H_
#undef STRIDEWISE_KERNELS_MODELS_SEGMENTS_INL_H_
#else
#define STRIDEWISE_KERNELS_MODELS_SEGMENTS_INL_H_
#endif

#include <hwy/highway.h>

#include <vector>

#include "kernels/support/rows.h"
#include "runtime/bytes-inl.h"
#include "runtime/scratch.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// Short enough to sum in float32. Being fixed, it keeps the thread count out of the results.
inline constexpr int64_t kSegment = 1024;

template <class D>
HWY_INLINE int64_t lanesOf(D d) {
  return static_cast<int64_t>(hn::Lanes(d));
}

// A whole vector, or the `left` elements that remain followed by `padding`.
template <class D>
HWY_INLINE hn::Vec<D> loadPadded(D d, const hn::TFromD<D>* source, int64_t left,
                                 hn::Vec<D> padding) {
  return HWY_LIKELY(left >= lanesOf(d)) ? hn::LoadU(d, source)
                                        : hn::LoadNOr(padding, d, source, left);
}

template <class D>
HWY_INLINE void storeUpTo(hn::Vec<D> value, D d, hn::TFromD<D>* target, int64_t left) {
  if (HWY_LIKELY(left >= lanesOf(d))) {
    hn::StoreU(value, d, target);
  } else {
    hn::StoreN(value, d, target, left);
  }
}

// Merges, in order, `part(start, count)` of each segment of a row that is not empty.
template <class Part, class Merge>
HWY_INLINE auto foldSegments(int64_t length, double nanosEach, const Part& part,
                             const Merge& merge) {
  const auto partAt = [&](int64_t start) {
    return part(start, std::min(kSegment, length - start));
  };
  auto total = partAt(0);
  if (length < kLongRow) {
    for (int64_t start = kSegment; start < length; start += kSegment)
      total = merge(total, partAt(start));
    return total;
  }
  std::vector<decltype(total)> rest((length - 1) / kSegment);
  parallelFor(std::ssize(rest), nanosEach * kSegment, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) rest[index] = partAt((index + 1) * kSegment);
  });
  for (const auto& each : rest) total = merge(total, each);
  return total;
}

// Calls `part(start, count)` over a row, for work in which the elements do not meet.
template <class Part>
HWY_INLINE void mapSegments(int64_t length, double nanosEach, const Part& part) {
  if (length < kLongRow) return part(int64_t{0}, length);
  parallelFor(length, nanosEach, [&](int64_t begin, int64_t end) { part(begin, end - begin); });
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
