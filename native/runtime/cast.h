#pragma once

#include "runtime/block_op.h"

namespace stridewise {

// Integers wrap; floats saturate, with NaN as 0; a complex number gives a real its real part.
BlockKernel castKernel(DType from, DType to);

// Casts `count` packed elements.
inline void castBlock(DType from, DType to, const void* source, void* target, size_t count) {
  const BlockInput input{source, kPacked};
  castKernel(from, to)(target, &input, count);
}

}  // namespace stridewise
