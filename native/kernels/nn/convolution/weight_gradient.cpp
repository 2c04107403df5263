#include "kernels/nn/convolution/weight_gradient.h"

#include <bit>

#include "runtime/memory_limit.h"
#include "runtime/threads.h"

namespace stridewise::convolution {
namespace {

constexpr int64_t kMinChunkPixels = 768;
constexpr int64_t kMaxChunks = 256;
// Of all the chunks together, unless one chunk has more.
constexpr int64_t kMaxSums = int64_t{1} << 19;

}  // namespace

WeightGradient::WeightGradient(const Instruction& instruction)
    : input(instruction.input(0)),
      cotangent(instruction.input(1)),
      result(instruction.output()),
      groups(instruction.integerParam("groups", 1, kLargest)),
      down{input.height,
           cotangent.height,
           result.height,
           instruction.integerParam("strideDown", 1, kLargest),
           instruction.integerParam("paddingTop", -kLargest, kLargest),
           instruction.integerParam("dilationDown", 1, kLargest)},
      across{input.width,
             cotangent.width,
             result.width,
             instruction.integerParam("strideAcross", 1, kLargest),
             instruction.integerParam("paddingLeft", -kLargest, kLargest),
             instruction.integerParam("dilationAcross", 1, kLargest)} {
  require(instruction.output().isDense() && instruction.output().size() > 0);
  require(result.dtype == DType::kFloat32 || result.dtype == DType::kFloat64);
  require(instruction.input(1).size() > 0 && cotangent.count == input.count);
  require(cotangent.channels == result.count && result.count % groups == 0);
  require(result.channels * groups == input.channels && taps() <= kLargest);
  pixels = cotangent.count * down.outputs * across.outputs;
  const int64_t most = std::min({pixels / kMinChunkPixels, kMaxSums / size(), kMaxChunks});
  chunks = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(std::max<int64_t>(most, 1))));
}

void WeightGradient::addChunks(const std::byte* sums, SumSteps steps) const {
  const int64_t channels = result.channels;
  const int64_t tapCount = taps();
  const double nanosEach = 0.3 * static_cast<double>((chunks + 2) * channels * tapCount);
  visit(result.dtype, kFloats, [&]<class T>() {
    parallelFor(result.count, nanosEach, [&](int64_t begin, int64_t end) {
      WeighedVector<double> totals(channels);
      for (int64_t output = begin; output < end; ++output) {
        T* target = reinterpret_cast<T*>(result.data) + output * channels * tapCount;
        for (int64_t tap = 0; tap < tapCount; ++tap) {
          const T* part =
              reinterpret_cast<const T*>(sums) + output * steps.output + tap * steps.tap;
          std::ranges::fill(totals, 0);
          for (int64_t chunk = 0; chunk < chunks; ++chunk) {
            for (int64_t at = 0; at < channels; ++at) totals[at] += part[chunk * size() + at];
          }
          for (int64_t at = 0; at < channels; ++at) {
            target[at * tapCount + tap] = static_cast<T>(totals[at]);
          }
        }
      }
    });
  });
}

void defineWeightGradient(OpTable& ops, std::string_view name, Kernel kernel) {
  ops.define(name, kernel,
             {"groups", "strideDown", "paddingTop", "dilationDown", "strideAcross", "paddingLeft",
              "dilationAcross"});
}

}  // namespace stridewise::convolution
