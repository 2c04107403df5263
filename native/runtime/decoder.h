#pragma once

#include <cstddef>
#include <span>

#include "runtime/view.h"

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

// Checks the operand at the start of `words`, and moves `words` past it.
View decodeView(std::span<const double>& words, std::span<const Buffer> buffers);

// The short form of an elementwise instruction on small, packed operands of the kernel's own
// dtypes, whose output is fresh memory.
//
//   op code, element count, then for the output and each input: buffer index, byte offset
//
// A buffer index of -1 makes the next word a scalar's value.
void runPacked(std::span<const double> words, std::span<const Buffer> buffers);

}  // namespace stridewise
