#pragma once

#include "runtime/block_plan.h"

namespace stridewise {

// Asks for the operands of the next run, a little at a time. The CPU's own prefetcher cannot
// foresee the short rows of a transposed tile, and it goes idle while a chain works in the cache.
class Prefetcher {
 public:
  // `locations` are those of the current run, which has `rows` by `columns` elements.
  Prefetcher(const Pipeline& pipeline, const BlockPlan& plan, const Location* locations,
             int64_t rows, int64_t columns);

  // Asks for this many more elements of each operand, if the run has that many left.
  void advance(int64_t count);

 private:
  struct Stream {
    const std::byte* data;
    int64_t rowStride;
    int64_t width;
  };

  int64_t rows_;
  int64_t columns_;
  int64_t row_ = 0;
  int64_t column_ = 0;
  int streamCount_ = 0;
  Stream streams_[kMaxOperands];
};

}  // namespace stridewise
