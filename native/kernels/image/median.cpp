// The median of a rectangle, for a vector of neighbouring windows at a time.

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "kernels/image/rank_filter.h"
#include "runtime/threads.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/image/median.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

// The pairs of places that Batcher's odd-even merge sort puts in order, one after another.
template <int kSize>
struct SortingNetwork {
  std::array<std::pair<int, int>, size_t{kSize} * kSize> pairs{};
  size_t count = 0;

  constexpr SortingNetwork() {
    for (int sorted = 1; sorted < kSize; sorted *= 2) {
      for (int gap = sorted; gap >= 1; gap /= 2) {
        for (int start = gap % sorted; start + gap < kSize; start += 2 * gap) {
          for (int low = start; low < start + gap && low + gap < kSize; ++low) {
            if (low / (2 * sorted) == (low + gap) / (2 * sorted)) pairs[count++] = {low, low + gap};
          }
        }
      }
    }
  }
};

template <int kSize>
constexpr SortingNetwork<kSize> kNetwork;

template <class V>
HWY_INLINE void putInOrder(V& low, V& high) {
  const V least = hn::Min(low, high);
  high = hn::Max(low, high);
  low = least;
}

// The compiler drops the steps that the middle place does not depend on.
template <int kSize, class V, size_t... kStep>
HWY_INLINE V middleOf(V* keys, std::index_sequence<kStep...>) {
  constexpr auto& kPairs = kNetwork<kSize>.pairs;
  (putInOrder(keys[kPairs[kStep].first], keys[kPairs[kStep].second]), ...);
  return keys[kSize / 2];
}

// For a window of kSize pixels, which are few enough to sort in registers.
template <class Key, int kSize>
void chooseBySorting(std::byte* out, const image::KeyRows& window) {
  const hn::ScalableTag<Key> d;
  constexpr int64_t kKeyBytes = sizeof(Key);
  constexpr int64_t kBytes = hn::MaxLanes(d) * kKeyBytes;
  const std::byte* pixels[kSize];
  for (int place = 0; place < kSize; ++place) {
    pixels[place] =
        window.rows[place / window.width] + place % window.width * window.channels * kKeyBytes;
  }
  const int64_t bytes = window.length * kKeyBytes;
  for (int64_t at = 0; at < bytes; at += kBytes) {
    hn::Vec<decltype(d)> keys[kSize];
    HWY_UNROLL(25)
    for (int place = 0; place < kSize; ++place) keys[place] = loadBytes(d, pixels[place] + at);
    storeBytes(middleOf<kSize>(keys, std::make_index_sequence<kNetwork<kSize>.count>()), d,
               out + at);
  }
}

constexpr int kVectorsAtOnce = 4;
// With more pixels than this, a single vector of results takes long enough to be worth cancelling.
constexpr int64_t kLargeWindow = 4096;

// The bits in which two keys of the same window differ, over the windows that start at `at`.
template <class D>
HWY_INLINE auto varyingBits(D d, const image::KeyRows& window, int64_t at) {
  using Key = hn::TFromD<D>;
  constexpr int64_t kLanes = hn::MaxLanes(D());
  const Key* first = reinterpret_cast<const Key*>(window.rows[0]) + at;
  auto varying = hn::Zero(d);
  for (int64_t y = 0; y < window.height; ++y) {
    const Key* pixel = reinterpret_cast<const Key*>(window.rows[y]) + at;
    for (int64_t x = 0; x < window.width; ++x, pixel += window.channels) {
      for (int v = 0; v < kVectorsAtOnce; ++v) {
        varying = hn::Or(
            varying, hn::Xor(hn::LoadU(d, pixel + v * kLanes), hn::LoadU(d, first + v * kLanes)));
      }
    }
  }
  Key lanes[kLanes];
  hn::StoreU(varying, d, lanes);
  std::make_unsigned_t<Key> bits = 0;
  for (const Key lane : lanes) bits |= lane;
  return bits;
}

// For any window: builds the median from its highest bit down. A bit is raised if at most half of
// the window then lies below the key. The counts are kept in lanes of the keys' own size.
template <class Key>
void chooseByCounting(std::byte* out, const image::KeyRows& window) {
  const hn::ScalableTag<Key> d;
  using V = hn::Vec<decltype(d)>;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  static_assert(kVectorsAtOnce * kLanes * sizeof(Key) <= image::kRowSlack);
  // A count starts here, so that it is negative for as long as it is at most half of the window.
  const V start = hn::Set(d, static_cast<Key>(-(window.height * window.width / 2) - 1));
  for (int64_t at = 0; at < window.length; at += kVectorsAtOnce * kLanes) {
    JobScope::throwIfCancelled();
    auto bits = varyingBits(d, window, at);
    // The least key that has the other bits. For the sign bit, it is the set one that is lower.
    const V varying = hn::Set(d, static_cast<Key>(bits));
    const V lowest = hn::Set(d, std::numeric_limits<Key>::min());
    V median[kVectorsAtOnce];
    for (int v = 0; v < kVectorsAtOnce; ++v) {
      const V first = hn::LoadU(d, reinterpret_cast<const Key*>(window.rows[0]) + at + v * kLanes);
      median[v] = hn::BitwiseIfThenElse(varying, lowest, first);
    }
    for (; bits != 0; bits ^= std::bit_floor(bits)) {
      if (window.height * window.width > kLargeWindow) JobScope::throwIfCancelled();
      const V bit = hn::Set(d, static_cast<Key>(std::bit_floor(bits)));
      V raised[kVectorsAtOnce];
      V below[kVectorsAtOnce];
      for (int v = 0; v < kVectorsAtOnce; ++v) {
        raised[v] = hn::Xor(median[v], bit);
        below[v] = start;
      }
      for (int64_t y = 0; y < window.height; ++y) {
        const Key* pixel = reinterpret_cast<const Key*>(window.rows[y]) + at;
        for (int64_t x = 0; x < window.width; ++x, pixel += window.channels) {
          for (int v = 0; v < kVectorsAtOnce; ++v) {
            below[v] -= hn::VecFromMask(d, hn::Lt(hn::LoadU(d, pixel + v * kLanes), raised[v]));
          }
        }
      }
      for (int v = 0; v < kVectorsAtOnce; ++v) {
        median[v] = hn::IfNegativeThenElse(below[v], raised[v], median[v]);
      }
    }
    for (int v = 0; v < kVectorsAtOnce; ++v) {
      hn::StoreU(median[v], d, reinterpret_cast<Key*>(out) + at + v * kLanes);
    }
  }
}

void median(const Instruction& instruction) {
  const image::Batch source(instruction.input());
  const image::Batch target = source.sameSizeResultIn(instruction.output());
  const int64_t height = instruction.integerParam("height", 1, image::kMaxWindowPixels);
  const int64_t width = instruction.integerParam("width", 1, image::kMaxWindowPixels / height);
  const image::Neighbourhood window{image::Reach::ofSize(height), image::Reach::ofSize(width),
                                    instruction.choiceParam<image::Border>("mode")};
  const int64_t size = height * width;
  image::visitKeyType(source.dtype, [&]<class Key>() {
    require(size / 2 <= std::numeric_limits<Key>::max());
    const image::KeyChooser choose = size == 9    ? chooseBySorting<Key, 9>
                                     : size == 25 ? chooseBySorting<Key, 25>
                                                  : chooseByCounting<Key>;
    const double stepsPerPixel = choose == chooseByCounting<Key> ? 8 * sizeof(Key) : 3;
    image::filterByRank(source, target,
                        {window, false, choose, stepsPerPixel * static_cast<double>(size)});
  });
}

void defineOps(OpTable& ops) {
  ops.define("imageMedian", median,
             {"height", "width", Parameter::choice("mode", image::kBorders)});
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
