#pragma once

#include "runtime/instruction.h"

namespace stridewise {

// The kernels of `any` and `all`, which are also the sum and the product of bools.
void reduceAny(const Instruction& instruction);
void reduceAll(const Instruction& instruction);

}  // namespace stridewise
