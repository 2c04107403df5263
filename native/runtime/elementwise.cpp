#include "runtime/elementwise.h"

#include <cstring>

#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/splat.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Threads take whole groups, so that they do not share cache lines or split vectors.
constexpr int64_t kGroup = 64;

// Whether the kernel can run straight on the operands, which saves small arrays the planning.
bool needsNoPlan(const BlockOp& op, const View& output, std::span<const View> inputs) {
  if (output.dtype != op.computed.output || output.dtype != op.declared.output) return false;
  bool hasArray = false;
  for (size_t index = 0; index < inputs.size(); ++index) {
    const View& input = inputs[index];
    if (input.dtype != op.computed.inputs[index] || input.dtype != op.declared.inputs[index]) {
      return false;
    }
    if (input.hasShapeOf(output) && input.isDense()) {
      hasArray = true;
    } else if (input.rank != 0) {
      return false;
    }
  }
  return hasArray && output.isDense();
}

void runDense(const BlockOp& op, const View& output, std::span<const View> inputs) {
  alignas(kMaxVectorBytes) std::byte splats[kMaxBlockInputs][kMaxVectorBytes];
  int64_t bytesEach = itemSize(output.dtype);
  for (size_t index = 0; index < inputs.size(); ++index) {
    const int64_t width = itemSize(inputs[index].dtype);
    if (inputs[index].rank == 0) {
      fillSplat(splats[index], inputs[index].data, width);
    } else {
      bytesEach += width;
    }
  }
  const int64_t size = output.size();
  const double nanosEach = op.cost + static_cast<double>(bytesEach) * kNanosPerByte;
  parallelFor(ceilDiv(size, kGroup), nanosEach * kGroup, [&](int64_t first, int64_t last) {
    const int64_t begin = first * kGroup;
    BlockInput blocks[kMaxBlockInputs];
    for (size_t index = 0; index < inputs.size(); ++index) {
      const View& input = inputs[index];
      blocks[index] = input.rank == 0
                          ? BlockInput{splats[index], kSplat}
                          : BlockInput{input.data + begin * itemSize(input.dtype), kPacked};
    }
    op.kernel(output.data + begin * itemSize(output.dtype), blocks,
              std::min(last * kGroup, size) - begin);
  });
}

void runPlanned(const BlockOp& op, const View& output, std::span<const View> inputs) {
  const View* operands[1 + kMaxBlockInputs] = {&output};
  for (size_t index = 0; index < inputs.size(); ++index) operands[1 + index] = &inputs[index];
  Pipeline pipeline(std::span(operands, 1 + inputs.size()), 1);
  Pipeline::Value arguments[kMaxBlockInputs];
  for (int index = 0; index < std::ssize(inputs); ++index) arguments[index] = pipeline.input(index);
  pipeline.store(0, pipeline.apply(op, std::span(arguments, inputs.size())));
  pipeline.run();
}

}  // namespace

void runElementwise(const BlockOp& op, const View& output, std::span<const View> inputs) {
  require(std::ssize(inputs) == op.declared.inputCount);
  if (needsNoPlan(op, output, inputs)) {
    runDense(op, output, inputs);
  } else {
    runPlanned(op, output, inputs);
  }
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
