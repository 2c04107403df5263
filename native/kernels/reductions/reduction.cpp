#include "kernels/reductions/reduction.h"

#include <algorithm>
#include <vector>

namespace stridewise {
namespace {

struct Entry {
  Kernel kernel;
  ReductionKernel reduction;
};

// Written only while the op table is built. Like that table, it is never destroyed.
std::vector<Entry>& entries() {
  static auto* const list = new std::vector<Entry>();
  return *list;
}

}  // namespace

Reduction::Reduction(const View& output, const View& input, const Producer* producer)
    : output_(output), input_(input), producer_(producer) {
  require(output.rank == input.rank);
  for (int axis = 0; axis < input.rank; ++axis) {
    if (output.shape[axis] == input.shape[axis]) continue;
    require(output.shape[axis] == 1);
    count_ *= input.shape[axis];
  }
}

void detail::noteReduction(Kernel kernel, ReductionKernel reduction) {
  entries().push_back({kernel, reduction});
}

ReductionKernel reductionKernelOf(const Op& op) {
  const auto found = std::ranges::find(entries(), op.kernel, &Entry::kernel);
  require(found != entries().end());
  return found->reduction;
}

}  // namespace stridewise
