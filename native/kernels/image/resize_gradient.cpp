// The transpose of resizing one axis: each result gives its cotangent back to the pixels it read.

#include <algorithm>

#include "kernels/image/batch.h"
#include "kernels/image/resize_taps.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::image {
namespace {

constexpr int64_t kColumnsAtOnce = 64;

AxisTaps<double> nearestTaps(int64_t sourceLength, int64_t resultLength) {
  AxisTaps<double> axis;
  axis.weights.push_back(1);
  for (int64_t result = 0; result < resultLength; ++result) {
    const int64_t source = nearestSource(result, sourceLength, resultLength);
    axis.results.push_back({static_cast<int32_t>(source), 1, 0});
  }
  return axis;
}

template <class T>
void spread(const View& input, const View& output, const AxisTaps<double>& axis) {
  const int64_t results = input.shape[1];
  const int64_t sources = output.shape[1];
  const int64_t inner = output.shape[2];
  const int64_t strips = ceilDiv(inner, kColumnsAtOnce);
  const int64_t pitch = std::min(inner, kColumnsAtOnce);
  const auto nanosEach = static_cast<double>((2 * results + sources) * (pitch + 2));
  parallelFor(output.shape[0] * strips, nanosEach, [&](int64_t begin, int64_t end) {
    WeighedVector<double> sums(sources * pitch);
    for (int64_t task = begin; task < end; ++task) {
      const int64_t first = task % strips * pitch;
      const int64_t count = std::min(pitch, inner - first);
      std::ranges::fill(sums, 0);
      for (int64_t result = 0; result < results; ++result) {
        const T* from = input.as<T>() + (task / strips * results + result) * inner + first;
        const Taps taps = axis.results[result];
        for (int64_t tap = 0; tap < taps.count; ++tap) {
          const double weight = axis.weights[taps.weightsAt + tap];
          double* to = &sums[(taps.first + tap) * pitch];
          for (int64_t at = 0; at < count; ++at) to[at] += weight * from[at];
        }
      }
      for (int64_t source = 0; source < sources; ++source) {
        T* to = output.as<T>() + (task / strips * sources + source) * inner + first;
        for (int64_t at = 0; at < count; ++at) to[at] = static_cast<T>(sums[source * pitch + at]);
      }
    }
  });
}

// Both operands are packed arrays of three axes, of which the middle one was resized.
void resizeGradient(const Instruction& instruction) {
  const View& input = instruction.input();
  const View& output = instruction.output();
  require(input.rank == 3 && input.isDense() && output.rank == 3 && output.isDense());
  require(input.dtype == output.dtype && input.shape[0] == output.shape[0] &&
          input.shape[2] == output.shape[2]);
  if (output.size() == 0) return;
  const int64_t results = input.shape[1];
  const int64_t sources = output.shape[1];
  require(results > 0 && std::max(results, sources) <= kMaxSide);
  const ResizeRule rule{instruction.choiceParam<ResizeMethod>("method"),
                        instruction.flagParam("antialias"), instruction.flagParam("alignCorners")};
  const AxisTaps<double> axis = instruction.flagParam("isNearest")
                                    ? nearestTaps(sources, results)
                                    : planAxis<double>(sources, results, rule);
  visit(output.dtype, kFloats, [&]<class T>() { spread<T>(input, output, axis); });
}

const OpFamily family([](OpTable& ops) {
  ops.define(
      "imageResizeGradient", resizeGradient,
      {"isNearest", Parameter::choice("method", kResizeMethods), "antialias", "alignCorners"});
});

}  // namespace
}  // namespace stridewise::image
