// Chains of elementwise ops in one pass. A chain is the value that each output gets, then the
// steps, each as
//
//   op code (-1 to only cast), the result's dtype, argument count, arguments
//
// Values are numbered: the inputs first, then the steps. The last step has the chain's dtype.

#include <algorithm>
#include <vector>

#include "runtime/op_table.h"
#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Returns the dtype of the last step.
DType addChain(Pipeline& pipeline, int outputCount, int64_t inputCount,
               std::span<const double> chain) {
  require(std::ssize(chain) > outputCount);
  std::span<const double> words = chain.subspan(outputCount);
  Pipeline::Value values[Pipeline::kMaxValues];
  int64_t count = 0;
  for (; count < inputCount; ++count) values[count] = pipeline.input(static_cast<int>(count));
  DType dtype{};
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
  for (int output = 0; output < outputCount; ++output) {
    pipeline.store(output, values[integerIn(chain[output], 0, count - 1)]);
  }
  return dtype;
}

// A pipeline from `inputs` to `outputs`, whose views may be changed between runs.
class Chain {
 public:
  Chain(std::span<const View> outputs, std::span<const View> inputs, std::span<const double> words)
      : pipeline_(list(outputs, inputs), static_cast<int>(outputs.size())),
        dtype_(addChain(pipeline_, static_cast<int>(outputs.size()), std::ssize(inputs), words)) {}

  const Pipeline& pipeline() const { return pipeline_; }
  DType dtype() const { return dtype_; }

 private:
  std::span<const View* const> list(std::span<const View> outputs, std::span<const View> inputs) {
    require(outputs.size() + inputs.size() <= kMaxOperands);
    size_t count = 0;
    for (const View& output : outputs) operands_[count++] = &output;
    for (const View& input : inputs) operands_[count++] = &input;
    return {operands_, count};
  }

  const View* operands_[kMaxOperands];
  Pipeline pipeline_;
  DType dtype_;
};

void fused(const Instruction& instruction) {
  Chain(instruction.outputs, instruction.inputs, instruction.listParam("chain")).pipeline().run();
}

// Where a reduced axis has to be cut, this bounds the partial results to a small share of the
// input.
constexpr int64_t kMinReducedPerChunk = 64;
constexpr int64_t kMaxChunkBytes = int64_t{1} << 24;
constexpr double kNanosPerReducedElement = 0.1;

// The extents of a chunk of `space`, whose axes of size 1 in `output` are reduced.
View chooseChunk(const View& space, const View& output, int64_t elements, bool mayCut) {
  View chunk = space;
  const int64_t reduced = space.size() / output.size();
  int64_t keptRoom = elements / (mayCut ? std::min(reduced, kMinReducedPerChunk) : reduced);
  for (int axis = space.rank - 1; axis >= 0; --axis) {
    const bool isKept = output.shape[axis] != 1;
    const int64_t room = std::max<int64_t>(isKept ? std::min(keptRoom, elements) : elements, 1);
    if (isKept || mayCut) chunk.shape[axis] = std::min(space.shape[axis], room);
    elements /= chunk.shape[axis];
    if (isKept) keptRoom /= chunk.shape[axis];
  }
  return chunk;
}

// The parameters of `fusedReduction`.
struct Reduction {
  explicit Reduction(const Instruction& instruction)
      : op(opTable().at(instruction.param("op"))),
        combiner(instruction.param("combiner") < 0 ? nullptr
                                                   : &opTable().at(instruction.param("combiner"))),
        partialDType(
            static_cast<DType>(instruction.integerParam("partialDType", 0, kDTypeCount - 1))),
        chunkBytes(instruction.integerParam("chunkBytes", 1, kMaxChunkBytes)),
        params(instruction.listParam("paramsAndChain")) {
    const int64_t count = instruction.integerParam("paramCount", 0, std::ssize(params));
    chain = params.subspan(count);
    params = params.first(count);
  }

  const Op& op;
  // Reduces the results of several chunks, which have `partialDType`. Null if no op can.
  const Op* combiner;
  DType partialDType;
  int64_t chunkBytes;
  // The op's own.
  std::span<const double> params;
  std::span<const double> chain;
};

// The inputs have one shape, and the output has size 1 on the reduced axes. Chunks are fixed, so
// threads do not change the result.
void fusedReduction(const Instruction& instruction) {
  const Reduction reduction(instruction);
  const View& output = instruction.output();
  const View& space = instruction.input();
  // Nesting could go deep enough to overflow the stack.
  require(reduction.op.kernel != fusedReduction);
  require(output.rank == space.rank && space.size() > 0);
  for (const View& input : instruction.inputs) require(input.hasShapeOf(space));
  for (int axis = 0; axis < space.rank; ++axis) {
    require(output.shape[axis] == 1 || output.shape[axis] == space.shape[axis]);
  }

  const Chain probe({&output, 1}, instruction.inputs, reduction.chain);
  const DType dtype = probe.dtype();
  const View chunk = chooseChunk(space, output, reduction.chunkBytes / itemSize(dtype),
                                 reduction.combiner != nullptr);
  View grid = space;
  View partials = output;
  for (int axis = 0; axis < space.rank; ++axis) {
    grid.shape[axis] = ceilDiv(space.shape[axis], chunk.shape[axis]);
    if (output.shape[axis] == 1) partials.shape[axis] = grid.shape[axis];
  }
  const bool isCut = reduction.combiner != nullptr && !partials.hasShapeOf(output);
  Scratch partialMemory;
  if (isCut) {
    partialMemory = Scratch(partials.size() * itemSize(reduction.partialDType));
    partials = partials.denseAt(partialMemory.data(), reduction.partialDType);
  }

  const double nanosEach =
      static_cast<double>(chunk.size()) * (probe.pipeline().cost() + kNanosPerReducedElement);
  parallelFor(grid.size(), nanosEach, [&](int64_t begin, int64_t end) {
    const Scratch memory(chunk.size() * itemSize(dtype));
    std::vector<View> inputs(instruction.inputs.begin(), instruction.inputs.end());
    View values = chunk.denseAt(memory.data(), dtype);
    const Chain chain({&values, 1}, inputs, reduction.chain);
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
      reduction.op.run({&target, 1}, {&values, 1}, reduction.params);
    }
  });
  if (isCut) reduction.combiner->run({&output, 1}, {&partials, 1}, {});
}

const OpFamily family([](OpTable& ops) {
  ops.define("fused", fused, {Parameter::list("chain")}, Aliasing::kInPlace);
  ops.define("fusedReduction", fusedReduction,
             {"op", "combiner", "partialDType", "chunkBytes", "paramCount",
              Parameter::list("paramsAndChain")});
});

}  // namespace
}  // namespace stridewise
