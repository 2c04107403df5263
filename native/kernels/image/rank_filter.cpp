#include "kernels/image/rank_filter.h"

#include <bit>
#include <cmath>
#include <limits>

#include "runtime/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/rank_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// Takes an element's bits to its key, and a key back to those bits.
template <class T, class Key>
HWY_INLINE Key swapOrder(Key bits) {
  using Limits = std::numeric_limits<Key>;
  if constexpr (std::is_floating_point_v<T>) return bits < 0 ? bits ^ Limits::max() : bits;
  return std::is_signed_v<T> ? bits : static_cast<Key>(bits ^ Limits::min());
}

template <class T, bool kMakesKeys>
void translate(std::byte* to, const std::byte* from, int64_t count, bool isReversed) {
  using Key = hwy::MakeSigned<T>;
  auto* HWY_RESTRICT out = reinterpret_cast<Key*>(to);
  const auto* HWY_RESTRICT in = reinterpret_cast<const Key*>(from);
  const Key flip = isReversed ? -1 : 0;
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (kMakesKeys) {
      const T value = std::bit_cast<T>(in[i]);
      const bool isNan = std::is_floating_point_v<T> && std::isnan(value);
      out[i] = (isNan ? std::numeric_limits<Key>::max() : swapOrder<T>(in[i])) ^ flip;
    } else {
      out[i] = swapOrder<T, Key>(in[i] ^ flip);
    }
  }
}

auto findTranslator(DType dtype, bool makesKeys) {
  decltype(&translate<uint8_t, true>) found = nullptr;
  visit(dtype, Types<uint8_t, int32_t, uint32_t, int64_t, uint64_t>() + kFloats,
        [&]<class T>() { found = makesKeys ? translate<T, true> : translate<T, false>; });
  return found;
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(findTranslator);

void image::filterByRank(const Batch& source, const Batch& target, const RankFilter& filter) {
  require(target.dtype == source.dtype);
  const auto toKeys = HWY_DYNAMIC_DISPATCH(findTranslator)(source.dtype, true);
  const auto fromKeys = HWY_DYNAMIC_DISPATCH(findTranslator)(source.dtype, false);
  if (target.isEmpty()) return;
  const Neighbourhood& window = filter.window;
  const double nanosPerRow =
      (filter.steps + 2) * kNanosPerByte * static_cast<double>(source.rowBytes() + kRowSlack);
  parallelFor(source.count * source.height, nanosPerRow, [&](int64_t begin, int64_t end) {
    PaddedRows padded(source, window, itemSize(source.dtype),
                      [&](std::byte* to, const std::byte* from, int64_t count) {
                        toKeys(to, from, count, filter.isReversed);
                      });
    const Scratch keys((source.width + window.across.size() - 1) * source.pixelBytes() + kRowSlack);
    for (int64_t item = begin; item < end; ++item) {
      const int64_t image = item / source.height;
      const int64_t y = item % source.height;
      filter.choose(keys.data(), {padded.around(image, y), window.down.size(), window.across.size(),
                                  source.channels, source.rowLength()});
      fromKeys(target.at(image, y), keys.data(), source.rowLength(), filter.isReversed);
    }
  });
}

}  // namespace stridewise
#endif
