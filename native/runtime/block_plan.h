#pragma once

#include "runtime/pipeline.h"
#include "runtime/scratch.h"
#include "runtime/tiling.h"

namespace stridewise {

// A row of this many elements or more is long enough to be a run of its own.
inline constexpr int64_t kShortRow = 128;

// Decides where each value of a tiled pipeline lives during a run. A run is the stretch of elements
// that one call of a kernel computes: one row of a tile, or all of its rows joined together.
class BlockPlan {
 public:
  enum class Home : uint8_t {
    // An operand that is packed along the run, used where it lies.
    kInPlace,
    // An operand that is gathered into, or scattered from, a buffer the size of a tile.
    kTileBuffer,
    // A value that is constant along the run, so that only one element of it is computed.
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

  // How many elements a tile should have for this pipeline.
  static int64_t tileElements(const Pipeline& pipeline);

  // The tiling must outlive the plan.
  BlockPlan(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows);

  const Tiling& tiling() const { return tiling_; }
  // Whether a whole tile is one run; if not, each of its rows is.
  bool joinsRows() const { return joinsRows_; }
  int64_t runLength() const { return (joinsRows_ ? tiling_.rows() : 1) * tiling_.columns(); }
  const Place& placeOf(Pipeline::Value value) const { return places_[value]; }
  int64_t workingBytes() const { return workingBytes_; }

  // Rows that are not joined are padded by a cache line. Otherwise a row length that is a power of
  // two would put every row of a transposed tile in the same cache set.
  int64_t bufferRowStride(int64_t width) const {
    return tiling_.columns() * width + (joinsRows_ ? 0 : kCacheLine);
  }

  // How many splats an operand needs for one tile. They are all filled before the tile's first run.
  // Filling each just before its run would stall the kernel, whose load must wait for the splat's
  // stores, which in turn wait behind the stores of the previous run.
  int64_t splatRows(int operand) const {
    return tiling_.rowStride(operand) == 0 ? 1 : tiling_.rows();
  }

 private:
  int32_t reserve(int64_t bytes);
  void placeOperands(const Pipeline& pipeline);
  void placeSteps(const Pipeline& pipeline);

  const Tiling& tiling_;
  bool joinsRows_;
  int64_t workingBytes_ = 0;
  Place places_[Pipeline::kMaxValues];
};

}  // namespace stridewise
