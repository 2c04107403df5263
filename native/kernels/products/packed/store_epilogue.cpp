#include "kernels/products/packed/store_epilogue.h"

#include <vector>

#include "kernels/fusion/chain.h"

namespace stridewise {

void StoreEpilogue::finish(const ResultBlock& block, const Matrix& sums) const {
  const Matrix target = partOf(out_, block);
  if (chain_.empty()) {
    if (target.plane.data != sums.plane.data)
      convertMatrix(target, sums, block.rows, block.columns);
    return;
  }
  const View output = target.view(block.rows, block.columns);
  // On the stack, beside the chain, they would be too much for a thread under musl.
  std::vector<View> inputs;
  inputs.reserve(1 + operands_.size());
  inputs.push_back(sums.view(block.rows, block.columns));
  for (const MatrixRun& operand : operands_) {
    inputs.push_back(partOf(operand, block).view(block.rows, block.columns));
  }
  Chain({&output, 1}, inputs, chain_).pipeline().run();
}

}  // namespace stridewise
