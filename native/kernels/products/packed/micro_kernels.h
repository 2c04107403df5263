// The innermost loops of the packed product. docs/architecture.md explains the words used here.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "runtime/dtype.h"

namespace stridewise {

inline constexpr int kStripRows = 6;

// Multiplies a strip of the left operand by all the panels of a block of the right one.
struct StripProduct {
  // Each row is `words` packed words.
  const std::byte* const* rows;
  // Each panel is `words` rows of `panelColumns` words. The last may be narrower, by whole vectors.
  const std::byte* panels;
  int64_t words;
  int64_t columns;
  std::byte* sums;
  int64_t sumStride;
  bool isAdded;
  // The kStripRows rows that will be read next. This many bytes of each are prefetched meanwhile.
  const std::byte* const* ahead;
  int64_t aheadBytes;
};

// A format is the way that operands are held while they are multiplied. A word has the size of a
// sum, and holds one, two or four elements that are neighbours along the depth.
struct Format {
  DType leftType;
  DType rightType;
  DType sumType;
  int64_t lanes;
  int64_t panelColumns;
  // For strips of 1 row, 2 rows and so on.
  std::array<void (*)(const StripProduct&), kStripRows> multiply;

  int64_t wordBytes() const { return itemSize(sumType); }
  int64_t wordElements() const { return itemSize(sumType) / itemSize(leftType); }
  bool isInteger() const { return sumType == DType::kInt32; }
};

// float32 or float64.
const Format& floatFormat(DType sumType);

// For int8 and uint8 in any mix, with sums that wrap in int32.
const Format& integerFormat();

// For two bfloat16 operands. It takes subnormal factors, products and sums for zero. Null unless
// the CPU has an instruction that makes it faster than float32.
const Format* bfloatFormat();

// The sum of packed int8, uint8 or int16 elements, which wraps.
int32_t sumOfIntegers(DType dtype, const std::byte* elements, int64_t count);

// sums[i] -= a * xs[i] + b * ys[i], which wraps.
void subtractMultiples(int32_t* sums, int32_t a, const int32_t* xs, int32_t b, const int32_t* ys,
                       int64_t count);

}  // namespace stridewise
