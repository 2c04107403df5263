#pragma once

#include "runtime/block_plan.h"
#include "runtime/copy_tile.h"
#include "runtime/scratch.h"

namespace stridewise {

// One thread's working memory for a pipeline, and the loop over a tile's runs.
class BlockRunner {
 public:
  BlockRunner(const Pipeline& pipeline, const BlockPlan& plan);

  void run(const Tile& tile);

 private:
  // What an input's buffer holds, so that a broadcast operand is gathered only once.
  struct Loaded {
    const std::byte* source;
    int64_t rows;
    int64_t columns;
  };

  int64_t widthOf(Pipeline::Value value) const { return pipeline_.widthOf(value); }
  std::byte* bufferOf(Pipeline::Value value) const {
    return memory_.data() + plan_.placeOf(value).where;
  }
  Plane planeOf(const Tile& tile, int operand) const;
  Plane bufferPlaneOf(int operand) const {
    return {bufferOf(operand), runStrides_[operand], widthOf(operand)};
  }

  bool load(const Tile& tile, int input);
  void prefetch(int64_t count, int step) const;
  void runSteps(int64_t runs, int64_t count, bool splatsChanged);
  void scatter(const Tile& tile) const;

  const Pipeline& pipeline_;
  const BlockPlan& plan_;
  Scratch memory_;
  Loaded loaded_[kMaxOperands];
  // The bytes by which each operand's address moves from one run to the next.
  int64_t runStrides_[kMaxOperands];
  // How many elements each step prefetches.
  int64_t prefetchLength_ = 0;
  // A lone step does all of a tile's runs in one go, since a row may take little longer than the
  // bookkeeping between steps.
  bool batchesRuns_ = false;
  bool hasSplatPerRun_ = false;
  std::byte* addresses_[Pipeline::kMaxValues];
  size_t masks_[Pipeline::kMaxValues];
};

}  // namespace stridewise
