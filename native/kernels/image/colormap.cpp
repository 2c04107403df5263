// Colours values as Matplotlib does: their range is cut into 256 equal steps, one for each colour.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <mutex>

#include "kernels/image/colormaps.h"
#include "kernels/image/gather_pieces.h"
#include "kernels/support/rows.h"
#include "runtime/cast.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise::image {
namespace {

constexpr int64_t kValuesAtOnce = 512;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// Red, green and blue for each step, and then black, for NaN.
using Palette = std::array<uint8_t, size_t{3} * (kSteps + 1)>;

Palette paletteOf(Colormap name) {
  Palette palette{};
  for (int step = 0; step < kSteps; ++step) {
    const uint32_t colour =
        name == Colormap::kGray ? step * 0x010101 : kColours[static_cast<int>(name)][step];
    for (int channel = 0; channel < 3; ++channel) {
      palette[3 * step + channel] = static_cast<uint8_t>(colour >> (16 - 8 * channel));
    }
  }
  return palette;
}

// Calls `body(first, values)` over pieces of the list, as float64, on several threads.
template <class Body>
void forEachPiece(const View& list, double nanosPerValue, const Body& body) {
  const int64_t length = list.shape[0];
  parallelFor(ceilDiv(length, kValuesAtOnce), nanosPerValue * kValuesAtOnce,
              [&](int64_t begin, int64_t end) {
                double values[kValuesAtOnce];
                for (int64_t first = begin * kValuesAtOnce; first < end * kValuesAtOnce;
                     first += kValuesAtOnce) {
                  const int64_t count = std::min(kValuesAtOnce, length - first);
                  castBlock(list.dtype, DType::kFloat64, list.data + first * itemSize(list.dtype),
                            values, count);
                  body(first, std::span<const double>(values, count));
                }
              });
}

struct Range {
  double low = kInfinity;
  double high = -kInfinity;
};

Range finiteRange(const View& list) {
  Range whole;
  std::mutex mutex;
  forEachPiece(list, 0.6, [&](int64_t, std::span<const double> values) {
    Range own;
    for (const double value : values) {
      if (!std::isfinite(value)) continue;
      own = {std::min(own.low, value), std::max(own.high, value)};
    }
    const std::scoped_lock lock(mutex);
    whole = {std::min(whole.low, own.low), std::max(whole.high, own.high)};
  });
  // With nothing finite, the infinities still go to the two ends.
  return whole.low <= whole.high ? whole : Range{0, 0};
}

// A parameter "min" or "max" that is NaN stands for the least or the greatest finite value.
void colormap(const Instruction& instruction) {
  const View& list = instruction.input();
  require(!isComplex(list.dtype));
  const Rows pixels(instruction.output(), DType::kUint8, lengthOf(list, list.dtype), 3);
  const Palette palette = paletteOf(instruction.choiceParam<Colormap>("name"));
  Range range{instruction.param("min"), instruction.param("max")};
  if (std::isnan(range.low) || std::isnan(range.high)) {
    const Range found = finiteRange(list);
    if (std::isnan(range.low))
      range.low = std::isnan(range.high) ? found.low : std::min(found.low, range.high);
    if (std::isnan(range.high)) range.high = std::max(found.high, range.low);
  }
  // Halving keeps the width of the widest ranges finite.
  const double scale = std::isinf(range.high - range.low) ? 0.5 : 1;
  const double low = range.low * scale;
  const double width = std::abs(range.high * scale - low);
  forEachPiece(list, 1.5, [&](int64_t first, std::span<const double> values) {
    int64_t offsets[kValuesAtOnce];
    for (size_t i = 0; i < values.size(); ++i) {
      // In a range of no width, the one value gives NaN here, and so the first step.
      const double place = (values[i] * scale - low) / width * kSteps;
      const double step = std::min(place > 0 ? place : 0, kSteps - 1.0);
      offsets[i] = int64_t{3} * static_cast<int32_t>(std::isnan(values[i]) ? kSteps : step);
    }
    gatherPieces(pixels.at(first), reinterpret_cast<const std::byte*>(palette.data()),
                 std::span(offsets).first(values.size()), 3);
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("imageColormap", colormap, {Parameter::choice("name", kColormaps), "min", "max"});
});

}  // namespace
}  // namespace stridewise::image
