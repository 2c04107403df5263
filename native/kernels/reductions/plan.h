#pragma once

#include <cstdint>

#include "kernels/reductions/reducer.h"
#include "runtime/view.h"

namespace stridewise {

// The kept axes of a reduction, or the reduced ones, cut into boxes. A box spans part of the first
// axis, or all of it and part of the second.
struct Side {
  struct Axis {
    int64_t size;
    int64_t inputStride;
    int64_t outputStride;
    // How much of the axis a box spans.
    int64_t extent;
  };

  struct Box {
    int64_t inputOffset;
    int64_t outputOffset;
    // The number of elements in earlier boxes.
    int64_t position;
    int64_t extents[2];

    int64_t size() const { return extents[0] * extents[1]; }
  };

  // At least 2, innermost first.
  int rank;
  Axis axes[kMaxRank];

  int64_t boxSize() const { return axes[0].extent * axes[1].extent; }
  int64_t boxCount() const;
  Box box(int64_t index) const;
};

// How a reduction with at least one result is cut into patches: each kept box by each reduced one.
struct ReductionPlan {
  std::byte* input;
  std::byte* output;
  Side kept;
  Side reduced;
  // Whether each result is a column of the patch, rather than a row.
  bool isByColumns;
  // Whether the input's memory, cast or not, already has the rows of a patch.
  bool hasPackedRows;

  ReductionPlan(const Reducer& reducer, const View& to, const View& from);

  // Puts fewer results in a patch, if it has more than `elements`. Each result is still reduced in
  // the same order.
  void narrowTo(int64_t elements);

  // For some of the results that `whole` is for: reduces each in the order that `whole` does.
  void follow(const ReductionPlan& whole);
};

}  // namespace stridewise
