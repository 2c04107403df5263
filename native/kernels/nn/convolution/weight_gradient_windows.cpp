// A weight's gradient as a packed product of the cotangent by the windows, whose depth is the
// pixels. An item of the product is one group in one chunk. The windows are never all stored.

#include "kernels/nn/convolution/weight_gradient.h"

namespace stridewise::convolution {
namespace {

// A line is what one channel shows to one tap, at each pixel of the result. The channels of a tap
// are neighbouring lines. Pixels beyond the last are zeros.
class TapLines : public Factor {
 public:
  TapLines(const WeightGradient& gradient, const Images& images, Slide down, Slide across)
      : Factor(images.dtype),
        gradient_(gradient),
        images_(images),
        down_(down),
        across_(across),
        channelsEach_(images.channels / gradient.groups) {
    const auto isPlain = [](const Slide& slide) {
      return slide.taps == 1 && slide.stride == 1 && slide.padding == 0 &&
             slide.inputs == slide.outputs;
    };
    // As one long row, an image takes fewer copies.
    if (isPlain(down) && isPlain(across) &&
        images.rowStride == images.width * images.columnStride) {
      across_.inputs = across_.outputs = down.outputs * across.outputs;
      down_.inputs = down_.outputs = 1;
    }
  }

  bool runsAlongDepth() const override {
    return channelsEach_ == 1 || !images_.hasPackedChannels();
  }

  void copy(const Lines& lines, const Matrix& to) const override {
    const int64_t first = lines.item / gradient_.groups * gradient_.chunkLength() + lines.k;
    const int64_t present = std::clamp<int64_t>(gradient_.pixels - first, 0, lines.depth);
    const int64_t groupStart = lines.item % gradient_.groups * channelsEach_;
    int64_t tap = lines.first / channelsEach_;
    int64_t channel = lines.first % channelsEach_;
    for (int64_t line = 0; line < lines.count; ++tap, channel = 0) {
      const int64_t count = std::min(lines.count - line, channelsEach_ - channel);
      copyTap(tap, {groupStart + channel, groupStart + channel + count}, {first, first + present},
              to.from(line, 0));
      line += count;
    }
    clear(to.from(0, present), lines.count, lines.depth - present);
  }

 private:
  static void clear(const Matrix& to, int64_t rows, int64_t columns) {
    alignas(double) std::byte zero[sizeof(double)]{};
    if (columns > 0) convertMatrix(to, {to.dtype, {zero, 0, 0}}, rows, columns);
  }

  void copyTap(int64_t tap, Range channels, Range pixels, const Matrix& to) const {
    const int64_t tapRow = tap / across_.taps;
    const int64_t start = across_.inputOf(0, tap % across_.taps);
    const Range inside = rangeInside(start, across_.stride, across_.outputs, across_.inputs);
    const bool meetsPadding = inside.length() < across_.outputs;
    if (meetsPadding) clear(to, channels.length(), pixels.length());
    forEachRun(pixels, down_, across_, [&](const PixelRun& run) {
      const int64_t row = down_.inputOf(run.row, tapRow);
      if (row < 0 || row >= down_.inputs) {
        if (!meetsPadding) clear(to.from(0, run.skipped), channels.length(), run.count);
        return;
      }
      const int64_t first = std::max(run.column, inside.first);
      const int64_t count = std::min(run.column + run.count, inside.end) - first;
      if (count <= 0) return;
      const Plane source{images_.at(run.image, channels.first, row, start + first * across_.stride),
                         images_.channelStride,
                         count > 1 ? images_.columnStride * across_.stride : 0};
      convertMatrix(to.from(0, run.skipped + first - run.column), {dtype(), source},
                    channels.length(), count);
    });
  }

  const WeightGradient& gradient_;
  const Images& images_;
  Slide down_;
  Slide across_;
  int64_t channelsEach_;
};

void weightGradient(const Instruction& instruction) {
  const WeightGradient gradient(instruction);
  const auto whole = [](int64_t length) { return Slide{length, length, 1, 1, 0, 1}; };
  const TapLines cotangent(gradient, gradient.cotangent, whole(gradient.down.outputs),
                           whole(gradient.across.outputs));
  const TapLines windows(gradient, gradient.input, gradient.down, gradient.across);
  const DType sumType = gradient.result.dtype;
  const int64_t rows = gradient.result.count / gradient.groups;
  const int64_t columns = gradient.result.channels * gradient.taps();
  const Scratch sums(gradient.chunks * gradient.size() * itemSize(sumType));
  const StoreEpilogue store(
      {Matrix::packedAt(sumType, sums.data(), columns), rows * columns * itemSize(sumType)});
  multiplyPacked(floatFormat(sumType),
                 {gradient.chunks * gradient.groups, rows, columns, gradient.chunkLength()},
                 cotangent, windows, store);
  gradient.addChunks(sums.data(), {columns, gradient.result.channels});
}

const OpFamily family([](OpTable& ops) {
  defineWeightGradient(ops, "conv2d.weightGradient", weightGradient);
});

}  // namespace
}  // namespace stridewise::convolution
