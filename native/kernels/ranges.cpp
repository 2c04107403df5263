#include <algorithm>

#include "runtime/cast.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int kBlock = 512;

// output[i] = first + i * step, computed in the dtype of those two inputs.
void ramp(const Instruction& instruction) {
  const View& output = instruction.output();
  const View& first = instruction.input(0);
  const View& step = instruction.input(1);
  require(output.isDense() && first.size() == 1 && step.size() == 1 && first.dtype == step.dtype);
  visit(first.dtype, Types<uint64_t, float, double>(), [&]<class T>() {
    const T origin = *first.as<T>();
    const T delta = *step.as<T>();
    // Doubles count exactly, and unlike 64-bit integers they convert to floats in vectors.
    using Counter = std::conditional_t<std::is_integral_v<T>, T, double>;
    parallelFor(output.size(), 0.3, [&](int64_t begin, int64_t end) {
      T values[kBlock];
      for (int64_t at = begin; at < end; at += kBlock) {
        const int count = static_cast<int>(std::min<int64_t>(kBlock, end - at));
        for (int i = 0; i < count; ++i) {
          values[i] = origin + static_cast<T>(static_cast<Counter>(at) + i) * delta;
        }
        if (at == 0) values[0] = origin;
        castBlock(first.dtype, output.dtype, values, output.data + at * itemSize(output.dtype),
                  count);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("ramp", ramp); });

}  // namespace
}  // namespace stridewise
