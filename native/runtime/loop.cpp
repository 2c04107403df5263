#include "runtime/loop.h"

#include <cstdlib>

namespace stridewise {
namespace {

// The stride of `view` along `axis` of `lead`, with their last axes lined up.
int64_t broadcastStride(const View& view, const View& lead, int axis) {
  const int own = axis - (lead.rank - view.rank);
  if (own < 0 || view.shape[own] == 1) return 0;
  return view.strides[own];
}

void requireBroadcastable(const View& view, const View& lead) {
  require(view.rank <= lead.rank);
  for (int back = 1; back <= view.rank; ++back) {
    const int64_t size = view.shape[view.rank - back];
    require(size == 1 || size == lead.shape[lead.rank - back]);
  }
}

// Lists the axes of `lead` that are longer than 1, smallest stride first, and returns their count.
int orderAxes(const View& lead, int* order) {
  int count = 0;
  for (int axis = lead.rank - 1; axis >= 0; --axis) {
    if (lead.shape[axis] == 1) continue;
    int slot = count++;
    for (; slot > 0 && std::abs(lead.strides[order[slot - 1]]) > std::abs(lead.strides[axis]);
         --slot) {
      order[slot] = order[slot - 1];
    }
    order[slot] = axis;
  }
  return count;
}

bool continues(const Loop::Axis& inner, const Loop::Axis& outer, int operands) {
  for (int operand = 0; operand < operands; ++operand) {
    if (outer.strides[operand] != inner.strides[operand] * inner.size) return false;
  }
  return true;
}

}  // namespace

Loop::Loop(std::span<const View* const> views)
    : rank(0), operands(static_cast<int>(views.size())), size(views[0]->size()) {
  const View& lead = *views[0];
  for (int operand = 0; operand < operands; ++operand) {
    requireBroadcastable(*views[operand], lead);
    data[operand] = views[operand]->data;
  }

  int order[kMaxRank];
  const int count = size == 0 ? 0 : orderAxes(lead, order);
  for (const int source : std::span(order, count)) {
    Axis& axis = axes[rank];
    axis.size = lead.shape[source];
    const bool isReversed = lead.strides[source] < 0;
    for (int operand = 0; operand < operands; ++operand) {
      const int64_t stride = broadcastStride(*views[operand], lead, source);
      if (isReversed) data[operand] += stride * (axis.size - 1);
      axis.strides[operand] = isReversed ? -stride : stride;
    }
    if (rank > 0 && continues(axes[rank - 1], axis, operands)) {
      axes[rank - 1].size *= axis.size;
    } else {
      ++rank;
    }
  }

  for (; rank < 2; ++rank) {
    axes[rank].size = 1;
    for (int operand = 0; operand < operands; ++operand) {
      axes[rank].strides[operand] = rank == 0 ? itemSize(views[operand]->dtype) : 0;
    }
  }
}

}  // namespace stridewise
