#pragma once

#include <cstring>

#include "runtime/copy_tile.h"
#include "runtime/dtype.h"

namespace stridewise {

// The SIMD loops of products, for elements that are stored as one dtype and added up as that or a
// wider one. Integers wrap, and bools give the `or` of `and`s.
struct InnerLoops {
  // sums[i] is row i of `a` times row i of `b`.
  using Dots = void (*)(std::byte* sums, const Plane& a, const Plane& b, int64_t rows,
                        int64_t depth);

  // For packed rows, of which `b`'s have the dtype of the sums.
  Dots dots;
  // The same with `a` conjugated.
  Dots conjugateDots;
  // For packed columns. Complex dtypes have neither this nor `panel`.
  Dots dotsAcross;

  // Sets `sums` to `left` times `right`, or adds that. The rows of `sums` and `right` are packed,
  // and `left` has the dtype of the sums.
  void (*panel)(const Plane& sums, const Plane& left, const Plane& right, int64_t rows,
                int64_t columns, int64_t depth, bool isAdded);

  // Adds the rows of a packed [parts, count] matrix into the first; float32 is added in float64.
  void (*total)(std::byte* sums, int64_t parts, int64_t count);
};

// Null for a pair of dtypes that has none. Every dtype but the half types has its own.
const InnerLoops* innerLoops(DType stored, DType sum);

inline const InnerLoops& innerLoops(DType dtype) { return *innerLoops(dtype, dtype); }

// Whether no further term can change these packed sums, which are then bools, and all true.
inline bool areSettled(DType dtype, const std::byte* sums, int64_t count) {
  return dtype == DType::kBool && std::memchr(sums, 0, count) == nullptr;
}

}  // namespace stridewise
