// The kernels of matrix and vector products.

#include <cstring>
#include <vector>

#include "kernels/products/packed/panels.h"
#include "kernels/products/packed/store_epilogue.h"
#include "kernels/products/product.h"
#include "kernels/products/stacks.h"
#include "runtime/op_table.h"
#include "runtime/scratch.h"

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

// The inputs of an epilogue's chain, which follow the two factors.
std::vector<MatrixRun> chainOperandsOf(const Instruction& instruction) {
  std::vector<MatrixRun> operands;
  for (const View& operand : instruction.inputs.subspan(2)) {
    require(operand.hasShapeOf(instruction.output()));
    operands.push_back({Matrix::of(operand), 0});
  }
  return operands;
}

// The sums of a product of two matrices go through a chain.
void multiplyAndFinish(const Instruction& instruction, std::span<const double> chain) {
  const View& out = instruction.output();
  const View& left = instruction.input(0);
  const View& right = instruction.input(1);
  const DType sumType = instruction.flagParam("isDouble") ? DType::kFloat64 : DType::kFloat32;
  require(out.rank == 2 && left.rank == 2 && right.rank == 2 && left.shape[1] == right.shape[0]);
  require(left.shape[0] == out.shape[0] && right.shape[1] == out.shape[1]);
  const std::vector<MatrixRun> operands = chainOperandsOf(instruction);
  if (out.size() == 0) return;
  const StoreEpilogue epilogue({Matrix::of(out), 0}, operands, chain);
  const Products products{sumType,
                          1,
                          out.shape[0],
                          out.shape[1],
                          left.shape[1],
                          Matrix::of(left).plane,
                          Matrix::of(right).plane,
                          0,
                          0,
                          nullptr,
                          false,
                          left.dtype,
                          right.dtype};
  if (const Format* format = packedFormatOf(products, instruction.flagParam("avoidsBlas"))) {
    return multiplyPacked(*format, products, epilogue);
  }
  const bool isInPlace = out.dtype == sumType && out.isDense();
  const Scratch memory = isInPlace ? Scratch() : Scratch(out.size() * itemSize(sumType));
  const View sums = out.denseAt(isInPlace ? out.data : memory.data(), sumType);
  multiplyStacks(sums, left, right, false);
  epilogue.finish({0, 0, 0, out.shape[0], out.shape[1]}, Matrix::of(sums));
}

void matmul(const Instruction& instruction) {
  const std::span<const double> chain = instruction.listParam("chain");
  if (!chain.empty()) return multiplyAndFinish(instruction, chain);
  multiplyStacks(instruction.output(), instruction.input(0), instruction.input(1), false);
}

// The same in float32, for a right operand that the kernel `panels` has packed.
void matmulByPanels(const Instruction& instruction) {
  const View& out = instruction.output();
  const View& left = instruction.input(0);
  require(out.rank == 2 && left.rank == 2 && left.shape[0] == out.shape[0]);
  const ProductShape shape{1, out.shape[0], out.shape[1], left.shape[1]};
  const Panels right(instruction.input(1), shape.columns, shape.depth);
  const std::vector<MatrixRun> operands = chainOperandsOf(instruction);
  if (out.size() == 0) return;
  multiplyPacked(floatFormat(DType::kFloat32), shape, StoredFactor({Matrix::of(left), 0}), right,
                 StoreEpilogue({Matrix::of(out), 0}, operands, instruction.listParam("chain")));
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
  ops.define("matmul", matmul, {"isDouble", "avoidsBlas", Parameter::list("chain")});
  ops.define("matmul.panels", matmulByPanels, {Parameter::list("chain")});
  ops.define("vecdot", vecdot);
});

}  // namespace

}  // namespace stridewise
