#pragma once

#include <span>

#include "runtime/block_op.h"
#include "runtime/instruction.h"

namespace stridewise {

// A list of block kernels run in one pass over memory, a cache-sized block at a time. An eager op
// is one kernel between its casts; a fused expression is many.
class Pipeline {
 public:
  // Values are numbered: the operands first, then the result of each step.
  using Value = int;

  static constexpr int kMaxSteps = 480;
  static constexpr int kMaxValues = kMaxOperands + kMaxSteps;

  struct Step {
    BlockKernel kernel;
    int inputCount;
    uint16_t inputs[kMaxBlockInputs];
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

  int valueCount() const { return operandCount() + stepCount_; }

  // Nanoseconds per element.
  double cost() const { return cost_; }

  void run() const;

 private:
  friend class BlockPlan;
  friend class BlockRunner;

  int operandCount() const { return static_cast<int>(operands_.size()); }
  const Step& stepOf(Value value) const { return steps_[value - operandCount()]; }
  Value addStep(const Step& step, DType result, double cost);
  bool runIfShort() const;

  std::span<const View* const> operands_;
  int outputCount_;
  int stepCount_ = 0;
  double cost_ = 0;
  DType dtypes_[kMaxValues];
  Value stored_[kMaxOperands];
  Step steps_[kMaxSteps];
};

}  // namespace stridewise
