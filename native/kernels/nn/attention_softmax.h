// A softmax whose scores come a block at a time. Each block is weighed against the largest score so
// far, and what earlier blocks gave is scaled down whenever that grows.

#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/support/convert_matrix.h"
#include "runtime/dtype.h"

namespace stridewise {

// One query's state. It starts as minus infinity, zero and zeros.
struct RunningSoftmax {
  double largest;
  double total;
  // The sum of the values, each times its weight.
  std::byte* sums;
};

// One query's scores for a block of keys, which are replaced by their weights.
struct ScoreBlock {
  // With room for whole vectors.
  std::byte* scores;
  int64_t count;
  // The keys from here on are hidden.
  int64_t visible;
  double scale;
  // Either may be null. Packed: what to add to the scaled scores, and which keys are visible.
  const std::byte* addends;
  const Bool* flags;

  // Takes the first row of `mask`. If that must be converted, it goes to `spare`.
  void setMask(const Matrix& mask, DType sumType, std::byte* spare) {
    const DType dtype = mask.dtype == DType::kBool ? DType::kBool : sumType;
    const std::byte* row = mask.plane.data;
    if (mask.dtype != dtype || !mask.hasPackedRows()) {
      convertMatrix(Matrix::packedAt(dtype, spare, 0), mask, 1, visible);
      row = spare;
    }
    if (dtype == DType::kBool) {
      flags = reinterpret_cast<const Bool*>(row);
    } else {
      addends = row;
    }
  }
};

using Weigher = void (*)(const ScoreBlock& block, RunningSoftmax& state, int64_t width);

// For float32 or float64.
Weigher weigherOf(DType dtype);

}  // namespace stridewise
