// The loop beneath resizing, blurring and filtering: a sum of packed rows, each times a weight.

#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/dtype.h"

namespace stridewise::image {

// What one term of one element costs, in the nanoseconds that parallelFor takes.
inline constexpr double kNanosPerTerm = 0.04;

// Sets out[i] to the sum of weights[t] * rows[t][i], for each i below `count`. There must be at
// least one term, and `out` must not overlap a row. An element's bits do not depend on its place.
template <class Sum>
using WeightedSum = void (*)(std::byte* out, int64_t count, const std::byte* const* rows,
                             const Sum* weights, int64_t terms);

// Each dtype must be Sum's own or uint8, which is rounded half to even and saturated, with NaN as
// 0.
template <class Sum>
WeightedSum<Sum> weightedSum(DType from, DType to);
template <>
WeightedSum<float> weightedSum(DType from, DType to);
template <>
WeightedSum<double> weightedSum(DType from, DType to);

// Converts one row, as a sum of one term.
template <class Sum>
void convertRow(WeightedSum<Sum> sum, std::byte* out, const std::byte* row, int64_t count) {
  const Sum one = 1;
  sum(out, count, &row, &one, 1);
}

}  // namespace stridewise::image
