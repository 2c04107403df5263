// The ways to multiply matrices, among which choice.cpp chooses.

#pragma once

#include <algorithm>

#include "kernels/products/packed/packed_product.h"
#include "runtime/threads.h"
#include "runtime/view.h"

namespace stridewise {

// `count` evenly spaced products of [rows, depth] by [depth, columns], none of them empty.
struct Products {
  // Of the result.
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
  // `dtype` holds all their values.
  DType leftType = dtype;
  DType rightType = dtype;

  ProductShape shape() const { return {count, rows, columns, depth}; }
  bool isMixed() const { return leftType != dtype || rightType != dtype; }
  MatrixRun leftRun() const { return {{leftType, left}, leftStep}; }
  MatrixRun rightRun() const { return {{rightType, right}, rightStep}; }

  MatrixRun outRun() const {
    return {Matrix::packedAt(dtype, out, columns), rows * columns * itemSize(dtype)};
  }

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

// Whether a product is so much deeper than wide that its pieces are best cut along the depth.
inline bool isDeep(const Products& products, int64_t pieces) {
  return products.depth >= 8 * pieces * std::max(products.rows, products.columns);
}

// The half types would overflow or lose digits, so they are added up as float32.
constexpr DType sumTypeOf(DType dtype) { return isHalf(dtype) ? DType::kFloat32 : dtype; }

// Sums of products wrap alike in signed and unsigned integers.
constexpr DType unsignedIfInteger(DType dtype) {
  constexpr int kToUnsigned = static_cast<int>(DType::kUint8) - static_cast<int>(DType::kInt8);
  if (dtype < DType::kInt8 || dtype > DType::kInt64) return dtype;
  return static_cast<DType>(static_cast<int>(dtype) + kToUnsigned);
}

// Chooses among the ways below.
void multiply(const Products& products);

// Null unless `multiply` would use the packed product. With `avoidsBlas` it also takes the floats
// that BLAS multiplies about as fast, for the sake of its epilogue.
const Format* packedFormatOf(const Products& products, bool avoidsBlas = false);

// It does not use `products.out`.
void multiplyPacked(const Format& format, const Products& products, const Epilogue& epilogue);

// Any dtypes. It converts a part of the operands at a time to the dtype of the sums.
void multiplyConverted(const Products& products);

// Any dtypes, with one row or one column; if complex, with both.
void multiplyVectors(const Products& products);

// The rest take only operands of the result's dtype.

// Whether the dtype is real and at least 4 bytes wide, and the right operand fits in registers.
bool isTiny(const Products& products);
void multiplyTiny(const Products& products);

// Any dtype but bool and the half types.
void multiplyScalars(const Products& products);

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
