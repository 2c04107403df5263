#pragma once

#include <algorithm>
#include <span>

#include "runtime/block_op.h"
#include "runtime/cast.h"
#include "runtime/instruction.h"
#include "runtime/stretch.h"
#include "runtime/threads.h"

namespace stridewise {

// A list of block kernels, called steps, that run in one pass over memory. An eager op is one
// kernel between its casts, and a fused expression is many.
class Pipeline {
 public:
  // Values are numbered: the operands first, then the result of each step.
  using Value = int;

  static constexpr int kMaxSteps = 480;
  static constexpr int kMaxValues = kMaxOperands + kMaxSteps;

  struct Step {
    BlockKernel kernel;
    // What does the same in a stretch, if anything can.
    Operation operation;
    int inputCount;
    uint16_t inputs[kMaxBlockInputs];

    std::span<const uint16_t> inputValues() const { return {inputs, inputs + inputCount}; }
  };

  // `operands` are the outputs, then the inputs, which are broadcast to the outputs' one shape.
  // They must outlive the pipeline.
  Pipeline(std::span<const View* const> operands, int outputCount);

  Value input(int index) const { return outputCount_ + index; }
  Value cast(Value value, DType dtype);
  // Casts the arguments to the op's dtypes.
  Value apply(const BlockOp& op, std::span<const Value> arguments);
  // Casts the value to the output's dtype. Every output must be stored.
  void store(int output, Value value);

  // Chooses a path, and computes the outputs.
  void run() const;

  std::span<const View* const> operands() const { return operands_; }
  const View& operand(int index) const { return *operands_[index]; }
  int operandCount() const { return static_cast<int>(operands_.size()); }
  int outputCount() const { return outputCount_; }
  int stepCount() const { return stepCount_; }
  int valueCount() const { return operandCount() + stepCount_; }
  const Step& stepOf(Value value) const { return steps_[value - operandCount()]; }
  Value storedIn(int output) const { return stored_[output]; }
  // The bytes in one element of a value, and in one element of the widest value.
  int64_t widthOf(Value value) const { return itemSize(dtypes_[value]); }
  int64_t widest() const { return widest_; }
  // The estimated nanoseconds that the steps take for each element.
  double cost() const { return cost_; }

 private:
  // A step costs less when its argument is in the accumulator already.
  static constexpr double kNanosPerByteInRegisters = 0.4 * kNanosPerByte;

  Value addStep(BlockKernel kernel, std::span<const Value> inputs, DType result, double cost);

  std::span<const View* const> operands_;
  int outputCount_;
  int stepCount_ = 0;
  int64_t widest_ = 1;
  double cost_ = 0;
  DType dtypes_[kMaxValues];
  Value stored_[kMaxOperands];
  Step steps_[kMaxSteps];
};

// Every eager op builds a pipeline, so these are inline: calls would show on small arrays.

inline Pipeline::Pipeline(std::span<const View* const> operands, int outputCount)
    : operands_(operands), outputCount_(outputCount) {
  require(outputCount > 0 && outputCount <= operandCount() && operandCount() <= kMaxOperands);
  for (int operand = 0; operand < operandCount(); ++operand) {
    require(operand == 0 || operand >= outputCount || operands[operand]->hasShapeOf(*operands[0]));
    dtypes_[operand] = operands[operand]->dtype;
    widest_ = std::max(widest_, widthOf(operand));
    stored_[operand] = -1;
  }
}

inline Pipeline::Value Pipeline::addStep(BlockKernel kernel, std::span<const Value> inputs,
                                         DType result, double cost) {
  require(stepCount_ < kMaxSteps);
  const Value value = valueCount();
  Step& step = steps_[stepCount_++];
  step.kernel = kernel;
  step.operation = operationOf(kernel, result);
  step.inputCount = 0;
  for (const Value input : inputs) step.inputs[step.inputCount++] = static_cast<uint16_t>(input);
  dtypes_[value] = result;
  widest_ = std::max(widest_, itemSize(result));
  const bool continuesStretch = step.operation != Operation::kNone && stepCount_ > 1 &&
                                stepOf(value - 1).operation != Operation::kNone;
  const double nanosPerByte = continuesStretch ? kNanosPerByteInRegisters : kNanosPerByte;
  cost_ += cost + static_cast<double>(itemSize(result)) * nanosPerByte;
  return value;
}

inline Pipeline::Value Pipeline::cast(Value value, DType dtype) {
  require(value >= outputCount_ && value < valueCount());
  if (dtypes_[value] == dtype) return value;
  return addStep(castKernel(dtypes_[value], dtype), {&value, 1}, dtype, 0);
}

inline Pipeline::Value Pipeline::apply(const BlockOp& op, std::span<const Value> arguments) {
  require(op.kernel != nullptr && std::ssize(arguments) == op.declared.inputCount);
  Value inputs[kMaxBlockInputs];
  for (size_t index = 0; index < arguments.size(); ++index) {
    Value argument = arguments[index];
    require(argument >= outputCount_ && argument < valueCount());
    if (!op.computed.readsTruth[index] || itemSize(dtypes_[argument]) != 1) {
      argument = cast(cast(argument, op.declared.inputs[index]), op.computed.inputs[index]);
    }
    inputs[index] = argument;
  }
  return cast(addStep(op.kernel, {inputs, arguments.size()}, op.computed.output, op.cost),
              op.declared.output);
}

inline void Pipeline::store(int output, Value value) {
  stored_[output] = cast(value, dtypes_[output]);
}

}  // namespace stridewise
