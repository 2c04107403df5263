#include "runtime/copy_tile.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/copy_tile.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "runtime/transpose-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

template <int64_t kWidth>
HWY_NOINLINE void copyAlongRows(Plane to, Plane from, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* target = to.at(row, 0);
    const std::byte* source = from.at(row, 0);
    HWY_UNROLL(4)
    for (int64_t column = 0; column < columns; ++column) {
      std::memcpy(target, source, kWidth);
      target += to.columnStride;
      source += from.columnStride;
    }
  }
}

template <int64_t kWidth>
HWY_NOINLINE void copyElements(Plane to, Plane from, int64_t rows, int64_t columns) {
  if (columns >= 8 || rows <= columns) return copyAlongRows<kWidth>(to, from, rows, columns);
  // Short rows are copied down their columns, as many at a time as stay in the L1 cache.
  const int64_t rowBytes = std::min(std::abs(to.rowStride), columns * 64) +
                           std::min(std::abs(from.rowStride), columns * 64);
  const int64_t band = (int64_t{12} << 10) / std::max(rowBytes, int64_t{1});
  for (int64_t row = 0; row < rows; row += band) {
    copyAlongRows<kWidth>(to.from(row, 0).transposed(), from.from(row, 0).transposed(), columns,
                          std::min(band, rows - row));
  }
}

// Copies rows of kPiece bytes or more in pieces of that size. The last may overlap the one before.
template <int64_t kPiece>
void copyRowsBy(Plane to, Plane from, int64_t rows, int64_t bytes) {
  const int64_t last = bytes - kPiece;
  for (int64_t row = 0; row < rows; ++row) {
    std::byte* target = to.at(row, 0);
    const std::byte* source = from.at(row, 0);
    if constexpr (kPiece < 32) {
      std::memcpy(target, source, kPiece);
    } else {
      for (int64_t at = 0; at < last; at += kPiece) {
        copyVectors<kPiece>(target + at, source + at);
      }
    }
    copyVectors<kPiece>(target + last, source + last);
  }
}

HWY_NOINLINE void copyRows(Plane to, Plane from, int64_t rows, int64_t bytes) {
  // To repeat one short row through packed memory, we keep doubling what has been written.
  if (from.rowStride == 0 && to.rowStride == bytes && bytes < 128 && rows >= 8) {
    const int64_t total = rows * bytes;
    std::memcpy(to.data, from.data, bytes);
    for (int64_t done = bytes; done < total; done *= 2) {
      std::memcpy(to.data + done, to.data, std::min(done, total - done));
    }
    return;
  }
  // We avoid memcpy: on Zen 3, its `rep movsb` is slow if the page offsets differ by a few bytes.
  if (bytes >= 32) return copyRowsBy<32>(to, from, rows, bytes);
  if (bytes >= 16) return copyRowsBy<16>(to, from, rows, bytes);
  if (bytes >= 8) return copyRowsBy<8>(to, from, rows, bytes);
  if (bytes >= 4) return copyRowsBy<4>(to, from, rows, bytes);
  if (bytes >= 2) return copyRowsBy<2>(to, from, rows, bytes);
  copyRowsBy<1>(to, from, rows, bytes);
}

// Fills each packed row with one element.
template <class T>
void fillRows(Plane to, Plane from, int64_t rows, int64_t columns) {
  constexpr int64_t kWidth = sizeof(T);
  const hn::CappedTag<T, 32 / kWidth> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  int64_t vectorRows = rows;
  if (columns < lanes) {
    // A store may spill into rows that are written later, but not past the last.
    const bool isPacked = to.rowStride == columns * kWidth;
    vectorRows = isPacked ? std::max<int64_t>(rows - lanes / columns, 0) : 0;
  }
  const int64_t last = std::max<int64_t>(columns - lanes, 0);
  for (int64_t row = 0; row < vectorRows; ++row) {
    T value;
    std::memcpy(&value, from.at(row, 0), kWidth);
    const auto repeated = hn::Set(d, value);
    std::byte* target = to.at(row, 0);
    for (int64_t at = 0; at < last; at += lanes) storeBytes(repeated, d, target + at * kWidth);
    storeBytes(repeated, d, target + last * kWidth);
  }
  if (vectorRows < rows) {
    copyElements<kWidth>(to.from(vectorRows, 0), from.from(vectorRows, 0), rows - vectorRows,
                         columns);
  }
}

// Does the same for complex128, whose elements are too wide for a vector lane.
void fillWideRows(Plane to, Plane from, int64_t rows, int64_t columns) {
  const hn::CappedTag<uint8_t, 32> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d)) / 16;
  for (int64_t row = 0; row < rows; ++row) {
    const auto repeated = hn::LoadDup128(d, reinterpret_cast<const uint8_t*>(from.at(row, 0)));
    std::byte* target = to.at(row, 0);
    for (int64_t at = 0; at < columns - lanes; at += lanes) {
      storeBytes(repeated, d, target + at * 16);
    }
    storeBytes(repeated, d, target + (columns - lanes) * 16);
  }
}

// Each of these copies the leading columns that it can do in whole vectors, and returns how many.

// Transposes complex128 in strips one cache line wide, so only a few pages are read at a time.
int64_t transposeWide(Plane to, Plane from, int64_t rows, int64_t columns) {
  constexpr int64_t kStrip = 4;
  const int64_t whole = columns - columns % kStrip;
  for (int64_t strip = 0; strip < whole; strip += kStrip) {
    for (int64_t row = 0; row < rows; ++row) {
      if (strip + 3 * kStrip <= columns) {
        hwy::Prefetch(from.at(row - row % kStrip, strip + 2 * kStrip + row % kStrip));
      }
      for (int64_t column = strip; column < strip + kStrip; ++column) {
        std::memcpy(to.data + row * to.rowStride + column * 16, from.at(row, column), 16);
      }
    }
  }
  return whole;
}

template <class T>
int64_t reverseRows(Plane to, Plane from, int64_t rows, int64_t columns) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t whole = columns - columns % lanes;
  for (int64_t row = 0; row < rows && whole > 0; ++row) {
    for (int64_t column = 0; column < whole; column += lanes) {
      const auto backwards = loadBytes(d, from.at(row, column + lanes - 1));
      storeBytes(hn::Reverse(d, backwards), d, to.at(row, column));
    }
  }
  return whole;
}

template <class T>
int64_t takeAlternate(Plane to, Plane from, int64_t rows, int64_t columns) {
  const hn::ScalableTag<T> d;
  const auto lanes = static_cast<int64_t>(hn::Lanes(d));
  const int64_t last = columns - lanes;
  if (last <= 0) return 0;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < last; column += lanes) {
      const auto low = loadBytes(d, from.at(row, column));
      const auto high = loadBytes(d, from.at(row, column + lanes / 2));
      storeBytes(hn::ConcatEven(d, high, low), d, to.at(row, column));
    }
    // Those loads reach one element past their last column, so the last ones start one before.
    const auto low = loadBytes(d, from.at(row, last) - sizeof(T));
    const auto high = loadBytes(d, from.at(row, last + lanes / 2) - sizeof(T));
    storeBytes(hn::ConcatOdd(d, high, low), d, to.at(row, last));
  }
  return columns;
}

template <class T>
void copyTile(const Plane& target, const Plane& source, int64_t rows, int64_t columns) {
  constexpr int64_t kWidth = sizeof(T);
  Plane to = target;
  Plane from = source;
  if (to.columnStride != kWidth && to.rowStride == kWidth) {
    to = to.transposed();
    from = from.transposed();
    std::swap(rows, columns);
  }
  if (to.columnStride != kWidth) return copyElements<kWidth>(to, from, rows, columns);
  if (from.columnStride == kWidth) return copyRows(to, from, rows, columns * kWidth);

  Covered covered{rows, 0};
  if constexpr (kWidth <= 8) {
    if (from.columnStride == 0) return fillRows<T>(to, from, rows, columns);
    if (from.rowStride == kWidth && rows > 1) {
      covered = transposeTile<T>(to, from, rows, columns);
    } else if (from.columnStride == -kWidth) {
      covered.columns = reverseRows<T>(to, from, rows, columns);
    } else if (from.columnStride == 2 * kWidth) {
      covered.columns = takeAlternate<T>(to, from, rows, columns);
    }
  } else if (from.columnStride == 0 && columns > 1) {
    return fillWideRows(to, from, rows, columns);
  } else if (from.rowStride == kWidth && rows > 1) {
    covered.columns = transposeWide(to, from, rows, columns);
  }
  if (covered.columns < columns) {
    copyElements<kWidth>(to.from(0, covered.columns), from.from(0, covered.columns), rows,
                         columns - covered.columns);
  }
  if (covered.rows < rows) {
    copyElements<kWidth>(to.from(covered.rows, 0), from.from(covered.rows, 0), rows - covered.rows,
                         covered.columns);
  }
}

void listCopiers(std::array<TileCopier, 5>& copiers) {
  copiers = {copyTile<uint8_t>, copyTile<uint16_t>, copyTile<uint32_t>, copyTile<uint64_t>,
             copyTile<hwy::uint128_t>};
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {

HWY_EXPORT(listCopiers);

TileCopier tileCopier(int64_t itemSize) {
  static const auto copiers = [] {
    std::array<TileCopier, 5> found{};
    HWY_DYNAMIC_DISPATCH(listCopiers)(found);
    return found;
  }();
  return copiers[std::countr_zero(static_cast<uint64_t>(itemSize))];
}

}  // namespace stridewise
#endif
