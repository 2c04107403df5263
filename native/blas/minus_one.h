#pragma once

#include "runtime/dtype.h"

namespace stridewise {

// The number -1 in a dtype of BLAS's.
inline const void* minusOne(DType dtype) {
  static constexpr Complex64 kSingle = -1;
  static constexpr Complex128 kDouble = -1;
  if (alignmentOf(dtype) == sizeof(float)) return &kSingle;
  return &kDouble;
}

}  // namespace stridewise
