#include "kernels/support/copy_matrix.h"

#include <cstring>

#include "kernels/support/convert_matrix.h"
#include "runtime/copy.h"

namespace stridewise {
namespace {

constexpr int64_t kMaxPlainlyCopied = 32;
constexpr int64_t kMaxUntiledElements = 4096;

template <size_t kWidth>
void copyPlainly(Plane to, Plane from, int64_t rows, int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; ++column) {
      std::memcpy(to.at(row, column), from.at(row, column), kWidth);
    }
  }
}

}  // namespace

void copyMatrix(DType dtype, const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  const int64_t width = itemSize(dtype);
  if (rows * columns <= kMaxPlainlyCopied) {
    if (width == 4) return copyPlainly<4>(to, from, rows, columns);
    if (width == 8) return copyPlainly<8>(to, from, rows, columns);
  }
  if (rows * columns <= kMaxUntiledElements) {
    if (to.columnStride == width && columns > 1) return tileCopier(width)(to, from, rows, columns);
    return tileCopier(width)(to.transposed(), from.transposed(), columns, rows);
  }
  copyView(Matrix{dtype, to}.view(rows, columns), Matrix{dtype, from}.view(rows, columns));
}

}  // namespace stridewise
