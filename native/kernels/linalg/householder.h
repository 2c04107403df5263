#pragma once

#include "kernels/linalg/work_matrix.h"

namespace stridewise {

// A QR decomposition as blocks of Householder reflections, each block being I - V T Vᴴ. It factors
// a block recursively, which on tall matrices is several times faster than the column at a time of
// LAPACK's usual routine. Unlike geqrt, it lets one block span all the columns.
class Householder {
 public:
  // One block takes half as long again to factor, but halves the work of `multiply`.
  enum class Blocks : uint8_t { kSeveral, kOne };

  // Whether a decomposition is faster if it factors the matrix first, and goes on with R.
  static bool shortens(int64_t rows, int64_t columns) {
    return columns > 0 && rows >= 2 * columns && (columns >= 8 || rows >= 256);
  }

  Householder(DType dtype, int64_t rows, int64_t columns, Blocks blocks = Blocks::kSeveral);

  // The matrix to factor. Afterwards it holds V.
  WorkMatrix& matrix() { return matrix_; }

  // The rows of R that can be other than zero.
  const WorkMatrix& r() const { return r_; }

  void factor();

  // False if the factoring overflowed.
  bool isFinite() const { return r_.isFinite() && triangles_.isFinite(); }

  // Replaces `target`, which is zero from `filledRows` on, with Q times it.
  void multiply(const WorkMatrix& target, int64_t columns, int64_t filledRows);

  // Replaces the rows of `target` that R has with those of the adjoint of Q times it.
  void multiplyByAdjoint(const WorkMatrix& target, int64_t columns);

  // Sets `q` to the first columns of Q; there must be no fewer than there are reflections.
  void formQ(WorkMatrix& q, int64_t columns);

  // Writes Q without its complement to a packed row-major matrix, with no copy in between. The
  // matrix must be real, not wide, and have at most kLeafColumns columns.
  void storeNarrowQ(std::byte* q);

 private:
  // Consecutive reflections within one block.
  struct Run {
    int64_t first;
    int64_t count;

    int64_t end() const { return first + count; }
  };

  Run blockAt(int64_t first) const;
  // Where it starts; negative if there is none.
  int64_t lastBlock() const;
  std::byte* triangleAt(int64_t row, int64_t column) const;

  void factorRun(Run run);
  void factorLeaf(Run run);
  void joinTriangles(Run left, Run right);

  // Multiplies some columns, which are zero from `filledRows` on, by a run's product ('N') or its
  // adjoint ('C'). The rows from `wantedRows` on stay as they were.
  void reflect(Run run, char form, const Plane& target, int64_t columns, int64_t filledRows,
               int64_t wantedRows);

  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  int64_t reflections_;
  int64_t blockSize_;
  WorkMatrix matrix_;
  WorkMatrix r_;
  WorkMatrix triangles_;
  int64_t workCount_ = 0;
  Scratch work_;
};

}  // namespace stridewise
