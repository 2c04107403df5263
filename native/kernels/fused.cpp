// Chains of elementwise ops in one pass. The parameters list the steps, each as
//
//   op code (-1 to only cast), the result's dtype, argument count, arguments
//
// An argument numbers an input or, after those, an earlier step. The last step is the result.

#include <algorithm>
#include <vector>

#include "runtime/op_table.h"
#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Returns the dtype of the last step.
DType addSteps(Pipeline& pipeline, int64_t inputCount, std::span<const double> words) {
  Pipeline::Value values[Pipeline::kMaxValues];
  int64_t count = 0;
  for (; count < inputCount; ++count) values[count] = pipeline.input(static_cast<int>(count));
  DType dtype{};
  require(!words.empty());
  while (!words.empty()) {
    require(words.size() >= 4 && count < Pipeline::kMaxValues);
    dtype = static_cast<DType>(integerIn(words[1], 0, kDTypeCount - 1));
    const int64_t arity =
        integerIn(words[2], 1, std::min<int64_t>(kMaxBlockInputs, std::ssize(words) - 3));
    Pipeline::Value arguments[kMaxBlockInputs] = {};
    for (int64_t index = 0; index < arity; ++index) {
      arguments[index] = values[integerIn(words[3 + index], 0, count - 1)];
    }
    const Pipeline::Value result =
        words[0] < 0 ? arguments[0]
                     : pipeline.apply(opTable().at(words[0]).block, std::span(arguments, arity));
    values[count++] = pipeline.cast(result, dtype);
    words = words.subspan(3 + arity);
  }
  pipeline.store(0, values[count - 1]);
  return dtype;
}

// A pipeline from `inputs` to `output`, whose views may be changed between runs.
class Chain {
 public:
  Chain(const View& output, std::span<const View> inputs, std::span<const double> steps)
      : pipeline_(list(output, inputs), 1),
        dtype_(addSteps(pipeline_, std::ssize(inputs), steps)) {}

  const Pipeline& pipeline() const { return pipeline_; }
  DType dtype() const { return dtype_; }

 private:
  std::span<const View* const> list(const View& output, std::span<const View> inputs) {
    require(inputs.size() < kMaxOperands);
    operands_[0] = &output;
    for (size_t index = 0; index < inputs.size(); ++index) operands_[1 + index] = &inputs[index];
    return {operands_, 1 + inputs.size()};
  }

  const View* operands_[kMaxOperands];
  Pipeline pipeline_;
  DType dtype_;
};

void fused(const Instruction& instruction) {
  Chain(instruction.output(), instruction.inputs, instruction.params).pipeline().run();
}

// A chunk of the chain's result stays in the L2 cache until it is reduced.
constexpr int64_t kChunkBytes = int64_t{128} << 10;
// Where a reduced axis has to be cut, this bounds the partial results to a small share of the
// input.
constexpr int64_t kMinReducedPerChunk = 64;

// The extents of a chunk of `space`, whose axes of size 1 in `output` are reduced.
View chooseChunk(const View& space, const View& output, int64_t elements) {
  View chunk = space;
  int64_t keptRoom = elements / std::min(space.size() / output.size(), kMinReducedPerChunk);
  for (int axis = space.rank - 1; axis >= 0; --axis) {
    const bool isKept = output.shape[axis] != 1;
    const int64_t room = std::max<int64_t>(isKept ? std::min(keptRoom, elements) : elements, 1);
    chunk.shape[axis] = std::min(space.shape[axis], room);
    elements /= chunk.shape[axis];
    if (isKept) keptRoom /= chunk.shape[axis];
  }
  return chunk;
}

void reduce(const Op& reduction, const View& output, const View& input) {
  reduction.run({std::span(&output, 1), std::span(&input, 1), {}});
}

// Parameters: the code of an associative reduction, then the steps. The inputs have one shape, and
// the output has size 1 on the reduced axes. Chunks are fixed, so threads do not change the result.
void fusedReduction(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& space = instruction.input();
  const Op& reduction = opTable().at(instruction.param(0));
  const auto steps = instruction.params.subspan(1);
  require(output.rank == space.rank && space.size() > 0);
  for (const View& input : instruction.inputs) require(input.hasShapeOf(space));
  for (int axis = 0; axis < space.rank; ++axis) {
    require(output.shape[axis] == 1 || output.shape[axis] == space.shape[axis]);
  }

  const Chain probe(output, instruction.inputs, steps);
  const DType dtype = probe.dtype();
  const View chunk = chooseChunk(space, output, kChunkBytes / itemSize(dtype));
  View grid = space;
  View partials = output;
  for (int axis = 0; axis < space.rank; ++axis) {
    grid.shape[axis] = ceilDiv(space.shape[axis], chunk.shape[axis]);
    if (output.shape[axis] == 1) partials.shape[axis] = grid.shape[axis];
  }
  const bool isCut = !partials.hasShapeOf(output);
  const Scratch partialMemory(isCut ? partials.bytes() : 0);
  if (isCut) partials = partials.denseAt(partialMemory.data(), output.dtype);

  const double nanosEach = static_cast<double>(chunk.size()) * (probe.pipeline().cost() + 0.1);
  parallelFor(grid.size(), nanosEach, [&](int64_t begin, int64_t end) {
    const Scratch memory(kChunkBytes);
    std::vector<View> inputs(instruction.inputs.begin(), instruction.inputs.end());
    View values = chunk.denseAt(memory.data(), dtype);
    const Chain chain(values, inputs, steps);
    for (int64_t position = begin; position < end; ++position) {
      std::ranges::copy(instruction.inputs, inputs.begin());
      View target = partials;
      int64_t rest = position;
      for (int axis = space.rank - 1; axis >= 0; --axis) {
        const int64_t index = rest % grid.shape[axis];
        const int64_t start = index * chunk.shape[axis];
        const int64_t length = std::min(chunk.shape[axis], space.shape[axis] - start);
        rest /= grid.shape[axis];
        for (View& input : inputs) input = input.slice(axis, start, length);
        target = output.shape[axis] == 1 ? target.slice(axis, index, 1)
                                         : target.slice(axis, start, length);
      }
      values = inputs[0].denseAt(memory.data(), dtype);
      chain.pipeline().run();
      reduce(reduction, target, values);
    }
  });
  if (isCut) reduce(reduction, output, partials);
}

const OpFamily family([](OpTable& ops) {
  ops.define("fused", fused);
  ops.define("fusedReduction", fusedReduction);
});

}  // namespace
}  // namespace stridewise
