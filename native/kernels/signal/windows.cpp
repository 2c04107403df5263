#include <algorithm>
#include <cmath>
#include <numbers>

#include "runtime/op_table.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

constexpr int64_t kBlock = 256;

// Calls `write(heights, offsets, count, reach)` on blocks of the first half, and mirrors them. The
// offsets of the whole window run evenly from -reach to reach.
template <class Write>
void fillWindow(const View& output, const Write& write) {
  require(output.dtype == DType::kFloat64 && output.isDense());
  double* const values = output.as<double>();
  const int64_t last = output.size() - 1;
  if (last == 0) values[0] = 1;
  if (last <= 0) return;
  const int64_t half = last / 2 + 1;
  parallelFor(ceilDiv(half, kBlock), 4 * kBlock, [&](int64_t begin, int64_t end) {
    for (int64_t start = begin * kBlock; start < end * kBlock; start += kBlock) {
      const auto count = static_cast<int>(std::min(kBlock, half - start));
      double offsets[kBlock];
      double heights[kBlock];
      for (int i = 0; i < count; ++i) offsets[i] = static_cast<double>(2 * start - last) + 2 * i;
      write(heights, offsets, count, static_cast<double>(last));
      std::copy_n(heights, count, values + start);
      std::reverse_copy(heights, heights + count, values + (last + 1 - start - count));
    }
  });
}

// Parameters: the weights of the harmonics 0, 1, 2…
void cosineWindow(const Instruction& instruction) {
  static const BlockKernel cosine =
      opTable().at(opTable().find("cos", std::array{DType::kFloat64})).block.kernel;
  const std::span<const double> weights = instruction.listParam("weights");
  require(!weights.empty());
  const double constant = weights[0];
  fillWindow(instruction.output(),
             [&](double* heights, const double* offsets, int count, double reach) {
               std::fill_n(heights, count, constant);
               for (size_t harmonic = 1; harmonic < weights.size(); ++harmonic) {
                 const double widest = static_cast<double>(harmonic) * std::numbers::pi;
                 const double weight = weights[harmonic];
                 double wave[kBlock];
                 for (int i = 0; i < count; ++i) wave[i] = widest * offsets[i] / reach;
                 const BlockInput angles{wave, kPacked};
                 cosine(wave, &angles, count);
                 for (int i = 0; i < count; ++i) heights[i] += weight * wave[i];
               }
             });
}

void triangularWindow(const Instruction& instruction) {
  fillWindow(instruction.output(),
             [](double* heights, const double* offsets, int count, double reach) {
               for (int i = 0; i < count; ++i) heights[i] = 1 - std::abs(offsets[i]) / reach;
             });
}

const OpFamily family([](OpTable& ops) {
  ops.define("cosineWindow", cosineWindow, {Parameter::list("weights")});
  ops.define("triangularWindow", triangularWindow);
});

}  // namespace
}  // namespace stridewise
