#include "runtime/elementwise.h"

#include <cstring>

#include "runtime/pipeline.h"
#include "runtime/splat.h"

namespace stridewise {

[[gnu::flatten]] void runElementwise(const BlockOp& op, const View& output,
                                     std::span<const View> inputs) {
  require(std::ssize(inputs) == op.declared.inputCount);
  const View* operands[1 + kMaxBlockInputs];
  operands[0] = &output;
  Pipeline::Value arguments[kMaxBlockInputs];
  int count = 0;
  for (const View& input : inputs) {
    operands[1 + count] = &input;
    arguments[count] = 1 + count;
    ++count;
  }
  Pipeline pipeline(std::span(operands, 1 + count), 1);
  pipeline.store(0, pipeline.apply(op, std::span(arguments, inputs.size())));
  pipeline.run();
}

void runPadded(BlockKernel kernel, const Signature& signature, size_t lanes, void* out,
               const BlockInput* inputs, size_t begin, size_t end) {
  alignas(kMaxVectorBytes) std::byte padded[1 + kMaxBlockInputs][kMaxVectorBytes];
  BlockInput blocks[kMaxBlockInputs];
  for (int index = 0; index < signature.inputCount; ++index) {
    blocks[index] = inputs[index];
    if (inputs[index].mask == kSplat) continue;
    const int64_t width = itemSize(signature.inputs[index]);
    const std::byte* source = static_cast<const std::byte*>(inputs[index].data) + begin * width;
    // Padding with a real element keeps math kernels off their paths for special values.
    fillSplat(padded[1 + index], source, width);
    std::memcpy(padded[1 + index], source, (end - begin) * width);
    blocks[index].data = padded[1 + index];
  }
  kernel(padded[0], blocks, lanes);
  const int64_t width = itemSize(signature.output);
  std::memcpy(static_cast<std::byte*>(out) + begin * width, padded[0], (end - begin) * width);
}

}  // namespace stridewise
