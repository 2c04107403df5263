// An instruction taken apart, by code that shares nothing with the decoder that it checks.

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "runtime/dtype.h"

namespace stridewise::testing {

// Sizes are doubles, as in the words, so that no instruction can overflow them.
struct Axis {
  double length;
  double stride;
};

struct Operand {
  size_t buffer;
  DType dtype;
  // The position in the buffer of its lowest byte.
  double begin;
  std::vector<Axis> axes;

  double size() const;
  // The position after its highest byte.
  double end() const;
  // Gives it the strides of C order.
  void pack();
};

struct Parsed {
  double op;
  size_t outputCount;
  std::vector<double> params;
  std::vector<Operand> operands;

  std::vector<double> words() const;
  // For runShort. Only the last two axes count, and an input of rank 0 becomes a scalar.
  std::vector<double> shortWords() const;
};

enum class Form : uint8_t { kFull, kShort };

// Nothing if the words are not an instruction on `bufferCount` buffers.
std::optional<Parsed> parse(Form form, std::span<const double> words, size_t bufferCount);

}  // namespace stridewise::testing
