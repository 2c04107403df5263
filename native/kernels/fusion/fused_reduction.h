#pragma once

#include <cstdint>
#include <span>

#include "runtime/op_table.h"

namespace stridewise {

// Reduces the result of `chain` without storing it. The results have the bits that they would have
// if it were stored in C order and then reduced by `op`, whose parameters are `params`.
//
// The inputs broadcast together to the chain's shape. The output has that rank, with size 1 on the
// reduced axes. `wholeRows` is 0, or as for `Reduction::setWholeRows`.
void reduceChain(const Op& op, std::span<const double> params, std::span<const double> chain,
                 const View& output, std::span<const View> inputs, int64_t wholeRows = 0);

}  // namespace stridewise
