#pragma once

#include "runtime/pipeline.h"
#include "runtime/splat.h"
#include "runtime/stretch.h"

namespace stridewise {

// Computes `rows` by `columns` elements of the step whose result is `value`, with its block kernel.
// If the result is a splat, one is made for each row.
[[gnu::always_inline]] inline void runStep(const Pipeline& pipeline, Pipeline::Value value,
                                           const Location* locations, int64_t rows,
                                           int64_t columns) {
  // Local copies, which the compiler need not load again after each call.
  const Pipeline::Step& step = pipeline.stepOf(value);
  const BlockKernel kernel = step.kernel;
  const int inputCount = step.inputCount;
  Location result = locations[value];
  BlockInput inputs[kMaxBlockInputs];
  int64_t strides[kMaxBlockInputs];
  for (int index = 0; index < inputCount; ++index) {
    const Location& input = locations[step.inputs[index]];
    inputs[index] = {input.data, input.mask};
    strides[index] = input.rowStride;
  }
  while (true) {
    kernel(result.data, inputs, result.mask == kSplat ? 1 : columns);
    if (result.mask == kSplat) fillSplat(result.data, result.data, pipeline.widthOf(value));
    if (--rows == 0) return;
    result.data += result.rowStride;
    for (int index = 0; index < inputCount; ++index) {
      inputs[index].data = static_cast<const std::byte*>(inputs[index].data) + strides[index];
    }
  }
}

}  // namespace stridewise
