// A Gaussian blur. Each row of the result is summed down the source's rows, and then along itself.

#include <algorithm>
#include <cmath>

#include "kernels/image/batch.h"
#include "kernels/image/border.h"
#include "kernels/image/weighted_sum.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise::image {
namespace {

constexpr int64_t kMaxRadius = int64_t{1} << 20;

// The weights along one axis. Offsets that always read the same pixel share one weight, so however
// wide the bell, a result has at most about twice as many terms as the axis has pixels.
template <class Sum>
struct Bell {
  Reach reach;
  WeighedVector<Sum> weights;

  Bell(double sigma, int64_t radius, Border border, int64_t length) {
    const int64_t period = periodOf(border, length);
    reach = Reach::ofSize(std::min(2 * radius + 1, period > 0 ? period : 2 * length - 1));
    WeighedVector<double> folded(reach.size());
    double total = 0;
    for (int64_t offset = -radius; offset <= radius; ++offset) {
      const double deviations = offset == 0 ? 0 : static_cast<double>(offset) / sigma;
      const double weight = std::exp(-0.5 * deviations * deviations);
      total += weight;
      // The window is itself an axis, which either repeats or ends as the image's does.
      const int64_t place =
          pixelAt(period > 0 ? Border::kWrap : border, offset + reach.before, reach.size());
      if (place != kOutside) folded[place] += weight;
    }
    weights.reserve(folded.size());
    for (const double weight : folded) weights.push_back(static_cast<Sum>(weight / total));
  }
};

template <class Sum>
void blur(const Batch& source, const Batch& target, const Bell<Sum>& down, const Bell<Sum>& across,
          Border border) {
  const WeightedSum<Sum> sumDown = weightedSum<Sum>(source.dtype, kDTypeOf<Sum>);
  const WeightedSum<Sum> sumAcross = weightedSum<Sum>(kDTypeOf<Sum>, target.dtype);
  const int64_t pixelBytes = source.channels * int64_t{sizeof(Sum)};
  const WeighedVector<std::byte> zeroPixel(pixelBytes);
  const double nanosPerRow = kNanosPerTerm * static_cast<double>(source.rowLength()) *
                             static_cast<double>(down.reach.size() + across.reach.size());
  parallelFor(source.count * source.height, 40 + nanosPerRow, [&](int64_t begin, int64_t end) {
    // The row itself starts on a cache line, after its margin.
    const int64_t margin = across.reach.before * pixelBytes;
    const Scratch memory(roundUp(margin, kCacheLine) +
                         (source.width + across.reach.after) * pixelBytes);
    std::byte* row = memory.data() + roundUp(margin, kCacheLine);
    WeighedVector<const std::byte*> shifted(across.reach.size());
    for (int64_t x = 0; x < std::ssize(shifted); ++x) shifted[x] = row - margin + x * pixelBytes;
    WeighedVector<const std::byte*> rows(down.reach.size());

    for (int64_t item = begin; item < end; ++item) {
      const int64_t image = item / source.height;
      const int64_t y = item % source.height;
      // Rows of zeros add nothing, so they are left out.
      Reach reach = down.reach;
      if (border == Border::kConstant) {
        reach = {std::min(reach.before, y), std::min(reach.after, source.height - 1 - y)};
      }
      for (int64_t tap = 0; tap < reach.size(); ++tap) {
        rows[tap] = source.at(image, pixelAt(border, y - reach.before + tap, source.height));
      }
      sumDown(row, source.rowLength(), rows.data(), &down.weights[down.reach.before - reach.before],
              reach.size());
      fillMargins(row - margin, source.width, pixelBytes, across.reach, border, zeroPixel.data());
      sumAcross(target.at(image, y), source.rowLength(), shifted.data(), across.weights.data(),
                across.reach.size());
    }
  });
}

void gaussianBlur(const Instruction& instruction) {
  const Batch source(instruction.input());
  const Batch target = source.sameSizeResultIn(instruction.output());
  const auto border = instruction.choiceParam<Border>("mode");
  const int64_t radiusY = instruction.integerParam("radiusY", 0, kMaxRadius);
  const int64_t radiusX = instruction.integerParam("radiusX", 0, kMaxRadius);
  if (target.isEmpty()) return;
  visitSumType(instruction, [&]<class Sum>() {
    const Bell<Sum> down(instruction.param("sigmaY"), radiusY, border, source.height);
    const Bell<Sum> across(instruction.param("sigmaX"), radiusX, border, source.width);
    blur(source, target, down, across, border);
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("imageGaussianBlur", gaussianBlur,
             {"sigmaY", "sigmaX", "radiusY", "radiusX", Parameter::choice("mode", kBorders),
              "sumsInDouble"});
});

}  // namespace
}  // namespace stridewise::image
