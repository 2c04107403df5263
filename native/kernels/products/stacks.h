#pragma once

#include <span>

#include "blas/blas.h"
#include "kernels/products/packed/packed_product.h"
#include "kernels/products/product.h"
#include "runtime/loop.h"

namespace stridewise {

// The operands of a product as stacks of matrices: the result, the left and right factors, and any
// others. Their leading axes are broadcast to the result's. A run is the evenly spaced matrices
// along the innermost of those axes, which a kernel takes all at once.
class Stacks {
 public:
  // The views must outlive it.
  explicit Stacks(std::span<const View* const> views);

  // Of one run.
  const ProductShape& shape() const { return shape_; }

  // Calls `body(run)` with a list of each view's matrices, on several threads if that pays.
  template <class Body>
  void forEachRun(const Body& body) const {
    const double multiplies = static_cast<double>(shape_.rows) *
                              static_cast<double>(shape_.columns) *
                              static_cast<double>(shape_.depth);
    const double nanos =
        static_cast<double>(shape_.count) * (5 + multiplies * nanosPerMultiply(DType::kFloat64));
    parallelOverBatch(loop_.size, nanos, [&](int64_t begin, int64_t end) {
      Cursor cursor(loop_, begin);
      MatrixRun run[kMaxOperands];
      for (int64_t index = begin; index < end; ++index, cursor.advance()) {
        for (size_t at = 0; at < views_.size(); ++at) {
          run[at] = {Matrix::of(*views_[at]), loop_.axes[0].strides[at]};
          run[at].first.plane.data = cursor.data()[at];
        }
        body(run);
      }
    });
  }

 private:
  std::span<const View* const> views_;
  Loop loop_;
  ProductShape shape_;
};

}  // namespace stridewise
