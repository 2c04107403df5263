// Copies a tile whose source is packed down its columns into one that is packed along its rows.

#if defined(STRIDEWISE_RUNTIME_TRANSPOSE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef STRIDEWISE_RUNTIME_TRANSPOSE_INL_H_
#undef STRIDEWISE_RUNTIME_TRANSPOSE_INL_H_
#else
#define STRIDEWISE_RUNTIME_TRANSPOSE_INL_H_
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "runtime/bytes-inl.h"
#include "runtime/copy_tile.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {

// The top left corner of a tile that vectors could copy; the caller finishes the edges.
struct Covered {
  int64_t rows;
  int64_t columns;
};

// Fills a vector with 16 bytes from column 0 of `from` and, if it has room, 16 from column kSide.
template <int kSide, class D>
HWY_INLINE hn::Vec<D> loadBlocks(D d, const std::byte* from, int64_t columnStride) {
  if constexpr (hn::MaxLanes(D()) == kSide) {
    return loadBytes(d, from);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, loadBytes(half, from + kSide * columnStride), loadBytes(half, from));
  }
}

// Transposes the square in each 16-byte block by log2(kSide) perfect shuffles.
template <int kSide, class D>
HWY_INLINE void transposeSquares(D d, Plane to, Plane from) {
  hn::Vec<D> lines[kSide];
  HWY_UNROLL(16)
  for (int line = 0; line < kSide; ++line) {
    lines[line] = loadBlocks<kSide>(d, from.at(0, line), from.columnStride);
  }
  HWY_UNROLL(4)
  for (int round = 1; round < kSide; round *= 2) {
    hn::Vec<D> shuffled[kSide];
    HWY_UNROLL(8)
    for (ptrdiff_t pair = 0; pair < kSide / 2; ++pair) {
      shuffled[2 * pair] = hn::InterleaveLower(d, lines[pair], lines[pair + kSide / 2]);
      shuffled[2 * pair + 1] = hn::InterleaveUpper(d, lines[pair], lines[pair + kSide / 2]);
    }
    HWY_UNROLL(16)
    for (int line = 0; line < kSide; ++line) lines[line] = shuffled[line];
  }
  HWY_UNROLL(16)
  for (int line = 0; line < kSide; ++line) storeBytes(lines[line], d, to.at(line, 0));
}

// Works in strips one cache line wide, so each line of `to` is finished at one visit.
template <class T>
Covered transposeBySquares(Plane to, Plane from, int64_t rows, int64_t columns) {
  constexpr int kSide = 16 / sizeof(T);
  constexpr int64_t kStrip = 64 / sizeof(T);
  const hn::CappedTag<T, size_t{2} * kSide> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const Covered covered{rows - rows % kSide, columns - columns % lanes};
  for (int64_t strip = 0; strip < covered.columns; strip += kStrip) {
    const int64_t stripEnd = HWY_MIN(strip + kStrip, covered.columns);
    for (int64_t row = 0; row < covered.rows; row += kSide) {
      // Each step fetches a quarter of the lines that the next strip reads in these rows.
      if (stripEnd + kStrip <= columns) {
        const int64_t first = stripEnd + row % kStrip;
        for (int line = 0; line < kSide; ++line) {
          hwy::Prefetch(from.at(row - row % kStrip, first + line));
        }
      }
      for (int64_t column = strip; column < stripEnd; column += lanes) {
        transposeSquares<kSide>(d, to.from(row, column), from.from(row, column));
      }
    }
  }
  return covered;
}

// Splits pixels whose channels are interleaved into one row for each channel.
template <class T, int kChannels>
Covered splitChannels(Plane to, Plane from, int64_t pixels) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  int64_t pixel = 0;
  for (; pixel + lanes <= pixels; pixel += lanes) {
    const T* source = reinterpret_cast<const T*>(from.data) + pixel * kChannels;
    hn::Vec<decltype(d)> v[kChannels];
    if constexpr (kChannels == 2) hn::LoadInterleaved2(d, source, v[0], v[1]);
    if constexpr (kChannels == 3) hn::LoadInterleaved3(d, source, v[0], v[1], v[2]);
    if constexpr (kChannels == 4) hn::LoadInterleaved4(d, source, v[0], v[1], v[2], v[3]);
    for (int channel = 0; channel < kChannels; ++channel) {
      storeBytes(v[channel], d, to.at(channel, 0) + pixel * sizeof(T));
    }
  }
  return {kChannels, pixel};
}

// Does the reverse: it interleaves one run for each channel into pixels.
template <class T, int kChannels>
Covered joinChannels(Plane to, Plane from, int64_t pixels) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  int64_t pixel = 0;
  for (; pixel + lanes <= pixels; pixel += lanes) {
    hn::Vec<decltype(d)> v[kChannels];
    for (int channel = 0; channel < kChannels; ++channel) {
      v[channel] = loadBytes(d, from.at(0, channel) + pixel * sizeof(T));
    }
    T* target = reinterpret_cast<T*>(to.data) + pixel * kChannels;
    if constexpr (kChannels == 2) hn::StoreInterleaved2(v[0], v[1], d, target);
    if constexpr (kChannels == 3) hn::StoreInterleaved3(v[0], v[1], v[2], d, target);
    if constexpr (kChannels == 4) hn::StoreInterleaved4(v[0], v[1], v[2], v[3], d, target);
  }
  return {pixel, kChannels};
}

template <class T>
Covered transposeTile(Plane to, Plane from, int64_t rows, int64_t columns) {
  constexpr int64_t kWidth = sizeof(T);
  if (from.columnStride == rows * kWidth) {
    if (rows == 2) return splitChannels<T, 2>(to, from, columns);
    if (rows == 3) return splitChannels<T, 3>(to, from, columns);
    if (rows == 4) return splitChannels<T, 4>(to, from, columns);
  }
  if (to.rowStride == columns * kWidth) {
    if (columns == 2) return joinChannels<T, 2>(to, from, rows);
    if (columns == 3) return joinChannels<T, 3>(to, from, rows);
    if (columns == 4) return joinChannels<T, 4>(to, from, rows);
  }
  return transposeBySquares<T>(to, from, rows, columns);
}

}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
