#pragma once

#include "runtime/pipeline.h"
#include "runtime/schedule.h"
#include "runtime/scratch.h"
#include "runtime/tiling.h"

namespace stridewise {

// Decides where each value of a tiled pipeline lives during a run. A run is the part of a tile that
// each stage computes before the next one starts: a few short rows, or a piece of a long one. A
// tile whose rows are joined counts as one long row.
class BlockPlan {
 public:
  enum class Home : uint8_t {
    // An operand that is used where it lies.
    kInPlace,
    // An operand that is gathered into, or scattered from, a buffer the size of a tile.
    kTileBuffer,
    // A value that is constant along a row, so that only one element of it is computed.
    kSplat,
    // A step's result in a buffer the size of a run, shared by values that are never live together.
    kRunBuffer,
    // A step's result that is put aside until later in its stretch. These are shared likewise.
    kSpill,
    // A step's result that never leaves the accumulator.
    kRegisters,
    // A step's result written straight to an output's home.
    kOutput,
  };

  struct Place {
    Home home;
    // The byte offset into working memory or, for kOutput, the output.
    int32_t where;
    int64_t rowStride;
    size_t mask;
  };

  // The tiling must outlive the plan.
  BlockPlan(const Pipeline& pipeline, const Tiling& tiling, bool joinsRows);

  const Tiling& tiling() const { return tiling_; }
  const Schedule& schedule() const { return schedule_; }
  bool joinsRows() const { return joinsRows_; }
  int64_t runRows() const { return runRows_; }
  int64_t runColumns() const { return runColumns_; }
  bool prefetches() const { return prefetches_; }
  const Place& placeOf(Pipeline::Value value) const { return places_[value]; }
  int64_t workingBytes() const { return workingBytes_; }

  // The bytes between the rows of a tile buffer. Rows that are not joined are padded by a cache
  // line. Otherwise a row length that is a power of two would put every row of a transposed tile in
  // the same cache set.
  int64_t bufferRowStride(int64_t width) const {
    return tiling_.columns() * width + (joinsRows_ ? 0 : kCacheLine);
  }

 private:
  int32_t reserve(int64_t bytes);
  void placeOperands(const Pipeline& pipeline);
  void placeSteps(const Pipeline& pipeline);
  Place placeSplat(int64_t rows);

  const Tiling& tiling_;
  bool joinsRows_;
  bool prefetches_;
  // Whether anything in working memory has the size of a run.
  bool hasRunBuffers_ = false;
  int64_t runRows_;
  int64_t runColumns_;
  int64_t workingBytes_ = 0;
  Schedule schedule_;
  Place places_[Pipeline::kMaxValues];
};

}  // namespace stridewise
