#pragma once

#include <cstdint>
#include <span>

#include "runtime/fault.h"
#include "runtime/view.h"

namespace stridewise {

inline constexpr int kMaxOperands = 32;
inline constexpr int64_t kMaxSafeInteger = (int64_t{1} << 53) - 1;

// The integer that a word of an instruction holds, which must lie in [low, high].
inline int64_t integerIn(double word, int64_t low, int64_t high) {
  require(word >= static_cast<double>(low) && word <= static_cast<double>(high));
  return static_cast<int64_t>(word);
}

// What a kernel is given. Outputs share no memory with inputs, unless the op allows it.
struct Instruction {
  std::span<const View> outputs;
  std::span<const View> inputs;
  std::span<const double> params;

  const View& output(size_t index = 0) const {
    require(index < outputs.size());
    return outputs[index];
  }

  const View& input(size_t index = 0) const {
    require(index < inputs.size());
    return inputs[index];
  }

  double param(size_t index) const {
    require(index < params.size());
    return params[index];
  }

  int64_t integerParam(size_t index, int64_t low, int64_t high) const {
    return integerIn(param(index), low, high);
  }

  bool flagParam(size_t index) const { return param(index) != 0; }
};

}  // namespace stridewise
