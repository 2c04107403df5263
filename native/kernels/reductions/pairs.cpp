#include "kernels/reductions/pairs.h"

#include <algorithm>

namespace stridewise {

bool Pairs::suit(const Reducer& reducer, const ReductionPlan& plan) const {
  if (reducer.reducePairs == nullptr || reducer.element != first.dtype) return false;
  if (plan.isByColumns || !plan.hasPackedRows || first.rank == 0) return false;
  const int last = first.rank - 1;
  const int64_t width = itemSize(first.dtype);
  return first.shape[last] > 1 && plan.reduced.axes[0].size == first.shape[last] &&
         first.strides[last] == width &&
         (second.strides[last] == width || second.strides[last] == 0);
}

// The rows follow each other in the input, but are evenly spaced only along its last axis but one.
void Pairs::reduceRows(const Reducer& reducer, std::byte* states, int64_t start, int64_t rows,
                       int64_t columns) const {
  const int last = first.rank - 1;
  for (int64_t done = 0; done < rows;) {
    PairedPatch patch{.first = {first.data, 0, rows - done, columns, 0},
                      .second = second.data,
                      .secondRowStride = 0,
                      .isSecondRepeated = second.strides[last] == 0,
                      .pairing = pairing};
    int64_t position = start + done * first.shape[last];
    for (int axis = last; axis >= 0; --axis) {
      const int64_t index = position % first.shape[axis];
      position /= first.shape[axis];
      patch.first.data += index * first.strides[axis];
      patch.second += index * second.strides[axis];
      if (axis != last - 1) continue;
      patch.first.rows = std::min(patch.first.rows, first.shape[axis] - index);
      patch.first.rowStride = first.strides[axis];
      patch.secondRowStride = second.strides[axis];
    }
    reducer.reducePairs(states + done * reducer.stateBytes, patch);
    done += patch.first.rows;
  }
}

}  // namespace stridewise
