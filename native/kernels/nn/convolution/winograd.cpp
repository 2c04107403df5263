// 3×3 convolution by Winograd's F(2×2, 3×3), which needs 16 multiplications where the plain sums
// need 36. Its only constants are 1 and ½, so it is about as accurate as they are. Larger tiles
// save more, but lose a digit.

#include <atomic>

#include "kernels/nn/convolution/winograd_filters.h"
#include "kernels/support/task_queue.h"

namespace stridewise::convolution {
namespace {

// A task has enough tiles to pay for reading the filters, and few enough for the L2 cache.
constexpr int64_t kMaxTiles = 60;
constexpr int64_t kOutputsAtOnce = 64;
constexpr double kNanosPerMultiply = 0.012;

// Whole rows of tiles, counted through all the images, or a part of one row.
struct Tiles {
  Range rows;
  Range columns;

  int64_t count() const { return rows.length() * columns.length(); }
};

// For each point, a matrix with a row for each tile.
class Points {
 public:
  Points(int64_t tiles, int64_t channels)
      : rowStride_(roundUp(channels, 16)),
        // An odd number of cache lines spreads the points over the cache's sets.
        stride_((tiles * rowStride_ / 16 | 1) * 16),
        memory_(kPoints * stride_ * itemSize(DType::kFloat32)) {}

  int64_t rowStride() const { return rowStride_; }
  int64_t stride() const { return stride_; }

  float* at(int64_t point, int64_t tile) const {
    return memory_.as<float>() + point * stride_ + tile * rowStride_;
  }

 private:
  int64_t rowStride_;
  int64_t stride_;
  Scratch memory_;
};

class Winograd {
 public:
  Winograd(const Convolution& convolution, const WinogradFilters& filters)
      : convolution_(convolution),
        filters_(filters),
        rowsEach_(ceilDiv(convolution.down.outputs, 2)),
        columns_(ceilDiv(convolution.across.outputs, 2), 1, kMaxTiles),
        rows_(convolution.input.count * rowsEach_, 1,
              columns_.parts > 1 ? 1 : kMaxTiles / columns_.length),
        outputs_(convolution.weights.count, kOutputsAtOnce,
                 roundUp(convolution.weights.count, kOutputsAtOnce)) {}

  // Returns whether every sum was finite.
  bool run() {
    const double nanos = convolution_.multiplies() * kNanosPerMultiply;
    // Threads that share the outputs read half the filters each, which matters most if tiles are
    // few.
    const int64_t threads = threadsFor(nanos);
    while (!isSharedEvenly(tasks(), threads) && (outputs_.canBeFiner() || rows_.canBeFiner())) {
      ++(outputs_.canBeFiner() ? outputs_ : rows_).parts;
    }
    shareTasks(tasks(), nanos, [&](TaskQueue& queue) { work(queue); });
    return isFinite_;
  }

 private:
  int64_t tasks() const { return rows_.parts * columns_.parts * outputs_.parts; }

  void transformInputs(const Tiles& tiles, const float* zeros, const Points& points) const {
    const Images& input = convolution_.input;
    int64_t tile = 0;
    for (int64_t row = tiles.rows.first; row < tiles.rows.end; ++row) {
      const int64_t image = row / rowsEach_;
      const int64_t top = convolution_.down.inputOf(row % rowsEach_ * 2);
      for (int64_t column = tiles.columns.first; column < tiles.columns.end; ++column) {
        const int64_t left = convolution_.across.inputOf(2 * column);
        const float* pixels[kPoints];
        for (int64_t at = 0; at < kPoints; ++at) {
          const int64_t y = top + at / 4;
          const int64_t x = left + at % 4;
          const bool isInside = y >= 0 && y < input.height && x >= 0 && x < input.width;
          pixels[at] = isInside ? reinterpret_cast<const float*>(input.at(image, 0, y, x)) : zeros;
        }
        transforms_.input(pixels, input.channels, points.at(0, tile++), points.stride());
      }
    }
  }

  // One point's product. Meanwhile it prefetches the filters at `next`, which are seldom in a
  // cache.
  void multiply(const Points& inputs, const Points& sums, int64_t point, int64_t tiles,
                Range outputs, const float* next) const {
    const int64_t depth = convolution_.input.channels;
    const int64_t columns = roundUp(outputs.length(), format_.lanes);
    const int64_t aheadBytes = depth * columns * 4 / roundUp(tiles, kStripRows);
    const auto* panels = reinterpret_cast<const std::byte*>(filters_.panelAt(point, outputs.first));
    for (int64_t tile = 0; tile < tiles; tile += kStripRows) {
      const int64_t count = std::min<int64_t>(kStripRows, tiles - tile);
      const std::byte* rows[kStripRows];
      const std::byte* ahead[kStripRows];
      for (int64_t row = 0; row < kStripRows; ++row) {
        rows[row] = reinterpret_cast<const std::byte*>(inputs.at(point, tile + row % count));
        ahead[row] = reinterpret_cast<const std::byte*>(next) + (tile + row) * aheadBytes;
      }
      format_.multiply[count - 1]({rows, panels, depth, columns,
                                   reinterpret_cast<std::byte*>(sums.at(point, tile)),
                                   sums.rowStride() * 4, false, ahead, aheadBytes});
    }
  }

  // For tiles of one image, whose sums start at `firstTile`.
  void finish(const Tiles& tiles, const Points& sums, int64_t firstTile, Range outputs,
              std::byte* spare) {
    const int64_t width = convolution_.across.outputs;
    const int64_t top = tiles.rows.first % rowsEach_ * 2;
    const int64_t left = 2 * tiles.columns.first;
    const int64_t rows = std::min(2 * tiles.rows.length(), convolution_.down.outputs - top);
    const int64_t columns = std::min(2 * tiles.columns.length(), width - left);
    Patch patch{tiles.rows.first / rowsEach_, outputs.first, top * width + left, outputs.length(),
                rows * columns};
    const Matrix pixels = convolution_.placeForPixels(patch, spare);
    const int64_t pitch = pixels.plane.data == spare ? columns : width;

    alignas(kCacheLine) float outside[kOutputsAtOnce];
    bool isFinite = true;
    for (int64_t y = 0, tile = firstTile; y < rows; y += 2) {
      for (int64_t x = 0; x < columns; x += 2, ++tile) {
        float* targets[4];
        for (int64_t at = 0; at < 4; ++at) {
          const bool isInside = y + at / 2 < rows && x + at % 2 < columns;
          const int64_t pixel = (y + at / 2) * pitch + x + at % 2;
          targets[at] = isInside ? reinterpret_cast<float*>(pixels.plane.at(pixel, 0)) : outside;
        }
        isFinite &= transforms_.output(sums.at(0, tile), sums.stride(), outputs.length(), targets);
      }
    }
    if (!isFinite) isFinite_ = false;
    if (columns == width) return convolution_.finish(patch, pixels.transposed());
    patch.pixels = columns;
    for (int64_t y = 0; y < rows; ++y, patch.pixel += width) {
      convolution_.finish(patch, pixels.from(y * pitch, 0).transposed());
    }
  }

  void convolveTiles(const Tiles& tiles, Range all, const Points& inputs, const Points& sums,
                     std::byte* spare) {
    for (int64_t first = all.first; first < all.end; first += kOutputsAtOnce) {
      const Range outputs{first, std::min(first + kOutputsAtOnce, all.end)};
      const int64_t following = outputs.end < all.end ? outputs.end : all.first;
      for (int64_t point = 0; point < kPoints; ++point) {
        const float* next = point + 1 < kPoints ? filters_.panelAt(point + 1, first)
                                                : filters_.panelAt(0, following);
        multiply(inputs, sums, point, tiles.count(), outputs, next);
      }
      for (int64_t row = tiles.rows.first; row < tiles.rows.end;) {
        const int64_t end = std::min(roundUp(row + 1, rowsEach_), tiles.rows.end);
        const int64_t skipped = (row - tiles.rows.first) * tiles.columns.length();
        finish({{row, end}, tiles.columns}, sums, skipped, outputs, spare);
        row = end;
      }
    }
  }

  void work(TaskQueue& queue) {
    const int64_t most = rows_.longest() * columns_.longest();
    const int64_t channels = convolution_.input.channels;
    const Points inputs(most, channels);
    const Points sums(most, kOutputsAtOnce);
    const Scratch spare(4 * most * kOutputsAtOnce * itemSize(DType::kFloat32));
    const Scratch zeros(channels * itemSize(DType::kFloat32));
    std::fill_n(zeros.as<float>(), channels, 0.0F);
    for (auto task = queue.next(); task && isFinite_; task = queue.next()) {
      const Range columns = columns_.takePart(*task);
      const Tiles tiles{rows_.takePart(*task), columns};
      transformInputs(tiles, zeros.as<float>(), inputs);
      convolveTiles(tiles, outputs_.at(*task), inputs, sums, spare.data());
    }
  }

  const Convolution& convolution_;
  const WinogradFilters& filters_;
  const WinogradTransforms& transforms_ = winogradTransforms();
  const Format& format_ = floatFormat(DType::kFloat32);
  // The rows of tiles in each image.
  int64_t rowsEach_;
  Cut columns_;
  Cut rows_;
  Cut outputs_;
  std::atomic<bool> isFinite_ = true;
};

// The third input is what `conv2d.winogradFilters` gives for the weights.
void winograd(const Instruction& instruction) {
  const Convolution convolution(instruction, 3);
  const WinogradFilters filters(instruction.input(2), convolution.weights);
  require(convolution.groups == 1 && convolution.sumType == DType::kFloat32);
  require(convolution.input.dtype == DType::kFloat32 && convolution.input.hasPackedChannels());
  for (const Slide& slide : {convolution.down, convolution.across}) {
    require(slide.stride == 1 && slide.dilation == 1);
  }
  if (convolution.isEmpty()) return;
  // The transforms subtract, so they would turn an infinity into NaN, and can overflow needlessly.
  if (!Winograd(convolution, filters).run()) convolveByWindows(convolution);
}

const OpFamily family([](OpTable& ops) { define(ops, "conv2d.winograd", winograd); });

}  // namespace
}  // namespace stridewise::convolution
