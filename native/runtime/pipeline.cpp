#include "runtime/pipeline.h"

#include "runtime/block_runner.h"
#include "runtime/cast.h"

namespace stridewise {
namespace {

// Whether the kernel takes any byte but zero as true, so that an 8-bit integer needs no cast. That
// holds for a condition, which comes first, and for the operands of a logical op. The values that
// `where` chooses between are moved as they are.
bool readsAsTruth(const Signature& signature, int input) {
  return signature.inputs[input] == DType::kBool && (input == 0 || signature.inputCount == 2);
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
    if (!readsAsTruth(op.computed, index) || itemSize(dtypes_[argument]) != 1) {
      argument = cast(cast(argument, op.declared.inputs[index]), op.computed.inputs[index]);
    }
    step.inputs[index] = static_cast<uint16_t>(argument);
  }
  return cast(addStep(step, op.computed.output, op.cost), op.declared.output);
}

void Pipeline::store(int output, Value value) { stored_[output] = cast(value, dtypes_[output]); }

void Pipeline::run() const {
  for (int output = 0; output < outputCount_; ++output) require(stored_[output] >= 0);
  const BlockPlan plan(*this);
  const Tiling& tiling = plan.tiling();
  parallelFor(tiling.count(), tiling.nanosPerTile(cost_), [&](int64_t begin, int64_t end) {
    BlockRunner runner(*this, plan);
    tiling.forEach(begin, end, [&](const Tile& tile) { runner.run(tile); });
  });
}

}  // namespace stridewise
