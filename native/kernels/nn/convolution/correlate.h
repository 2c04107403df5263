#pragma once

#include <span>

#include "kernels/support/convert_matrix.h"
#include "runtime/memory_limit.h"

namespace stridewise::convolution {

inline constexpr int64_t kMaxOutputsAtOnce = 6;
// `correlate` reads up to this many bytes beyond the last pixel's taps.
inline constexpr int64_t kOverrunBytes = 64;

// A rectangle of pixels, cut into SIMD vectors that each start in one of its rows. The rows are
// packed in the sums, and `pitch` elements apart in the input.
struct PixelVectors {
  struct Start {
    int64_t input;
    int64_t sum;
  };

  // The last is repeated, so that a kernel can always take several at once.
  WeighedVector<Start> starts;
  int64_t count = 0;
  int64_t pixels = 0;

  void cover(int64_t rows, int64_t columns, int64_t pitch, DType dtype);
};

// For each of a few outputs, a pixel's sum is that over the taps of weights[output][tap] times the
// input at the pixel plus offsets[tap]. All are float32 or all float64, with packed rows.
void correlate(const Matrix& sums, int64_t outputs, const PixelVectors& vectors,
               const std::byte* input, std::span<const int64_t> offsets, const Plane& weights);

}  // namespace stridewise::convolution
