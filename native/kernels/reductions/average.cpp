#include "kernels/reductions/truth.h"
#include "runtime/copy.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Copies the totals that a weighted average divides by, unless one is zero.
void checkWeights(const Instruction& instruction) {
  const View& totals = instruction.input();
  Bool areNonzero{};
  View verdict = totals.denseAt(reinterpret_cast<std::byte*>(&areNonzero), DType::kBool);
  for (int axis = 0; axis < verdict.rank; ++axis) verdict.shape[axis] = 1;
  reduceAll(Reduction(verdict, totals));
  if (!areNonzero) fail("ERR_ND_VALUE", "the weights sum to zero");
  copyView(instruction.output(), totals);
}

const OpFamily family([](OpTable& ops) { ops.define("checkWeights", checkWeights); });

}  // namespace
}  // namespace stridewise
