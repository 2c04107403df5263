#pragma once

#include <cstddef>
#include <cstdint>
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

// The most bytes that the elements of one input of a short instruction may take up.
inline constexpr int64_t kMaxShortBytes = int64_t{32} << 10;

// The short form of an elementwise instruction, for a small matrix of the kernel's own dtypes, with
// one or two inputs. The output is packed, fresh memory.
//
//   instruction: op code, rows, columns, the output's buffer index and byte offset, inputs
//   input:       buffer index, byte offset, row stride, column stride
//
// An input's buffer index of -1 makes the next word a scalar's value.
void runShort(std::span<const double> words, std::span<const Buffer> buffers);

}  // namespace stridewise
