#include "kernels/products/stacks.h"

namespace stridewise {
namespace {

Loop loopOverBatch(std::span<const View* const> views) {
  require(views.size() >= 3 && views.size() <= kMaxOperands);
  View batches[kMaxOperands];
  const View* list[kMaxOperands];
  for (size_t at = 0; at < views.size(); ++at) {
    require(views[at]->rank >= 2);
    batches[at] = *views[at];
    batches[at].rank -= 2;
    list[at] = &batches[at];
  }
  return Loop({list, views.size()});
}

int64_t rowsOf(const View* view) { return view->shape[view->rank - 2]; }
int64_t columnsOf(const View* view) { return view->shape[view->rank - 1]; }

}  // namespace

Stacks::Stacks(std::span<const View* const> views)
    : views_(views),
      loop_(loopOverBatch(views)),
      shape_{loop_.axes[0].size, rowsOf(views[0]), columnsOf(views[0]), columnsOf(views[1])} {
  require(rowsOf(views[1]) == shape_.rows && columnsOf(views[2]) == shape_.columns);
  require(rowsOf(views[2]) == shape_.depth);
  for (const View* other : views.subspan(3)) {
    require(rowsOf(other) == shape_.rows && columnsOf(other) == shape_.columns);
  }
  loop_.size /= shape_.count;
  loop_.axes[0].size = 1;
}

}  // namespace stridewise
