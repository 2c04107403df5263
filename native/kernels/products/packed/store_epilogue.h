#pragma once

#include <span>

#include "kernels/products/packed/packed_product.h"

namespace stridewise {

// Stores the sums in `out`, after a chain of elementwise ops if there is one. The chain's inputs
// are the sums and then `operands`, which have the result's shape.
class StoreEpilogue : public Epilogue {
 public:
  explicit StoreEpilogue(const MatrixRun& out, std::span<const MatrixRun> operands = {},
                         std::span<const double> chain = {})
      : out_(out), operands_(operands), chain_(chain) {}

  std::optional<Matrix> homeOf(const ResultBlock& block) const override { return targetOf(block); }

  Matrix targetOf(const ResultBlock& block) const { return partOf(out_, block); }

  void finish(const ResultBlock& block, const Matrix& sums) const override;

 private:
  static Matrix partOf(const MatrixRun& matrices, const ResultBlock& block) {
    return matrices.at(block.item).from(block.row, block.column);
  }

  MatrixRun out_;
  std::span<const MatrixRun> operands_;
  std::span<const double> chain_;
};

}  // namespace stridewise
