// The ways to multiply matrices, among which matmul.cpp chooses.

#pragma once

#include "runtime/copy_tile.h"
#include "runtime/threads.h"
#include "runtime/view.h"

namespace stridewise {

// `count` evenly spaced products of [rows, depth] by [depth, columns], none of them empty.
struct Products {
  DType dtype;
  int64_t count;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  Plane left;
  Plane right;
  // Bytes from each operand to the next.
  int64_t leftStep;
  int64_t rightStep;
  // Packed, as [count, rows, columns].
  std::byte* out;
  // Only for complex products of one row and one column.
  bool conjugatesLeft = false;

  double multipliesEach() const {
    return static_cast<double>(rows) * static_cast<double>(columns) * static_cast<double>(depth);
  }

  // Whether it is a matrix times its own transpose, which must come out exactly symmetric.
  bool isSymmetric() const {
    return rows == columns && rows > 1 && left.data == right.data &&
           left.rowStride == right.columnStride && left.columnStride == right.rowStride;
  }

  Products at(int64_t index) const {
    Products one = *this;
    one.count = 1;
    one.left.data += index * leftStep;
    one.right.data += index * rightStep;
    one.out += index * rows * columns * itemSize(dtype);
    return one;
  }
};

// Sums of products wrap alike in signed and unsigned integers.
constexpr DType unsignedIfInteger(DType dtype) {
  constexpr int kToUnsigned = static_cast<int>(DType::kUint8) - static_cast<int>(DType::kInt8);
  if (dtype < DType::kInt8 || dtype > DType::kInt64) return dtype;
  return static_cast<DType>(static_cast<int>(dtype) + kToUnsigned);
}

// Whether the dtype is real and at least 4 bytes wide, and the right operand fits in registers.
bool isTiny(const Products& products);
void multiplyTiny(const Products& products);

// Any dtype but bool and the half types.
void multiplyScalars(const Products& products);

// With one row or one column; if complex, with both.
void multiplyVectors(const Products& products);

// Any dtype but complex and the half types.
void multiplyInBlocks(const Products& products);

// float32, float64 and complex.
void multiplyWithBlas(const Products& products);

// Like parallelFor, for items that can use the team themselves: a few large ones go in turn.
template <class Body>
void parallelOverBatch(int64_t count, double nanosEach, const Body& body) {
  const int64_t threads = threadLimit();
  const bool isUneven = threads > 1 && count < 4 * threads && count % threads != 0;
  parallelFor(count, isUneven && nanosEach > 500e3 ? 0 : nanosEach, body);
}

}  // namespace stridewise
