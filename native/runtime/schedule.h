#pragma once

#include <bitset>

#include "runtime/pipeline.h"
#include "runtime/stretch.h"

namespace stridewise {

// Groups a pipeline's steps into stages, and works out how long each result has to be kept. A stage
// is one block kernel, or one stretch of steps that run in registers.
class Schedule {
 public:
  using Value = Pipeline::Value;

  struct Stage {
    // The stage's last step.
    Value result;
    int stepCount;
    // Both are equal for a block kernel.
    int firstAction;
    int endAction;

    bool isStretch() const { return endAction > firstAction; }
  };

  enum class Lifetime : uint8_t {
    // Only the next step of the same stretch reads it, from the accumulator.
    kNextStep,
    kStage,
    kRun,
  };

  struct Use {
    // Whether it is constant along a row. Such steps are in no stage, and are computed first.
    bool isSplat;
    bool isReadByKernel;
    Lifetime lifetime;
    int16_t stage;
    int16_t lastReader;
  };

  using Operands = std::bitset<kMaxOperands>;

  // `splats` are the operands that are constant along a row, which has `rowLength` elements.
  Schedule(const Pipeline& pipeline, Operands splats, int64_t rowLength);

  std::span<const Stage> stages() const { return {stages_, stages_ + stageCount_}; }
  std::span<const Action> actionsOf(const Stage& stage) const {
    return {actions_ + stage.firstAction, actions_ + stage.endAction};
  }
  const Use& useOf(Value value) const { return uses_[value]; }
  bool hasStretch() const { return actionCount_ > 0; }

 private:
  void groupSteps(const Pipeline& pipeline);
  void listActions(const Pipeline& pipeline, int64_t rowLength);
  void keepKernel(const Pipeline& pipeline, Value value);
  void addActions(const Pipeline::Step& step, Value held);
  void mergeProduct(Value value);
  void add(Operation operation, Value value);

  int stageCount_ = 0;
  int actionCount_ = 0;
  Use uses_[Pipeline::kMaxValues];
  Stage stages_[Pipeline::kMaxSteps];
  Action actions_[kMaxActionsPerStep * Pipeline::kMaxSteps];
};

}  // namespace stridewise
