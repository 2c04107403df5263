#pragma once

#include "runtime/copy_tile.h"
#include "runtime/dtype.h"

namespace stridewise {

// So few columns are factored one at a time.
inline constexpr int64_t kLeafColumns = 8;

// Does the work of LAPACK's geqr2 and larft on up to kLeafColumns real, packed columns, in one pass
// for each. It stops before a column whose products may have overflowed or underflowed, and returns
// how many it did. Their reflections have been applied to the others.
int64_t reflectColumns(DType dtype, const Plane& matrix, int64_t rows, int64_t columns,
                       void* scales, const Plane& triangle);

}  // namespace stridewise
