#pragma once

#include "runtime/pipeline.h"
#include "runtime/splat.h"

namespace stridewise {

// Computes `count` elements of the step whose result is `value`. Every path of a pipeline calls its
// kernels here. `addresses` and `masks` say where each value is, and whether it is a splat.
//
// A step that reads only operands and writes the first output can do several runs in one call. Each
// operand then moves on by its entry in `runStrides` from one run to the next.
[[gnu::always_inline]] inline void runStep(const Pipeline& pipeline, Pipeline::Value value,
                                           std::byte* const* addresses, const size_t* masks,
                                           int64_t count, int64_t runs = 1,
                                           const int64_t* runStrides = nullptr) {
  const Pipeline::Step& step = pipeline.stepOf(value);
  BlockInput inputs[kMaxBlockInputs];
  for (int index = 0; index < step.inputCount; ++index) {
    inputs[index] = {addresses[step.inputs[index]], masks[step.inputs[index]]};
  }
  std::byte* result = addresses[value];
  if (masks[value] == kSplat) {
    step.kernel(result, inputs, 1);
    fillSplat(result, result, pipeline.widthOf(value));
    return;
  }
  step.kernel(result, inputs, count);
  if (runs == 1) return;

  // Local copies, which the compiler need not load again after each call.
  const BlockKernel kernel = step.kernel;
  const int inputCount = step.inputCount;
  const int64_t resultStride = runStrides[0];
  int64_t strides[kMaxBlockInputs];
  for (int index = 0; index < inputCount; ++index) strides[index] = runStrides[step.inputs[index]];
  for (int64_t run = 1; run < runs; ++run) {
    for (int index = 0; index < inputCount; ++index) {
      inputs[index].data = static_cast<const std::byte*>(inputs[index].data) + strides[index];
    }
    kernel(result + run * resultStride, inputs, count);
  }
}

}  // namespace stridewise
