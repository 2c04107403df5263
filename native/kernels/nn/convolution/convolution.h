// What the convolution kernels share. convolution-kernels.ts chooses among them.
//
// Each has the result as its output, of shape [N, O, pixels], and the images and the weights as its
// first inputs, of shapes [N, C, H, W] and [O, C / groups, KH, KW]. Layouts show only in the
// strides. The last inputs are those of the epilogue's chain.

#pragma once

#include <string_view>

#include "kernels/products/packed/store_epilogue.h"
#include "kernels/support/cut.h"
#include "runtime/op_table.h"

namespace stridewise::convolution {

// So that no product of two sizes overflows.
inline constexpr int64_t kLargest = (int64_t{1} << 31) - 1;

// Four axes, which for weights are the outputs, the inputs, and the taps down and across.
struct Images {
  std::byte* data;
  DType dtype;
  int64_t count, channels, height, width;
  int64_t imageStride, channelStride, rowStride, columnStride;

  explicit Images(const View& view);

  std::byte* at(int64_t image, int64_t channel, int64_t row, int64_t column) const {
    return data + image * imageStride + channel * channelStride + row * rowStride +
           column * columnStride;
  }

  bool hasPackedChannels() const { return channels <= 1 || channelStride == itemSize(dtype); }
};

// The i from 0 up to `count` for which `start + i * step` lies from 0 up to `size`.
inline Range rangeInside(int64_t start, int64_t step, int64_t count, int64_t size) {
  const int64_t first = start >= 0 ? 0 : std::min(ceilDiv(-start, step), count);
  if (start + (count - 1) * step < size) return {first, count};
  return {first, std::max(start >= size ? 0 : ceilDiv(size - start, step), first)};
}

// How a window moves down or across. Whatever lies outside the image is zero.
struct Slide {
  int64_t inputs;
  int64_t outputs;
  int64_t taps;
  int64_t stride;
  // Before the image. It may be negative.
  int64_t padding;
  int64_t dilation;

  int64_t inputOf(int64_t output, int64_t tap = 0) const {
    return output * stride - padding + tap * dilation;
  }

  Range tapsInside(int64_t output) const {
    return rangeInside(inputOf(output), dilation, taps, inputs);
  }
};

// The sums of some neighbouring channels, at some neighbouring pixels of one image.
struct Patch {
  int64_t image;
  int64_t channel;
  int64_t pixel;
  int64_t channels;
  int64_t pixels;
};

class Convolution {
 public:
  // `factors` counts the inputs that come before those of the chain.
  explicit Convolution(const Instruction& instruction, size_t factors = 2);

  Images input;
  Images weights;
  int64_t groups;
  DType sumType;
  Slide down;
  Slide across;

  int64_t pixels() const { return down.outputs * across.outputs; }
  int64_t outputsPerGroup() const { return weights.count / groups; }
  // The terms in each sum.
  int64_t depth() const { return weights.channels * down.taps * across.taps; }
  bool isEmpty() const { return input.count == 0 || weights.count == 0 || pixels() == 0; }
  double multiplies() const;

  // Whether a channel's pixels are neighbours in the result, rather than a pixel's channels.
  bool hasPlanarResult() const { return isPlanar_; }

  // In both of these, a matrix has a row for each channel.
  Matrix homeOf(const Patch& patch) const;
  void finish(const Patch& patch, const Matrix& sums) const;

  // Where to compute a patch whose channels are to be packed: its home if that suits, or `spare`.
  // The matrix has a row for each pixel.
  Matrix placeForPixels(const Patch& patch, std::byte* spare) const;

 private:
  std::vector<MatrixRun> operands_;
  StoreEpilogue results_;
  bool isPlanar_;
};

// With the parameters that `Convolution` reads.
void define(OpTable& ops, std::string_view name, Kernel kernel);

// Takes any geometry. The channels of `input` must be packed, and have the dtype of the sums.
void convolveByWindows(const Convolution& convolution);

}  // namespace stridewise::convolution
