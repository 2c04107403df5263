#pragma once

#include <cstddef>
#include <span>

namespace stridewise {

using Buffer = std::span<std::byte>;

// Checks and runs the instruction at the start of `words`, and returns the words after it.
//
//   instruction: op code, output count, input count, parameter count, parameters, operands
//   operand:     buffer index, dtype, byte offset, rank, then a size and a stride for each axis
//
// Strides are in elements. Nothing is trusted: throws a Fault instead of leaving `buffers`.
std::span<const double> runInstruction(std::span<const double> words,
                                       std::span<const Buffer> buffers);

}  // namespace stridewise
