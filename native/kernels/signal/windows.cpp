#include <cmath>
#include <numbers>

#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Writes `height(offset, reach)`, where the offset runs evenly from -reach to reach.
template <class Height>
void fillWindow(const View& output, const Height& height) {
  require(output.dtype == DType::kFloat64 && output.isDense());
  double* const values = output.as<double>();
  const int64_t last = output.size() - 1;
  if (last == 0) values[0] = 1;
  if (last <= 0) return;
  parallelFor(last / 2 + 1, 15, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      values[index] = values[last - index] =
          height(static_cast<double>(2 * index - last), static_cast<double>(last));
    }
  });
}

// Parameters: the weights of the harmonics 0, 1, 2…
void cosineWindow(const Instruction& instruction) {
  const double constant = instruction.param(0);
  fillWindow(instruction.output(), [&](double offset, double reach) {
    double sum = constant;
    for (size_t harmonic = 1; harmonic < instruction.params.size(); ++harmonic) {
      const double angle = static_cast<double>(harmonic) * std::numbers::pi * offset / reach;
      sum += instruction.params[harmonic] * std::cos(angle);
    }
    return sum;
  });
}

void triangularWindow(const Instruction& instruction) {
  fillWindow(instruction.output(),
             [](double offset, double reach) { return 1 - std::abs(offset) / reach; });
}

const OpFamily family([](OpTable& ops) {
  ops.define("cosineWindow", cosineWindow);
  ops.define("triangularWindow", triangularWindow);
});

}  // namespace
}  // namespace stridewise
