// The luma of ITU-R BT.601.

#include <algorithm>

#include "kernels/image/weighted_sum.h"
#include "kernels/support/rows.h"
#include "runtime/copy_tile.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

namespace stridewise::image {
namespace {

constexpr int64_t kPixelsAtOnce = 1024;
constexpr double kNanosPerPixel = 0.3;

template <class Sum>
void writeLuma(const View& source, const Rows& target) {
  constexpr Sum kWeights[] = {0.299, 0.587, 0.114};
  const WeightedSum<Sum> sum = weightedSum<Sum>(source.dtype, source.dtype);
  const int64_t size = itemSize(source.dtype);
  const int64_t channels = source.shape[1];
  const int64_t longest = std::min(target.length, kPixelsAtOnce);
  const int64_t pieces = ceilDiv(target.length, kPixelsAtOnce);
  parallelFor(target.count * pieces, 20 + kNanosPerPixel * static_cast<double>(longest),
              [&](int64_t begin, int64_t end) {
                const Scratch memory(channels * longest * size);
                const Plane split{memory.data(), longest * size, size};
                for (int64_t item = begin; item < end; ++item) {
                  const int64_t image = item / pieces;
                  const int64_t first = item % pieces * kPixelsAtOnce;
                  const int64_t count = std::min(kPixelsAtOnce, target.length - first);
                  const Plane whole{source.data + image * source.strides[0], source.strides[1],
                                    source.strides[2]};
                  Plane planes = whole.from(0, first);
                  if (planes.columnStride != size) {
                    tileCopier(size)(split, planes, channels, count);
                    planes = split;
                  }
                  const std::byte* rows[] = {planes.at(0, 0), planes.at(1, 0), planes.at(2, 0)};
                  sum(target.at(image, first), count, rows, kWeights, 3);
                }
              });
}

// The input is [images, 3 or 4 channels, pixels], with any strides.
void rgbToGray(const Instruction& instruction) {
  const View& source = instruction.input();
  require(source.rank == 3 && (source.shape[1] == 3 || source.shape[1] == 4));
  const Rows target(instruction.output(), source.dtype, source.shape[0], source.shape[2]);
  if (target.isEmpty()) return;
  source.dtype == DType::kFloat64 ? writeLuma<double>(source, target)
                                  : writeLuma<float>(source, target);
}

const OpFamily family([](OpTable& ops) { ops.define("imageRgbToGray", rgbToGray); });

}  // namespace
}  // namespace stridewise::image
