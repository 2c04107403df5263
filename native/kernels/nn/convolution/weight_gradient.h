// What the kernels for the gradient of a convolution's weight share.
//
// The inputs are the images and the cotangent of the result, of [N, C, H, W] and [N, O, OH, OW].
// The output has the weight's shape and the dtype of the sums. Each sum runs over all the pixels,
// so those are cut into chunks, by the shapes alone. Threads take chunks, which are added in
// float64.

#pragma once

#include "kernels/nn/convolution/convolution.h"

namespace stridewise::convolution {

// Some neighbouring pixels in one row of the result.
struct PixelRun {
  int64_t image;
  int64_t row;
  int64_t column;
  int64_t count;
  // How many pixels of the range came before.
  int64_t skipped;
};

// Calls `body(run)` over a range of pixels, which are counted through all the images.
template <class Body>
void forEachRun(Range pixels, const Slide& down, const Slide& across, const Body& body) {
  const int64_t rows = pixels.first / across.outputs;
  PixelRun run{rows / down.outputs, rows % down.outputs, pixels.first % across.outputs, 0, 0};
  for (; run.skipped < pixels.length(); run.skipped += run.count, run.column = 0) {
    run.count = std::min(pixels.length() - run.skipped, across.outputs - run.column);
    body(run);
    if (++run.row < down.outputs) continue;
    run.row = 0;
    ++run.image;
  }
}

// How many elements apart a chunk's sums lie.
struct SumSteps {
  int64_t output;
  int64_t tap;
};

struct WeightGradient {
  Images input;
  Images cotangent;
  Images result;
  int64_t groups;
  Slide down;
  Slide across;
  int64_t pixels;
  int64_t chunks;

  explicit WeightGradient(const Instruction& instruction);

  int64_t taps() const { return down.taps * across.taps; }
  int64_t size() const { return result.count * result.channels * taps(); }
  int64_t chunkLength() const { return ceilDiv(pixels, chunks); }

  // Writes the result from `size()` sums for each chunk. A tap's channels are neighbours there.
  void addChunks(const std::byte* sums, SumSteps steps) const;
};

// With the parameters that `WeightGradient` reads.
void defineWeightGradient(OpTable& ops, std::string_view name, Kernel kernel);

}  // namespace stridewise::convolution
