#pragma once

#include "kernels/products/packed/packed_product.h"

namespace stridewise {

// The fastest format that gives the sums which converting both operands to `sumType` would, to
// within the order of their terms. Null if there is none.
const Format* formatFor(const ProductShape& shape, const MatrixRun& left, const MatrixRun& right,
                        DType sumType);

}  // namespace stridewise
