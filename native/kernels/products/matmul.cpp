// The kernels of matrix and vector products.

#include <cstring>

#include "kernels/products/product.h"
#include "kernels/products/stacks.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Products that share their right operand are one taller product, if their rows are evenly spaced.
void stackRows(Products& products) {
  if (products.count == 1 || products.conjugatesLeft) return;
  if (products.rows == 1 && products.columns == 1 && products.leftStep == 0) {
    const Plane shared = products.left;
    products.left = products.right.transposed();
    products.right = shared.transposed();
    std::swap(products.leftStep, products.rightStep);
    std::swap(products.leftType, products.rightType);
  }
  if (products.rightStep != 0) return;
  if (products.rows == 1) products.left.rowStride = products.leftStep;
  if (products.leftStep != products.rows * products.left.rowStride) return;
  products.rows *= products.count;
  products.count = 1;
}

// The output is packed. The inputs' leading axes are broadcast to its own.
void multiplyStacks(const View& out, const View& left, const View& right, bool conjugates) {
  require(out.isDense());
  const View* const views[] = {&out, &left, &right};
  const Stacks stacks(views);
  if (out.size() == 0) return;
  if (stacks.shape().depth == 0) {
    std::memset(out.data, 0, out.bytes());
    return;
  }
  stacks.forEachRun([&](const MatrixRun* run) {
    const auto [count, rows, columns, depth] = stacks.shape();
    Products products{out.dtype,
                      count,
                      rows,
                      columns,
                      depth,
                      run[1].first.plane,
                      run[2].first.plane,
                      run[1].step,
                      run[2].step,
                      run[0].first.plane.data,
                      conjugates,
                      left.dtype,
                      right.dtype};
    stackRows(products);
    multiply(products);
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
