#include "kernels/nn/convolution/winograd_filters.h"

#include "runtime/threads.h"

namespace stridewise::convolution {
namespace {

constexpr int64_t kTaps = 9;
constexpr int64_t kInputsAtOnce = 16;
constexpr int64_t kMaxPanelColumns = 64;
constexpr double kNanosPerFilter = 2;

// Transposes some filters, so that each of their taps has a row of `width` outputs.
void stageTaps(const Images& weights, Range outputs, Range inputs, int64_t width, float* staged) {
  const Matrix rows =
      Matrix::packedAt(DType::kFloat32, reinterpret_cast<std::byte*>(staged), width);
  const int64_t step = weights.columnStride;
  if (weights.rowStride == 3 * step && weights.channelStride == kTaps * step) {
    const Plane all{weights.at(outputs.first, inputs.first, 0, 0), step, weights.imageStride};
    return convertMatrix(rows, {weights.dtype, all}, kTaps * inputs.length(), outputs.length());
  }
  for (int64_t tap = 0; tap < kTaps; ++tap) {
    Matrix own = rows.from(tap, 0);
    own.plane.rowStride *= kTaps;
    const Plane source{weights.at(outputs.first, inputs.first, tap / 3, tap % 3),
                       weights.channelStride, weights.imageStride};
    convertMatrix(own, {weights.dtype, source}, inputs.length(), outputs.length());
  }
}

void transformPanel(const Images& weights, const WinogradFilters& filters, Range outputs,
                    int64_t width, float* staged) {
  const auto transform = winogradTransforms().filter;
  std::fill_n(staged, kInputsAtOnce * kTaps * width, 0.0F);
  for (int64_t first = 0; first < weights.channels; first += kInputsAtOnce) {
    const Range inputs{first, std::min(first + kInputsAtOnce, weights.channels)};
    stageTaps(weights, outputs, inputs, width, staged);
    for (int64_t input = 0; input < inputs.length(); ++input) {
      const float* taps[kTaps];
      for (int64_t tap = 0; tap < kTaps; ++tap) taps[tap] = staged + (input * kTaps + tap) * width;
      transform(taps, width, filters.panelAt(0, outputs.first) + (first + input) * width,
                filters.pointStride());
    }
  }
}

void winogradFilters(const Instruction& instruction) {
  const Images weights(instruction.input());
  const WinogradFilters filters(instruction.output(), weights);
  const Format& format = floatFormat(DType::kFloat32);
  const int64_t side = format.panelColumns;
  const double nanos = kNanosPerFilter * static_cast<double>(side * weights.channels);
  parallelFor(ceilDiv(weights.count, side), nanos, [&](int64_t begin, int64_t end) {
    alignas(kCacheLine) float staged[kInputsAtOnce * kTaps * kMaxPanelColumns];
    for (int64_t first = begin * side; first < end * side; first += side) {
      const Range outputs{first, std::min(first + side, weights.count)};
      transformPanel(weights, filters, outputs, roundUp(outputs.length(), format.lanes), staged);
    }
  });
  // Narrower vectors leave some of the room unused.
  const int64_t used = roundUp(weights.count, format.lanes);
  for (int64_t point = 0; point < kPoints; ++point) {
    std::fill(filters.panelAt(point, used), filters.panelAt(point, filters.room()), 0.0F);
  }
}

const OpFamily family([](OpTable& ops) { ops.define("conv2d.winogradFilters", winogradFilters); });

}  // namespace
}  // namespace stridewise::convolution
