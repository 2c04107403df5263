// Convolution as a packed product of the weights by the windows of the image. A window is gathered
// just before it is multiplied, and a 1×1 window is read where it lies. An item of the product is a
// group, and a line is a pixel of any image, so that small images share the weights while those are
// in the cache.

#include <cstring>

#include "kernels/nn/convolution/convolution.h"
#include "kernels/products/packed/panels.h"
#include "runtime/copy.h"

namespace stridewise::convolution {
namespace {

// Calls `body(image, pixel, skipped, count)` for the parts of a range that lie in one image.
template <class Body>
void forEachImage(int64_t first, int64_t count, int64_t pixelsEach, const Body& body) {
  int64_t image = first / pixelsEach;
  int64_t pixel = first % pixelsEach;
  for (int64_t skipped = 0; skipped < count; ++image, pixel = 0) {
    const int64_t length = std::min(count - skipped, pixelsEach - pixel);
    body(image, pixel, skipped, length);
    skipped += length;
  }
}

// The channels of each pixel, in images of one row.
class Pixels : public Factor {
 public:
  explicit Pixels(const Convolution& convolution)
      : Factor(convolution.input.dtype),
        input_(convolution.input),
        channelsEach_(convolution.weights.channels) {
    require(input_.height == 1 && input_.width == convolution.pixels());
    require(convolution.down.taps == 1 && convolution.across.taps == 1);
  }

  bool runsAlongDepth() const override { return input_.hasPackedChannels(); }

  bool locate(const Lines& lines, const std::byte** starts) const override {
    if (!runsAlongDepth()) return false;
    forEachPart(lines, [&](const Plane& part, int64_t skipped, int64_t count) {
      for (int64_t at = 0; at < count; ++at) starts[skipped + at] = part.at(at, 0);
    });
    return true;
  }

  void copy(const Lines& lines, const Matrix& to) const override {
    forEachPart(lines, [&](const Plane& part, int64_t skipped, int64_t count) {
      convertMatrix(to.from(skipped, 0), {dtype(), part}, count, lines.depth);
    });
  }

 private:
  template <class Body>
  void forEachPart(const Lines& lines, const Body& body) const {
    const int64_t channel = lines.item * channelsEach_ + lines.k;
    forEachImage(lines.first, lines.count, input_.width,
                 [&](int64_t image, int64_t pixel, int64_t skipped, int64_t count) {
                   std::byte* start = input_.at(image, channel, 0, pixel);
                   body(Plane{start, input_.columnStride, input_.channelStride}, skipped, count);
                 });
  }

  const Images& input_;
  int64_t channelsEach_;
};

// The window of each pixel of the result: its rows, their taps, and the channels of each tap.
class Windows : public Factor {
 public:
  explicit Windows(const Convolution& convolution)
      : Factor(convolution.input.dtype),
        convolution_(convolution),
        tapBytes_(convolution.weights.channels * itemSize(dtype())),
        tapStride_(convolution.across.dilation * convolution.input.columnStride) {
    require(dtype() == convolution.sumType && convolution.input.hasPackedChannels());
  }

  bool runsAlongDepth() const override { return true; }
  bool isGathered() const override { return true; }

  void copy(const Lines& lines, const Matrix& to) const override {
    if (lines.depth == 0) return;
    const Images& input = convolution_.input;
    const Slide& down = convolution_.down;
    const Slide& across = convolution_.across;
    const int64_t rowBytes = across.taps * tapBytes_;
    const Range wanted{lines.k * itemSize(dtype()), (lines.k + lines.depth) * itemSize(dtype())};
    const Range rows{wanted.first / rowBytes, ceilDiv(wanted.end, rowBytes)};
    const int64_t channel = lines.item * convolution_.weights.channels;

    int64_t image = lines.first / convolution_.pixels();
    int64_t y = lines.first % convolution_.pixels() / across.outputs;
    int64_t x = lines.first % across.outputs;
    for (int64_t line = 0; line < lines.count; ++line) {
      const Range inside = across.tapsInside(x);
      std::byte* target = to.plane.at(line, 0);
      for (int64_t tap = rows.first; tap < rows.end; ++tap) {
        const int64_t row = down.inputOf(y, tap);
        const Range bytes{std::max<int64_t>(wanted.first - tap * rowBytes, 0),
                          std::min(wanted.end - tap * rowBytes, rowBytes)};
        if (row < 0 || row >= input.height || inside.length() == 0) {
          std::memset(target, 0, bytes.length());
        } else {
          copyRow(target, input.at(image, channel, row, across.inputOf(x, inside.first)), inside,
                  bytes);
        }
        target += bytes.length();
      }
      if (++x < across.outputs) continue;
      x = 0;
      y = y + 1 == down.outputs ? 0 : y + 1;
      image += y == 0 ? 1 : 0;
    }
  }

 private:
  // Copies these bytes of a window's row. `source` is the first of its taps that are inside.
  void copyRow(std::byte* target, const std::byte* source, Range inside, Range bytes) const {
    const int64_t first = std::clamp(inside.first * tapBytes_, bytes.first, bytes.end);
    const int64_t end = std::clamp(inside.end * tapBytes_, first, bytes.end);
    if (end - first < bytes.length()) std::memset(target, 0, bytes.length());
    if (first == end) return;
    target += first - bytes.first;
    const int64_t skipped = first - inside.first * tapBytes_;
    if (tapStride_ == tapBytes_) {
      std::memcpy(target, source + skipped, end - first);
      return;
    }
    int64_t offset = skipped % tapBytes_;
    for (int64_t tap = skipped / tapBytes_, left = end - first; left > 0; ++tap, offset = 0) {
      const int64_t length = std::min(left, tapBytes_ - offset);
      std::memcpy(target, source + tap * tapStride_ + offset, length);
      target += length;
      left -= length;
    }
  }

  const Convolution& convolution_;
  int64_t tapBytes_;
  int64_t tapStride_;
};

// For a product whose rows are channels or pixels.
class Results : public Epilogue {
 public:
  Results(const Convolution& convolution, bool hasChannelRows)
      : convolution_(convolution), hasChannelRows_(hasChannelRows) {}

  std::optional<Matrix> homeOf(const ResultBlock& block) const override {
    const Patch all = patchOf(block);
    const int64_t pixel = all.pixel % convolution_.pixels();
    if (pixel + all.pixels > convolution_.pixels()) return {};
    return turned(convolution_.homeOf(
        {all.pixel / convolution_.pixels(), all.channel, pixel, all.channels, all.pixels}));
  }

  void finish(const ResultBlock& block, const Matrix& sums) const override {
    const Patch all = patchOf(block);
    forEachImage(all.pixel, all.pixels, convolution_.pixels(),
                 [&](int64_t image, int64_t pixel, int64_t skipped, int64_t count) {
                   convolution_.finish({image, all.channel, pixel, all.channels, count},
                                       turned(sums).from(0, skipped));
                 });
  }

 private:
  Matrix turned(const Matrix& matrix) const {
    return hasChannelRows_ ? matrix : matrix.transposed();
  }

  // Its pixels are counted through all the images.
  Patch patchOf(const ResultBlock& block) const {
    const int64_t channel = block.item * convolution_.outputsPerGroup();
    if (hasChannelRows_) {
      return {0, channel + block.row, block.column, block.rows, block.columns};
    }
    return {0, channel + block.column, block.row, block.columns, block.rows};
  }

  const Convolution& convolution_;
  bool hasChannelRows_;
};

// `filters` has a line for each output, in the order of the other factor's depth.
void multiplyBy(const Convolution& convolution, const Factor& filters, const Factor& pixels) {
  const int64_t outputs = convolution.outputsPerGroup();
  const int64_t count = convolution.input.count * convolution.pixels();
  const Format& format = floatFormat(convolution.sumType);
  const bool hasChannelRows = convolution.hasPlanarResult() && !filters.isPackedAhead();
  const Results results(convolution, hasChannelRows);
  if (hasChannelRows) {
    multiplyPacked(format, {convolution.groups, outputs, count, convolution.depth()}, filters,
                   pixels, results);
  } else {
    multiplyPacked(format, {convolution.groups, count, outputs, convolution.depth()}, pixels,
                   filters, results);
  }
}

void multiplyBy(const Convolution& convolution, const Matrix& weights, const Factor& pixels) {
  const int64_t step = convolution.outputsPerGroup() * weights.plane.rowStride;
  multiplyBy(convolution, StoredFactor({weights, step}), pixels);
}

// The third input is what the kernel `panels` has made of the weights.
void multiplyByPanels(const Instruction& instruction, const Convolution& convolution,
                      const Factor& pixels) {
  require(convolution.groups == 1 && convolution.sumType == DType::kFloat32);
  const Panels filters(instruction.input(2), convolution.weights.count, convolution.depth());
  if (!convolution.isEmpty()) multiplyBy(convolution, filters, pixels);
}

void pointwise(const Instruction& instruction) {
  const Convolution convolution(instruction);
  const Pixels pixels(convolution);
  const Images& weights = convolution.weights;
  if (convolution.isEmpty()) return;
  multiplyBy(convolution,
             {weights.dtype, {weights.data, weights.imageStride, weights.channelStride}}, pixels);
}

void pointwiseByPanels(const Instruction& instruction) {
  const Convolution convolution(instruction, 3);
  multiplyByPanels(instruction, convolution, Pixels(convolution));
}

void windowsByPanels(const Instruction& instruction) {
  const Convolution convolution(instruction, 3);
  multiplyByPanels(instruction, convolution, Windows(convolution));
}

void windows(const Instruction& instruction) { convolveByWindows(Convolution(instruction)); }

const OpFamily family([](OpTable& ops) {
  define(ops, "conv2d.pointwise", pointwise);
  define(ops, "conv2d.windows", windows);
  define(ops, "conv2d.pointwisePanels", pointwiseByPanels);
  define(ops, "conv2d.windowsPanels", windowsByPanels);
});

}  // namespace

void convolveByWindows(const Convolution& convolution) {
  const Windows windows(convolution);
  if (convolution.isEmpty()) return;
  const Images& given = convolution.weights;
  View channelsLast = Matrix{given.dtype, {given.data, 0, 0}}.view(0, 0);
  channelsLast.rank = 4;
  std::ranges::copy(std::array{given.count, given.height, given.width, given.channels},
                    channelsLast.shape);
  std::ranges::copy(
      std::array{given.imageStride, given.rowStride, given.columnStride, given.channelStride},
      channelsLast.strides);
  const DenseInput weights(channelsLast, given.dtype);
  multiplyBy(convolution, Matrix::packedAt(given.dtype, weights.view().data, convolution.depth()),
             windows);
}

}  // namespace stridewise::convolution
