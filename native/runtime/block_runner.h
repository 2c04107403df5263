#pragma once

#include "runtime/block_plan.h"
#include "runtime/copy_tile.h"
#include "runtime/scratch.h"

namespace stridewise {

// One thread's working memory for a pipeline, and the loop over a tile's runs.
class BlockRunner {
 public:
  BlockRunner(const Pipeline& pipeline, const BlockPlan& plan);
  ~BlockRunner() = default;
  BlockRunner(const BlockRunner&) = delete;
  BlockRunner& operator=(const BlockRunner&) = delete;

  void run(const Tile& tile);

 private:
  // Enough for an ordinary chain, which then allocates nothing.
  static constexpr int64_t kInlineBytes = int64_t{32} << 10;

  // What an input's buffer holds, so that a broadcast operand is gathered only once.
  struct Loaded {
    const std::byte* source;
    int64_t rows;
    int64_t columns;
  };

  int64_t widthOf(Pipeline::Value value) const { return pipeline_.widthOf(value); }
  std::byte* bufferOf(Pipeline::Value value) const { return memory_ + plan_.placeOf(value).where; }
  Plane planeOf(const Tile& tile, int operand) const;
  Plane bufferPlaneOf(int operand) const {
    return {bufferOf(operand), plan_.placeOf(operand).rowStride, widthOf(operand)};
  }

  bool load(const Tile& tile, int input);
  void moveTo(const Tile& tile, int64_t row, int64_t column);
  void computeSplats(int64_t rows, bool inputsChanged);
  void runStages(int64_t rows, int64_t columns);
  void runStage(const Schedule::Stage& stage, int64_t rows, int64_t columns);
  bool isOneRow(const Schedule::Stage& stage, int64_t columns) const;
  void copyToOutputs(int64_t rows, int64_t columns) const;
  void scatter(const Tile& tile) const;

  const Pipeline& pipeline_;
  const BlockPlan& plan_;
  Scratch allocated_;
  std::byte* memory_ = inline_;
  bool hasSplatPerRow_ = false;
  Loaded loaded_[kMaxOperands];
  Location locations_[Pipeline::kMaxValues];
  alignas(kCacheLine) std::byte inline_[kInlineBytes];
};

}  // namespace stridewise
