// What erosion, dilation and the median share. They only compare pixels, so they work on keys:
// signed integers of the pixels' size and in their order, with NaN as the largest.

#pragma once

#include "kernels/image/padded_rows.h"

namespace stridewise::image {

// The rows of keys around one row of the result, as PaddedRows gives them.
struct KeyRows {
  const std::byte* const* rows;
  // The window's size, in pixels.
  int64_t height;
  int64_t width;
  int64_t channels;
  // The elements in a row of the result.
  int64_t length;
};

// Writes the chosen key of each window. `keys` is as long as a padded row, with its slack.
using KeyChooser = void (*)(std::byte* keys, const KeyRows&);

struct RankFilter {
  Neighbourhood window;
  // Whether the keys are in the opposite order to the pixels.
  bool isReversed;
  KeyChooser choose;
  // The comparisons for each element, roughly.
  double steps;
};

// The batch must be of uint8, or of a real dtype of 4 or 8 bytes.
void filterByRank(const Batch& source, const Batch& target, const RankFilter& filter);

// Calls `visitor.operator()<Key>()` with the type of a dtype's keys.
template <class Visitor>
void visitKeyType(DType dtype, const Visitor& visitor) {
  const int64_t size = itemSize(dtype);
  const DType key = size == 1 ? DType::kInt8 : size == 4 ? DType::kInt32 : DType::kInt64;
  visit(key, Types<int8_t, int32_t, int64_t>(), visitor);
}

}  // namespace stridewise::image
