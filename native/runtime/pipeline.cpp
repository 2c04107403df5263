#include "runtime/pipeline.h"

#include <algorithm>

#include "runtime/block_runner.h"
#include "runtime/cast.h"
#include "runtime/splat.h"

namespace stridewise {
namespace {

// Up to these sizes, planning costs more than it saves, and threads cannot help.
constexpr int64_t kFewElements = 1024;
constexpr int kFewValues = 12;
constexpr int64_t kStackBytes = int64_t{16} << 10;

// Whether the elements are packed with the first axis innermost.
bool isDenseInFOrder(const View& view) {
  int64_t expected = itemSize(view.dtype);
  for (int axis = 0; axis < view.rank; ++axis) {
    if (view.shape[axis] != 1 && view.strides[axis] != expected) return false;
    expected *= view.shape[axis];
  }
  return true;
}

// Whether the operands are one run each, in the same order, but for inputs of rank 0.
bool areOneRun(std::span<const View* const> operands) {
  const View& output = *operands[0];
  const bool isInCOrder = output.isDense();
  return std::ranges::all_of(operands, [&](const View* view) {
    return view->rank == 0 ||
           (view->hasShapeOf(output) && (isInCOrder ? view->isDense() : isDenseInFOrder(*view)));
  });
}

}  // namespace

Pipeline::Pipeline(std::span<const View* const> operands, int outputCount)
    : operands_(operands), outputCount_(outputCount) {
  require(outputCount > 0 && outputCount <= operandCount() && operandCount() <= kMaxOperands);
  for (int operand = 0; operand < operandCount(); ++operand) {
    require(operand >= outputCount || operands[operand]->hasShapeOf(*operands[0]));
    dtypes_[operand] = operands[operand]->dtype;
    stored_[operand] = -1;
  }
}

Pipeline::Value Pipeline::addStep(const Step& step, DType result, double cost) {
  require(stepCount_ < kMaxSteps);
  const Value value = valueCount();
  steps_[stepCount_++] = step;
  dtypes_[value] = result;
  cost_ += cost + static_cast<double>(itemSize(result)) * kNanosPerByte;
  return value;
}

Pipeline::Value Pipeline::cast(Value value, DType dtype) {
  require(value >= outputCount_ && value < valueCount());
  if (dtypes_[value] == dtype) return value;
  return addStep({castKernel(dtypes_[value], dtype), 1, {static_cast<uint16_t>(value)}}, dtype, 0);
}

Pipeline::Value Pipeline::apply(const BlockOp& op, std::span<const Value> arguments) {
  require(op.kernel != nullptr && std::ssize(arguments) == op.declared.inputCount);
  Step step{op.kernel, op.declared.inputCount, {}};
  for (int index = 0; index < step.inputCount; ++index) {
    Value argument = arguments[index];
    require(argument >= outputCount_ && argument < valueCount());
    if (!op.computed.readsTruth[index] || itemSize(dtypes_[argument]) != 1) {
      argument = cast(cast(argument, op.declared.inputs[index]), op.computed.inputs[index]);
    }
    step.inputs[index] = static_cast<uint16_t>(argument);
  }
  return cast(addStep(step, op.computed.output, op.cost), op.declared.output);
}

void Pipeline::store(int output, Value value) { stored_[output] = cast(value, dtypes_[output]); }

// Each step is one call of its kernel, with the results between them on the stack.
bool Pipeline::runIfShort() const {
  const int64_t count = operands_[0]->size();
  const Value last = valueCount() - 1;
  if (count == 0 || count > kFewElements || last >= kFewValues) return false;
  if (outputCount_ > 1 || stepCount_ == 0 || stored_[0] != last || !areOneRun(operands_))
    return false;

  alignas(kMaxVectorBytes) std::byte memory[kStackBytes];
  int64_t used = 0;
  std::byte* addresses[kFewValues] = {};
  size_t masks[kFewValues] = {};
  for (Value value = 1; value <= last; ++value) {
    const bool isInput = value < operandCount();
    masks[value] = isInput && (operands_[value]->rank > 0 || count == 1) ? kPacked : kSplat;
    if (!isInput) {
      const Step& step = stepOf(value);
      for (const int input : std::span(step.inputs, step.inputCount)) masks[value] |= masks[input];
    }
    if (masks[value] == kPacked && (isInput || value == last)) {
      addresses[value] = operands_[isInput ? value : 0]->data;
      continue;
    }
    const int64_t width = itemSize(dtypes_[value]);
    addresses[value] = memory + used;
    used += masks[value] == kSplat ? kMaxVectorBytes : roundUp(count * width, kMaxVectorBytes);
    if (used > kStackBytes || value == last) return false;
    if (isInput) fillSplat(addresses[value], operands_[value]->data, width);
  }

  for (Value value = operandCount(); value <= last; ++value) {
    const Step& step = stepOf(value);
    BlockInput inputs[kMaxBlockInputs];
    for (int index = 0; index < step.inputCount; ++index) {
      inputs[index] = {addresses[step.inputs[index]], masks[step.inputs[index]]};
    }
    const bool isSplat = masks[value] == kSplat;
    step.kernel(addresses[value], inputs, isSplat ? 1 : count);
    if (isSplat) fillSplat(addresses[value], addresses[value], itemSize(dtypes_[value]));
  }
  return true;
}

void Pipeline::run() const {
  for (int output = 0; output < outputCount_; ++output) require(stored_[output] >= 0);
  if (runIfShort()) return;
  const BlockPlan plan(*this);
  const Tiling& tiling = plan.tiling();
  parallelFor(tiling.count(), tiling.nanosPerTile(cost_), [&](int64_t begin, int64_t end) {
    BlockRunner runner(*this, plan);
    tiling.forEach(begin, end, [&](const Tile& tile) { runner.run(tile); });
  });
}

}  // namespace stridewise
