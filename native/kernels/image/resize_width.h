// Resizes a few rows along their width, together, so that they share the loading of each weight.

#pragma once

#include "kernels/image/resize_taps.h"

namespace stridewise::image {

// The elements after a row's last that may be read or written.
inline constexpr int64_t kWidthSlack = 8;

template <class Sum>
struct WidthPass {
  const AxisTaps<Sum>* taps;
  Section section;
  int64_t channels;
  // The rows of the section's source pixels, and those for its results. A stride is in elements,
  // fills whole cache lines, and includes the slack.
  Sum* from;
  int64_t fromStride;
  Sum* to;
  int64_t toStride;
  // For one channel: room for as many elements as `from` and `to` have together.
  Sum* transposed;
};

template <class Sum>
struct WidthResizer {
  int64_t rowsAtOnce;
  void (*run)(const WidthPass<Sum>&);
};

template <class Sum>
WidthResizer<Sum> widthResizer(int64_t channels);
template <>
WidthResizer<float> widthResizer(int64_t channels);
template <>
WidthResizer<double> widthResizer(int64_t channels);

}  // namespace stridewise::image
