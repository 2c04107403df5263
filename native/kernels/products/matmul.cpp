#include <cstring>

#include "kernels/linalg/blas.h"
#include "kernels/products/product.h"
#include "runtime/copy.h"
#include "runtime/loop.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Up to here, packing the operands costs BLAS more than its kernels gain.
constexpr int64_t kMaxSmallSide = 16;
constexpr int64_t kMaxUntiledElements = 4096;

Plane matrixOf(const View& view) {
  return {view.data, view.strides[view.rank - 2], view.strides[view.rank - 1]};
}

View batchOf(View view) {
  view.rank -= 2;
  return view;
}

// Products that share their right operand are one taller product, if their rows are evenly spaced.
void stackRows(Products& products) {
  if (products.count == 1) return;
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

void multiply(const Products& products) {
  if (isComplex(products.dtype)) return multiplyWithBlas(products);
  const bool isFloat = products.dtype >= DType::kFloat32;
  const int64_t side = std::max(products.columns, products.depth);
  if (isFloat && side <= kMaxTinySide) return multiplyTiny(products);
  if (products.rows == 1 || products.columns == 1) return multiplyVectors(products);
  if (isFloat && side > kMaxSmallSide) return multiplyWithBlas(products);
  multiplyInBlocks(products);
}

// The output is packed. The inputs' leading axes are broadcast to its own.
void matmul(const Instruction& instruction) {
  const View& out = instruction.output();
  const View& left = instruction.input(0);
  const View& right = instruction.input(1);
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
                       matrixOf(left), matrixOf(right), run.strides[1], run.strides[2], out.data};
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

const OpFamily family([](OpTable& ops) { ops.define("matmul", matmul); });

}  // namespace

void copyMatrix(DType dtype, const Plane& to, const Plane& from, int64_t rows, int64_t columns) {
  if (rows == 0 || columns == 0) return;
  const int64_t width = itemSize(dtype);
  if (rows * columns <= kMaxUntiledElements) {
    if (to.columnStride == width && columns > 1) return tileCopier(width)(to, from, rows, columns);
    return tileCopier(width)(to.transposed(), from.transposed(), columns, rows);
  }
  const auto viewOf = [&](const Plane& plane) {
    View view;
    view.data = plane.data;
    view.dtype = dtype;
    view.rank = 2;
    view.shape[0] = rows;
    view.shape[1] = columns;
    view.strides[0] = plane.rowStride;
    view.strides[1] = plane.columnStride;
    return view;
  };
  copyView(viewOf(to), viewOf(from));
}

}  // namespace stridewise
