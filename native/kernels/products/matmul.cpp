#include <cstring>

#include "blas/blas.h"
#include "kernels/products/product.h"
#include "runtime/loop.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Up to here, packing the operands costs BLAS more than its kernels gain.
constexpr int64_t kMaxSmallSide = 16;
constexpr int64_t kMaxScalarDepth = 7;
constexpr double kMaxScalarTerms = 128;

Plane matrixOf(const View& view) {
  return {view.data, view.strides[view.rank - 2], view.strides[view.rank - 1]};
}

View batchOf(View view) {
  view.rank -= 2;
  return view;
}

// Products that share their right operand are one taller product, if their rows are evenly spaced.
void stackRows(Products& products) {
  if (products.count == 1 || products.conjugatesLeft) return;
  if (products.rows == 1 && products.columns == 1 && products.leftStep == 0) {
    const Plane shared = products.left;
    products.left = products.right.transposed();
    products.right = shared.transposed();
    std::swap(products.leftStep, products.rightStep);
  }
  if (products.rightStep != 0 || (isHalf(products.dtype) && products.columns > 1)) return;
  if (products.rows == 1) products.left.rowStride = products.leftStep;
  if (products.leftStep != products.rows * products.left.rowStride) return;
  products.rows *= products.count;
  products.count = 1;
}

bool hasFewTerms(const Products& p) {
  if (p.dtype == DType::kBool || isHalf(p.dtype)) return false;
  if (p.rows == 1 && p.columns == 1) return p.depth <= kMaxScalarDepth;
  return (isComplex(p.dtype) || p.rows == 1 || p.columns == 1) &&
         p.multipliesEach() <= kMaxScalarTerms;
}

void multiply(const Products& products) {
  const bool isFloat = products.dtype == DType::kFloat32 || products.dtype == DType::kFloat64;
  if (isTiny(products)) return multiplyTiny(products);
  if (hasFewTerms(products)) return multiplyScalars(products);
  if (isComplex(products.dtype) && (products.rows > 1 || products.columns > 1)) {
    return multiplyWithBlas(products);
  }
  if (products.rows == 1 || products.columns == 1) return multiplyVectors(products);
  // Blocks are symmetric as they come, and a shallow product costs less than mirroring it.
  const bool isSmall = products.depth <= kMaxSmallSide &&
                       (products.columns <= kMaxSmallSide || products.isSymmetric());
  if (isFloat && !isSmall) return multiplyWithBlas(products);
  multiplyInBlocks(products);
}

// The output is packed. The inputs' leading axes are broadcast to its own.
void multiplyStacks(const View& out, const View& left, const View& right, bool conjugates) {
  require(out.rank >= 2 && left.rank >= 2 && right.rank >= 2 && out.isDense());
  require(left.dtype == out.dtype && right.dtype == out.dtype);
  const int64_t rows = out.shape[out.rank - 2];
  const int64_t columns = out.shape[out.rank - 1];
  const int64_t depth = left.shape[left.rank - 1];
  require(left.shape[left.rank - 2] == rows && right.shape[right.rank - 1] == columns);
  require(right.shape[right.rank - 2] == depth);
  if (out.size() == 0) return;
  if (depth == 0) {
    std::memset(out.data, 0, out.bytes());
    return;
  }

  const View batches[] = {batchOf(out), batchOf(left), batchOf(right)};
  Loop loop{&batches[0], &batches[1], &batches[2]};
  // Each kernel takes the whole innermost axis of the batch.
  Loop::Axis& run = loop.axes[0];
  const Products first{out.dtype,      run.size,        rows,           columns,        depth,
                       matrixOf(left), matrixOf(right), run.strides[1], run.strides[2], out.data,
                       conjugates};
  loop.size /= run.size;
  run.size = 1;

  const double nanosEach = 5 + first.multipliesEach() * nanosPerMultiply(DType::kFloat64);
  parallelOverBatch(loop.size, nanosEach * static_cast<double>(first.count),
                    [&](int64_t begin, int64_t end) {
                      Cursor cursor(loop, begin);
                      for (int64_t index = begin; index < end; ++index, cursor.advance()) {
                        Products products = first;
                        products.out = cursor.data()[0];
                        products.left.data = cursor.data()[1];
                        products.right.data = cursor.data()[2];
                        stackRows(products);
                        multiply(products);
                      }
                    });
}

void matmul(const Instruction& instruction) {
  multiplyStacks(instruction.output(), instruction.input(0), instruction.input(1), false);
}

// Adds an axis of size 1, with `after` axes after it.
View withUnitAxis(View view, int after) {
  require(view.rank >= after && view.rank < kMaxRank);
  const int place = view.rank - after;
  for (int axis = view.rank++; axis > place; --axis) {
    view.shape[axis] = view.shape[axis - 1];
    view.strides[axis] = view.strides[axis - 1];
  }
  view.shape[place] = 1;
  view.strides[place] = 0;
  return view;
}

// The dot products along the inputs' last axes, with the first conjugated.
void vecdot(const Instruction& instruction) {
  const View& out = instruction.output();
  require(instruction.input(1).rank > 0);
  multiplyStacks(withUnitAxis(withUnitAxis(out, 0), 0), withUnitAxis(instruction.input(0), 1),
                 withUnitAxis(instruction.input(1), 0), isComplex(out.dtype));
}

const OpFamily family([](OpTable& ops) {
  ops.define("matmul", matmul);
  ops.define("vecdot", vecdot);
});

}  // namespace

}  // namespace stridewise
