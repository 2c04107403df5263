#include "runtime/schedule.h"

#include <algorithm>

namespace stridewise {
namespace {

constexpr int kNone = -1;

bool readsOneValueTwice(const Pipeline::Step& step) {
  return step.inputCount == 2 && step.inputs[0] == step.inputs[1];
}

bool isSquare(const Pipeline::Step& step) {
  return step.operation == Operation::kMultiply && readsOneValueTwice(step);
}

}  // namespace

Schedule::Schedule(const Pipeline& pipeline, Operands splats) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    uses_[operand] = {splats[operand], false, Lifetime::kRun, kNone, kNone};
  }
  groupSteps(pipeline);
  for (int output = 0; output < pipeline.outputCount(); ++output) {
    uses_[pipeline.storedIn(output)].lifetime = Lifetime::kRun;
  }
  listActions(pipeline);
}

void Schedule::groupSteps(const Pipeline& pipeline) {
  // The value in the accumulator.
  Value held = kNone;
  int stageSteps = 0;
  for (Value value = pipeline.operandCount(); value < pipeline.valueCount(); ++value) {
    const Pipeline::Step& step = pipeline.stepOf(value);
    bool isSplat = true;
    for (const Value input : step.inputValues()) isSplat &= uses_[input].isSplat;
    if (isSplat) {
      uses_[value] = {true, false, Lifetime::kRun, kNone, kNone};
      for (const Value input : step.inputValues()) uses_[input].isReadByKernel = true;
      continue;
    }

    const bool isKernel = step.operation == Operation::kNone;
    if (isKernel || held == kNone || pipeline.widthOf(held) != pipeline.widthOf(value)) {
      ++stageCount_;
      stageSteps = 0;
    }
    const auto stage = static_cast<int16_t>(stageCount_ - 1);
    stages_[stage] = {value, ++stageSteps, 0, 0};
    uses_[value] = {false, false, isKernel ? Lifetime::kRun : Lifetime::kNextStep, stage, kNone};
    for (const Value input : step.inputValues()) {
      Use& use = uses_[input];
      use.lastReader = static_cast<int16_t>(value);
      use.isReadByKernel |= isKernel;
      if (use.stage != stage) {
        use.lifetime = Lifetime::kRun;
      } else if (input != held || (readsOneValueTwice(step) && !isSquare(step))) {
        use.lifetime = Lifetime::kStage;
      }
    }
    held = isKernel || stageSteps == kMaxStretchSteps ? kNone : value;
  }
}

void Schedule::listActions(const Pipeline& pipeline) {
  Value value = pipeline.operandCount();
  for (Stage& stage : std::span(stages_, stageCount_)) {
    stage.firstAction = actionCount_;
    for (Value held = kNone; value <= stage.result; ++value) {
      const Pipeline::Step& step = pipeline.stepOf(value);
      if (uses_[value].isSplat || step.operation == Operation::kNone) continue;
      addActions(step, held);
      if (value == stage.result) {
        uses_[value].lifetime = Lifetime::kRun;
        add(Operation::kFinish, value);
      } else if (uses_[value].lifetime != Lifetime::kNextStep) {
        add(Operation::kStore, value);
      }
      held = value;
    }
    stage.endAction = actionCount_;
  }
}

void Schedule::addActions(const Pipeline::Step& step, Value held) {
  const Value first = step.inputs[0];
  const Value last = step.inputs[step.inputCount - 1];
  if (isConversion(step.operation)) return add(step.operation, first);
  if (first != held && last == held) return add(reversed(step.operation), first);
  if (first != held) add(Operation::kLoad, first);
  add(isSquare(step) ? Operation::kSquare : step.operation, last);
}

void Schedule::add(Operation operation, Value value) {
  const Use& use = uses_[value];
  const Access kept = use.lifetime == Lifetime::kStage ? Access::kSpill : Access::kArray;
  actions_[actionCount_++] = {operation, use.isSplat ? Access::kElement : kept,
                              static_cast<uint16_t>(value)};
}

}  // namespace stridewise
