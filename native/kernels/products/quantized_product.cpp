// The product of 8-bit integers less their zero points, and a chain that scales the int32 sums.

#include "kernels/products/packed/store_epilogue.h"
#include "kernels/products/stacks.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Inputs: the two factors, their zero points, then the chain's inputs after the sums. All but the
// factors have the result's rows and columns.
void quantizedMatmul(const Instruction& instruction) {
  constexpr size_t kFirstOfChain = 5;
  const View* views[kMaxOperands] = {&instruction.output()};
  size_t count = 1;
  for (const View& input : instruction.inputs) views[count++] = &input;
  require(count >= kFirstOfChain && isByte(views[1]->dtype) && isByte(views[2]->dtype));
  require(views[3]->dtype == DType::kInt32 && views[4]->dtype == DType::kInt32);
  const Stacks stacks({views, count});
  if (views[0]->size() == 0) return;
  const std::span<const double> chain = instruction.listParam("chain");
  stacks.forEachRun([&](const MatrixRun* run) {
    multiplyPacked(integerFormat(), stacks.shape(), StoredFactor(run[1], run[3]),
                   StoredFactor(run[2].transposed(), run[4].transposed()),
                   StoreEpilogue(run[0], {run + kFirstOfChain, run + count}, chain));
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("quantized.matmul", quantizedMatmul, {Parameter::list("chain")});
});

}  // namespace
}  // namespace stridewise
