#pragma once

#include <span>

#include "runtime/block_op.h"
#include "runtime/view.h"

namespace stridewise {

// Applies `op` to `inputs`, which are broadcast to `output`. Operands may have any dtype.
void runElementwise(const BlockOp& op, const View& output, std::span<const View> inputs);

// Runs a vector kernel on fewer elements than fill a vector, by padding them to `lanes`.
void runPadded(BlockKernel kernel, const Signature& signature, size_t lanes, void* out,
               const BlockInput* inputs, size_t begin, size_t end);

}  // namespace stridewise
