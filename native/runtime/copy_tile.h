#pragma once

#include <cstddef>
#include <cstdint>

namespace stridewise {

// Two-dimensional memory, with strides in bytes.
struct Plane {
  std::byte* data;
  int64_t rowStride;
  int64_t columnStride;

  std::byte* at(int64_t row, int64_t column) const {
    return data + row * rowStride + column * columnStride;
  }
  Plane from(int64_t row, int64_t column) const {
    return {at(row, column), rowStride, columnStride};
  }
  Plane transposed() const { return {data, columnStride, rowStride}; }
};

// Copies between any strides, with SIMD for repeats, reversals, transposes and channel splits.
using TileCopier = void (*)(const Plane& to, const Plane& from, int64_t rows, int64_t columns);

// For elements of 1, 2, 4, 8 or 16 bytes.
TileCopier tileCopier(int64_t itemSize);

}  // namespace stridewise
