#pragma once

#include "runtime/copy_tile.h"
#include "runtime/dtype.h"

namespace stridewise {

// Copies a matrix between any strides.
void copyMatrix(DType dtype, const Plane& to, const Plane& from, int64_t rows, int64_t columns);

}  // namespace stridewise
