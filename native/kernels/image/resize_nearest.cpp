// Resizing that copies pixels, of any dtype.

#include <algorithm>
#include <cstring>

#include "kernels/image/batch.h"
#include "kernels/image/gather_pieces.h"
#include "kernels/image/resize_taps.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"
#include "runtime/threads.h"

namespace stridewise::image {
namespace {

constexpr double kNanosPerPixel = 0.3;

void resizeNearest(const Instruction& instruction) {
  const Batch source(instruction.input());
  const Batch target = source.resultIn(instruction.output());
  require(target.dtype == source.dtype);
  if (target.isEmpty()) return;
  WeighedVector<int64_t> offsets(target.width);
  for (int64_t x = 0; x < target.width; ++x) {
    offsets[x] = nearestSource(x, source.width, target.width) * source.pixelBytes();
  }
  const double nanosPerRow = kNanosPerPixel * static_cast<double>(target.width) +
                             kNanosPerByte * static_cast<double>(target.rowBytes());
  parallelFor(target.count * target.height, nanosPerRow, [&](int64_t begin, int64_t end) {
    const std::byte* previous = nullptr;
    for (int64_t row = begin; row < end; ++row) {
      const int64_t image = row / target.height;
      const int64_t y = row % target.height;
      const std::byte* from = source.at(image, nearestSource(y, source.height, target.height));
      std::byte* to = target.at(image, y);
      if (row > begin && from == previous) {
        std::memcpy(to, to - target.rowBytes(), target.rowBytes());
      } else {
        gatherFromRow(to, {from, static_cast<size_t>(source.rowBytes())}, offsets,
                      source.pixelBytes());
      }
      previous = from;
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("imageResizeNearest", resizeNearest); });

}  // namespace
}  // namespace stridewise::image
