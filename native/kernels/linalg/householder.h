#pragma once

#include "kernels/linalg/work_matrix.h"

namespace stridewise {

// A QR decomposition as blocks of Householder reflections. It factors each block recursively, which
// on tall matrices is several times faster than the column at a time of LAPACK's usual routine.
class Householder {
 public:
  Householder(DType dtype, int64_t rows, int64_t columns);

  // The matrix to factor. Afterwards it has R on and above its diagonal.
  WorkMatrix& matrix() { return matrix_; }

  void factor();

  // Replaces `target`, which has as many rows as the matrix, with Q times it.
  void multiply(const WorkMatrix& target, int64_t columns) const;

  // Sets `q` to the first columns of Q; there must be no fewer than there are reflections.
  void formQ(WorkMatrix& q, int64_t columns) const;

 private:
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  int64_t reflections_;
  int64_t blockSize_;
  WorkMatrix matrix_;
  WorkMatrix triangles_;
};

}  // namespace stridewise
