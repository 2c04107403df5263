#pragma once

#include <span>

#include "kernels/support/convert_matrix.h"

namespace stridewise::convolution {

inline constexpr int64_t kMaxOutputsAtOnce = 6;
// `correlate` reads and writes up to this many bytes beyond `length` elements.
inline constexpr int64_t kOverrunBytes = 512;

// For each of a few outputs, sums[output][i] is the sum over the taps of
// weights[output][tap] * input[offsets[tap] + i]. All are float32 or all float64, with packed rows.
void correlate(const Matrix& sums, int64_t outputs, int64_t length, const std::byte* input,
               std::span<const int64_t> offsets, const Plane& weights);

}  // namespace stridewise::convolution
