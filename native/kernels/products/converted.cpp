// Products of mixed dtypes that the packed product does not suit: they are too small for it, or
// have sums that it lacks.

#include <algorithm>

#include "blas/blas.h"
#include "kernels/products/product.h"
#include "runtime/copy.h"

namespace stridewise {
namespace {

constexpr int64_t kPartElements = 8192;

View viewOf(const MatrixRun& matrices, int64_t count, int64_t rows, int64_t columns) {
  View view = matrices.first.view(rows, columns);
  std::copy_backward(view.shape, view.shape + 2, view.shape + 3);
  std::copy_backward(view.strides, view.strides + 2, view.strides + 3);
  view.rank = 3;
  view.shape[0] = count;
  view.strides[0] = matrices.step;
  return view;
}

// Points `plane` and `step` at a copy as `dtype`, unless the matrices have that dtype.
Scratch convert(const View& view, DType dtype, Plane& plane, int64_t& step) {
  if (view.dtype == dtype) return {};
  Scratch memory(view.size() * itemSize(dtype));
  const View copy = view.denseAt(memory.data(), dtype);
  copyView(copy, view);
  plane = Matrix::of(copy).plane;
  step = copy.strides[0];
  return memory;
}

void multiplyPart(const Products& mixed) {
  const auto [count, rows, columns, depth] =
      std::array{mixed.count, mixed.rows, mixed.columns, mixed.depth};
  Products p = mixed;
  p.dtype = p.leftType = p.rightType = sumTypeOf(mixed.dtype);
  const Scratch left =
      convert(viewOf(mixed.leftRun(), count, rows, depth), p.dtype, p.left, p.leftStep);
  const Scratch right =
      convert(viewOf(mixed.rightRun(), count, depth, columns), p.dtype, p.right, p.rightStep);
  if (p.dtype == mixed.dtype) return multiply(p);
  const Scratch sums(count * rows * columns * itemSize(p.dtype));
  p.out = sums.data();
  multiply(p);
  copyView(viewOf(mixed.outRun(), count, rows, columns), viewOf(p.outRun(), count, rows, columns));
}

}  // namespace

void multiplyConverted(const Products& p) {
  // Each part converts the right operand anew, so it has at least as many rows as that has columns.
  const int64_t rows =
      std::min(p.rows, std::max(kPartElements / (p.depth + p.columns) + 1, p.columns));
  const int64_t elementsEach = rows * (p.depth + p.columns) + p.depth * p.columns;
  const int64_t count = rows < p.rows ? 1 : std::min(kPartElements / elementsEach + 1, p.count);
  const int64_t down = ceilDiv(p.rows, rows);
  const double share = static_cast<double>(rows) / static_cast<double>(p.rows);
  const double nanos =
      static_cast<double>(count) * (0.3 * static_cast<double>(elementsEach) +
                                    share * p.multipliesEach() * nanosPerMultiply(p.dtype));
  parallelOverBatch(ceilDiv(p.count, count) * down, nanos, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      const int64_t item = index / down * count;
      const int64_t row = index % down * rows;
      Products part = p.at(item);
      part.count = std::min(count, p.count - item);
      part.rows = std::min(rows, p.rows - row);
      part.left = part.left.from(row, 0);
      part.out += row * p.columns * itemSize(p.dtype);
      multiplyPart(part);
    }
  });
}

}  // namespace stridewise
