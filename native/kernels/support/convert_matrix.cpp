#include "kernels/support/convert_matrix.h"

#include <algorithm>

#include "runtime/cast.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

// Shorter rows are gathered into one, so that they share the cost of a call.
constexpr int64_t kLongRow = 64;
constexpr int64_t kStagedElements = 1024;

void convertStaged(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  alignas(kCacheLine) std::byte before[kStagedElements * sizeof(Complex128)];
  alignas(kCacheLine) std::byte after[kStagedElements * sizeof(Complex128)];
  const Matrix gathered = Matrix::packedAt(from.dtype, before, columns);
  const Matrix converted = Matrix::packedAt(to.dtype, after, columns);
  const bool isPacked = to.hasPackedRows() && to.plane.rowStride == converted.plane.rowStride;
  tileCopier(itemSize(from.dtype))(gathered.plane, from.plane, rows, columns);
  castBlock(from.dtype, to.dtype, before, isPacked ? to.plane.data : after, rows * columns);
  if (!isPacked) tileCopier(itemSize(to.dtype))(to.plane, converted.plane, rows, columns);
}

}  // namespace

View Matrix::view(int64_t rows, int64_t columns) const {
  View view;
  view.data = plane.data;
  view.dtype = dtype;
  view.rank = 2;
  view.shape[0] = rows;
  view.shape[1] = columns;
  view.strides[0] = plane.rowStride;
  view.strides[1] = plane.columnStride;
  return view;
}

void convertMatrix(const Matrix& to, const Matrix& from, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  if (!to.hasPackedRows() && to.transposed().hasPackedRows()) {
    return convertMatrix(to.transposed(), from.transposed(), columns, rows);
  }
  if (to.dtype == from.dtype) {
    return tileCopier(itemSize(to.dtype))(to.plane, from.plane, rows, columns);
  }
  if (to.hasPackedRows() && from.hasPackedRows() && (columns >= kLongRow || rows == 1)) {
    const BlockKernel cast = castKernel(from.dtype, to.dtype);
    for (int64_t row = 0; row < rows; ++row) {
      const BlockInput input{from.plane.at(row, 0), kPacked};
      cast(to.plane.at(row, 0), &input, columns);
    }
    return;
  }
  const int64_t width = std::min(columns, std::max(kLongRow, kStagedElements / rows));
  const int64_t height = kStagedElements / width;
  for (int64_t row = 0; row < rows; row += height) {
    for (int64_t column = 0; column < columns; column += width) {
      convertStaged(to.from(row, column), from.from(row, column), std::min(height, rows - row),
                    std::min(width, columns - column));
    }
  }
}

}  // namespace stridewise
