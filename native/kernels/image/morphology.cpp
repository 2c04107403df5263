// The least or the greatest pixel of a rectangle. The greatest is the least of reversed keys.

#include <algorithm>
#include <cmath>

#include "kernels/image/rank_filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/morphology.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int kVectorsAtOnce = 4;

// Runs on into the rows' slack. It goes forwards, so `out` may start at or before a row's start.
template <class Key>
HWY_NOINLINE void leastOfRows(std::byte* out, int64_t bytes, const std::byte* const* rows,
                              int64_t count) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kBytes = hn::MaxLanes(d) * sizeof(Key);
  static_assert(kVectorsAtOnce * kBytes <= image::kRowSlack);
  for (int64_t at = 0; at < bytes; at += kVectorsAtOnce * kBytes) {
    hn::Vec<decltype(d)> least[kVectorsAtOnce];
    for (int v = 0; v < kVectorsAtOnce; ++v) least[v] = loadBytes(d, rows[0] + at + v * kBytes);
    for (int64_t row = 1; row < count; ++row) {
      for (int v = 0; v < kVectorsAtOnce; ++v) {
        least[v] = hn::Min(least[v], loadBytes(d, rows[row] + at + v * kBytes));
      }
    }
    for (int v = 0; v < kVectorsAtOnce; ++v) storeBytes(least[v], d, out + at + v * kBytes);
  }
}

template <class Key>
void chooseLeast(std::byte* keys, const image::KeyRows& window) {
  const int64_t pixelBytes = window.channels * int64_t{sizeof(Key)};
  // Once each key is the least of `covered` pixels, fewer of them are needed.
  const auto bytesAt = [&](int64_t covered) {
    return window.length * int64_t{sizeof(Key)} + (window.width - covered) * pixelBytes;
  };
  leastOfRows<Key>(keys, bytesAt(1), window.rows, window.height);
  // Each pass joins up to four neighbouring spans, of which the last may overlap the one before.
  for (int64_t covered = 1; covered < window.width;) {
    const int64_t wider = std::min(4 * covered, window.width);
    const std::byte* spans[4];
    const int64_t count = ceilDiv(wider, covered);
    for (int64_t span = 0; span < count; ++span) {
      spans[span] = keys + std::min(span * covered, wider - covered) * pixelBytes;
    }
    leastOfRows<Key>(keys, bytesAt(wider), spans, count);
    covered = wider;
  }
}

// Beyond the axis's own length on either side, a window meets no new pixels in any mode.
image::Reach reachOf(int64_t size, int64_t length, bool isDilation) {
  image::Reach reach = image::Reach::ofSize(size);
  // As in SciPy, dilation mirrors the window, so that it undoes the shift of an even erosion.
  if (isDilation) std::swap(reach.before, reach.after);
  return {std::min(reach.before, length), std::min(reach.after, length)};
}

void morphology(const Instruction& instruction) {
  const image::Batch source(instruction.input());
  const image::Batch target = source.sameSizeResultIn(instruction.output());
  const bool isDilation = instruction.flagParam("isDilation");
  const image::Neighbourhood window{
      reachOf(instruction.integerParam("height", 1, kMaxSafeInteger), source.height, isDilation),
      reachOf(instruction.integerParam("width", 1, kMaxSafeInteger), source.width, isDilation),
      instruction.choiceParam<image::Border>("mode")};
  const double steps =
      static_cast<double>(window.down.size()) + 2 * std::log2(window.across.size());
  image::visitKeyType(source.dtype, [&]<class Key>() {
    image::filterByRank(source, target, {window, isDilation, chooseLeast<Key>, steps});
  });
}

void defineOps(OpTable& ops) {
  ops.define("imageMorphology", morphology,
             {"height", "width", Parameter::choice("mode", image::kBorders), "isDilation"});
}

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
