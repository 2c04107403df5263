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

  int64_t widthOf(Pipeline::Value value) const { return itemSize(pipeline_.dtypes_[value]); }
  std::byte* bufferOf(Pipeline::Value value) const {
    return memory_.data() + plan_.placeOf(value).where;
  }
  Plane planeOf(const Tile& tile, int operand) const;
  Plane bufferPlaneOf(int operand) const;

  void gather(const Tile& tile);
  bool locateRun(const Tile& tile, int64_t row);
  void runSteps(int64_t count, bool splatsChanged);
  void scatter(const Tile& tile) const;

  const Pipeline& pipeline_;
  const BlockPlan& plan_;
  Scratch memory_;
  Loaded loaded_[kMaxOperands];
  std::byte* addresses_[Pipeline::kMaxValues];
  size_t masks_[Pipeline::kMaxValues];
};

}  // namespace stridewise
