#pragma once

#include "kernels/reductions/reduction.h"

namespace stridewise {

// `any` and `all`, which are also the sum and the product of bools.
void reduceAny(const Reduction& reduction);
void reduceAll(const Reduction& reduction);

}  // namespace stridewise
