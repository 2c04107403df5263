// The SIMD loops of the nearest-neighbour search.

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/dtype.h"

namespace stridewise {

// What is summed over the elements q of a query and r of a row.
enum class Terms : uint8_t {
  // q r.
  kProducts,
  // (q - scale r)².
  kSquaredDifferences,
  // q r, and r².
  kProductsAndSquares,
  // r². It reads no query.
  kSquares,
  // The bits that differ between two bytes.
  kDifferingBits,
};

struct Row {
  const std::byte* elements;
  double scale;
};

struct Measured {
  double sum;
  double squares;
};

// Measures packed rows against one packed query. A row's result does not depend on the others.
using Measure = void (*)(const std::byte* query, std::span<const Row> rows, int64_t depth,
                         Measured* results);

// The query has the dtype that the sums are kept in: float32 or float64, or uint8 for bits.
Measure measureOf(Terms terms, DType queryType, DType rowType);

// A row is ruled out for query i if `scale * products[i] + slopes[i] * length - offset` is below
// `limits[i]`. The lists have the dtype of the sums, and the last two are padded to whole vectors.
struct Screen {
  const std::byte* products;
  const std::byte* slopes;
  const std::byte* limits;
  double scale;
  double length;
  double offset;
};

// Lists those of `count` queries for which the row is not ruled out, and returns how many there
// are.
using Screener = int64_t (*)(const Screen& screen, int64_t count, int32_t* queries);

Screener screenerOf(DType sumType);

}  // namespace stridewise
