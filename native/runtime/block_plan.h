#pragma once

#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/tiling.h"

namespace stridewise {

// Decides how a pipeline's loop is cut into runs, and where each value lives during one.
class BlockPlan {
 public:
  enum class Home : uint8_t {
    // An operand that is packed along the run, used where it lies.
    kInPlace,
    // An operand that is gathered into, or scattered from, a buffer the size of a tile.
    kTileBuffer,
    // Constant along the run, so computed once.
    kSplat,
    // A step's result in a buffer the size of a run, shared by values that are never live together.
    kRunBuffer,
    // A step's result written straight to an output's home.
    kOutput,
  };

  struct Place {
    Home home;
    // The byte offset into working memory or, for kOutput, the output.
    int32_t where;
  };

  explicit BlockPlan(const Pipeline& pipeline);

  const Tiling& tiling() const { return tiling_; }
  // Whether a whole tile is one run; if not, each of its rows is.
  bool isFlat() const { return isFlat_; }
  int64_t runLength() const { return (isFlat_ ? tiling_.rows() : 1) * tiling_.columns(); }
  const Place& placeOf(Pipeline::Value value) const { return places_[value]; }
  int64_t workingBytes() const { return workingBytes_; }

  // Rows that are runs of their own are a cache line apart, or a power of two would put every
  // row of a transposed tile in the same cache set.
  int64_t bufferRowStride(int64_t width) const {
    return tiling_.columns() * width + (isFlat_ ? 0 : kCacheLine);
  }

  // A tile's splats are all filled before its first run: a vector load waits for the stores that
  // made it, and they wait behind the last run's output.
  int64_t splatRows(int operand) const {
    return tiling_.rowStride(operand) == 0 ? 1 : tiling_.rows();
  }

 private:
  static int64_t widestOf(const Pipeline& pipeline);
  static int64_t tileElements(const Pipeline& pipeline);
  int32_t reserve(int64_t bytes);
  void placeOperands(const Pipeline& pipeline);
  void placeSteps(const Pipeline& pipeline);

  Tiling tiling_;
  bool isFlat_;
  int64_t workingBytes_ = 0;
  Place places_[Pipeline::kMaxValues];
};

}  // namespace stridewise
