// The transforms of Winograd's F(2×2, 3×3), on float32 with a channel in each SIMD lane. A tile of
// 4×4 inputs and a 3×3 filter each become 16 points, whose 16 products give 2×2 outputs.

#pragma once

#include <cstdint>

namespace stridewise::convolution {

inline constexpr int kPoints = 16;

// In each, point i of the transformed channels is at `points + i * stride`, with room for whole
// vectors.
struct WinogradTransforms {
  // `taps` are the filter's 9 in C order, each of whole vectors.
  void (*filter)(const float* const* taps, int64_t channels, float* points, int64_t stride);
  // `inputs` are the tile's 16 pixels in C order.
  void (*input)(const float* const* inputs, int64_t channels, float* points, int64_t stride);
  // `outputs` are the 4 pixels in C order. Returns whether all their values are finite.
  bool (*output)(const float* points, int64_t stride, int64_t channels, float* const* outputs);
};

const WinogradTransforms& winogradTransforms();

}  // namespace stridewise::convolution
