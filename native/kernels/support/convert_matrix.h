#pragma once

#include "runtime/copy_tile.h"
#include "runtime/view.h"

namespace stridewise {

struct Matrix {
  DType dtype;
  Plane plane;

  static Matrix packedAt(DType dtype, std::byte* memory, int64_t columns) {
    return {dtype, {memory, columns * itemSize(dtype), itemSize(dtype)}};
  }

  // The last two axes of a view.
  static Matrix of(const View& view) {
    return {view.dtype, {view.data, view.strides[view.rank - 2], view.strides[view.rank - 1]}};
  }

  Matrix from(int64_t row, int64_t column) const { return {dtype, plane.from(row, column)}; }
  Matrix transposed() const { return {dtype, plane.transposed()}; }
  bool hasPackedRows() const { return plane.columnStride == itemSize(dtype); }
  View view(int64_t rows, int64_t columns) const;
};

// Evenly spaced matrices, `step` bytes apart.
struct MatrixRun {
  Matrix first;
  int64_t step;

  Matrix at(int64_t item) const {
    Matrix matrix = first;
    matrix.plane.data += item * step;
    return matrix;
  }

  MatrixRun transposed() const { return {first.transposed(), step}; }
};

// Copies and casts between any strides. It plans nothing, so it suits blocks that fit the cache.
void convertMatrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns);

}  // namespace stridewise
