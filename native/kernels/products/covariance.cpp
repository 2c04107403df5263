#include <cmath>

#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Copies a covariance's packed float64 weights, checking them. Parameter: whether they are counts.
void checkWeights(const Instruction& instruction) {
  const View& out = instruction.output();
  const View& weights = instruction.input();
  require(out.dtype == DType::kFloat64 && weights.dtype == out.dtype);
  require(out.hasShapeOf(weights) && out.isDense() && weights.isDense());
  const bool areCounts = instruction.flagParam("areCounts");
  const int64_t size = out.size();
  for (int64_t index = 0; index < size; ++index) {
    const double weight = weights.as<double>()[index];
    if (weight < 0 || (areCounts && weight != std::floor(weight))) {
      fail("ERR_ND_VALUE", (areCounts ? "fweights[" : "aweights[") + std::to_string(index) +
                               (weight < 0 ? "] is negative" : "] is not a whole number"));
    }
    out.as<double>()[index] = weight;
  }
}

const OpFamily family([](OpTable& ops) {
  ops.define("cov.checkWeights", checkWeights, {"areCounts"});
});

}  // namespace
}  // namespace stridewise
