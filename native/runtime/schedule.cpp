#include "runtime/schedule.h"

#include <utility>

namespace stridewise {
namespace {

constexpr int kNone = -1;
// A stretch of one step saves only the cost of starting each row. On rows of this size, the even
// pace of its block kernel gets more out of the caches.
constexpr int64_t kLongRowBytes = 1024;
// The actions that `mergeProduct` replaces.
constexpr int kSpillAndProduct = 4;

bool readsOneValueTwice(const Pipeline::Step& step) {
  return step.inputCount == 2 && step.inputs[0] == step.inputs[1];
}

bool isSquare(const Pipeline::Step& step) {
  return step.operation == Operation::kMultiply && readsOneValueTwice(step);
}

// Given what is done to a product with a spill, what does the same to the spilled value in place.
Operation withProduct(Operation operation) {
  if (operation == Operation::kAdd) return Operation::kAddProduct;
  if (operation == Operation::kSubtractReversed) return Operation::kSubtractProduct;
  if (operation == Operation::kSubtract) return Operation::kSubtractFromProduct;
  return Operation::kNone;
}

}  // namespace

Schedule::Schedule(const Pipeline& pipeline, Operands splats, int64_t rowLength) {
  for (int operand = 0; operand < pipeline.operandCount(); ++operand) {
    uses_[operand] = {splats[operand], false, Lifetime::kRun, kNone, kNone};
  }
  groupSteps(pipeline);
  for (int output = 0; output < pipeline.outputCount(); ++output) {
    uses_[pipeline.storedIn(output)].lifetime = Lifetime::kRun;
  }
  listActions(pipeline, rowLength);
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
      keepKernel(pipeline, value);
      continue;
    }

    const bool isKernel = step.operation == Operation::kNone;
    if (isKernel || held == kNone || pipeline.widthOf(held) != pipeline.widthOf(value)) {
      ++stageCount_;
      stageSteps = 0;
    }
    const auto stage = static_cast<int16_t>(stageCount_ - 1);
    stages_[stage] = {value, ++stageSteps, 0, 0};
    uses_[value] = {false, false, Lifetime::kNextStep, stage, kNone};
    for (const Value input : step.inputValues()) {
      Use& use = uses_[input];
      use.lastReader = static_cast<int16_t>(value);
      if (use.stage != stage) {
        use.lifetime = Lifetime::kRun;
      } else if (input != held || (readsOneValueTwice(step) && !isSquare(step))) {
        use.lifetime = Lifetime::kStage;
      }
    }
    held = isKernel || stageSteps == kMaxStretchSteps ? kNone : value;
  }
}

void Schedule::keepKernel(const Pipeline& pipeline, Value value) {
  for (const Value input : pipeline.stepOf(value).inputValues()) uses_[input].isReadByKernel = true;
}

void Schedule::listActions(const Pipeline& pipeline, int64_t rowLength) {
  Value next = pipeline.operandCount();
  for (Stage& stage : std::span(stages_, stageCount_)) {
    const Value first = std::exchange(next, stage.result + 1);
    uses_[stage.result].lifetime = Lifetime::kRun;
    const bool hasLongRows = rowLength >= kLongRowBytes / pipeline.widthOf(stage.result);
    if (pipeline.stepOf(stage.result).operation == Operation::kNone ||
        (stage.stepCount == 1 && hasLongRows)) {
      keepKernel(pipeline, stage.result);
      continue;
    }

    stage.firstAction = actionCount_;
    Value held = kNone;
    for (Value value = first; value <= stage.result; ++value) {
      if (uses_[value].isSplat) continue;
      addActions(pipeline.stepOf(value), held);
      if (actionCount_ - stage.firstAction >= kSpillAndProduct) mergeProduct(value);
      if (uses_[value].lifetime != Lifetime::kNextStep) {
        add(value == stage.result ? Operation::kFinish : Operation::kStore, value);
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

// Weighted sums are common, and each term would spill the sum so far, load one factor, multiply by
// the other and add the spill. If the actions up to `value` end like that, this merges the four.
void Schedule::mergeProduct(Value value) {
  Action* tail = actions_ + actionCount_ - kSpillAndProduct;
  const Action spill = tail[0];
  const Action combine = tail[3];
  const Operation merged = withProduct(combine.operation);
  if (merged == Operation::kNone || combine.access != Access::kSpill) return;
  if (spill.operation != Operation::kStore || spill.value != combine.value) return;
  if (uses_[spill.value].lastReader != value) return;

  Action array = tail[1];
  Action factor = tail[2];
  if (array.operation != Operation::kLoad) return;
  if (factor.operation != Operation::kMultiply && factor.operation != Operation::kSquare) return;
  if (array.access == Access::kElement) std::swap(array, factor);
  if (array.access != Access::kArray || factor.access == Access::kSpill) return;

  uses_[spill.value].lifetime = Lifetime::kNextStep;
  tail[0] = {merged, factor.access, factor.value};
  tail[1] = {Operation::kNone, Access::kArray, array.value};
  actionCount_ -= 2;
}

void Schedule::add(Operation operation, Value value) {
  const Use& use = uses_[value];
  const Access kept = use.lifetime == Lifetime::kStage ? Access::kSpill : Access::kArray;
  actions_[actionCount_++] = {operation, use.isSplat ? Access::kElement : kept,
                              static_cast<uint16_t>(value)};
}

}  // namespace stridewise
