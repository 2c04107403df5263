// The form in which most image kernels get their operands.

#pragma once

#include <cstdlib>

#include "runtime/instruction.h"

namespace stridewise::image {

// So that a coordinate fits int32 even some way beyond an edge.
inline constexpr int64_t kMaxSide = int64_t{1} << 30;

// Images of [count, height, width, channels] whose rows are packed and do not overlap. So an image
// is no larger than its buffer, which bounds the working memory that a kernel derives from it.
struct Batch {
  std::byte* data;
  DType dtype;
  int64_t count;
  int64_t height;
  int64_t width;
  int64_t channels;
  int64_t imageStride;
  int64_t rowStride;

  explicit Batch(const View& view) : data(view.data), dtype(view.dtype) {
    require(view.rank == 4);
    count = view.shape[0];
    height = view.shape[1];
    width = view.shape[2];
    channels = view.shape[3];
    imageStride = view.strides[0];
    // The stride of an axis that is never stepped along could be anything.
    rowStride = height > 1 ? view.strides[1] : 0;
    require(height <= kMaxSide && width <= kMaxSide);
    if (isEmpty()) return;
    require(channels == 1 || view.strides[3] == itemSize(dtype));
    require(width == 1 || view.strides[2] == pixelBytes());
    require(height == 1 || std::abs(rowStride) >= rowBytes());
  }

  // A packed result with as many images and channels as this batch.
  Batch resultIn(const View& view) const {
    const Batch result(view);
    require(view.isDense() && result.count == count && result.channels == channels);
    require(result.isEmpty() || !isEmpty());
    return result;
  }

  // The same, for a result that also has this height and width.
  Batch sameSizeResultIn(const View& view) const {
    const Batch result = resultIn(view);
    require(result.height == height && result.width == width);
    return result;
  }

  bool isEmpty() const { return count == 0 || height == 0 || width == 0 || channels == 0; }
  int64_t pixelBytes() const { return channels * itemSize(dtype); }
  int64_t rowLength() const { return width * channels; }
  int64_t rowBytes() const { return width * pixelBytes(); }

  std::byte* at(int64_t image, int64_t y, int64_t x = 0) const {
    return data + image * imageStride + y * rowStride + x * pixelBytes();
  }
};

// Calls `visitor.operator()<Sum>()` with the type that the parameter "sumsInDouble" chooses.
template <class Visitor>
void visitSumType(const Instruction& instruction, const Visitor& visitor) {
  const bool isDouble = instruction.flagParam("sumsInDouble");
  visit(isDouble ? DType::kFloat64 : DType::kFloat32, kFloats, visitor);
}

}  // namespace stridewise::image
