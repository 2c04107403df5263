// A triangle is not overwritten, so it is read where it lies, and the solution is found in the
// output. To BLAS, a row-major A X = B is the column-major Xᵀ Aᵀ = Bᵀ.

#include <algorithm>
#include <optional>

#include "blas/minus_one.h"
#include "blas/one_thread.h"
#include "kernels/linalg/batch.h"
#include "kernels/linalg/elimination.h"
#include "kernels/linalg/work_matrix.h"
#include "kernels/support/copy_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kTrsm, trsm, trsm);
STRIDEWISE_ROUTINE(kGemv, gemv, gemv);

namespace {

// Up to this many unknowns in all, calling BLAS costs more than the arithmetic.
constexpr int64_t kMaxUnknownsHere = 24;
// With one right-hand side, the rows that are substituted between two products.
constexpr int64_t kBandRows = 16;

struct Form {
  bool isLower;
  bool hasUnitDiagonal;
};

template <class T>
class Substitution {
 public:
  Substitution(Form form, int64_t side, int64_t columns)
      : form_(form), side_(side), columns_(columns) {}

  // Overwrites packed right-hand sides with solutions.
  Problem solve(const Plane& triangle, T* x) {
    a_ = triangle;
    bool hasSubnormal = false;
    for (int64_t k = 0; k < side_ && !form_.hasUnitDiagonal; ++k) {
      if (at(k, k) == T{0}) return "is singular";
      hasSubnormal = hasSubnormal || std::fpclassify(magnitude(at(k, k))) == FP_SUBNORMAL;
    }
    const bool isSmall = side_ * columns_ <= kMaxUnknownsHere;
    if (!isSmall) makeReadable();
    // BLAS multiplies by the diagonal's reciprocals, and that of a subnormal overflows.
    if (isSmall || hasSubnormal) {
      substitute(x, 0, side_);
    } else if (columns_ == 1) {
      solveVector(x);
    } else {
      kTrsm(kDTypeOf<T>, 'R', form_.isLower == hasPackedRows() ? 'U' : 'L',
            hasPackedRows() ? 'N' : 'T', form_.hasUnitDiagonal ? 'U' : 'N', columns_, side_,
            blasOne(kDTypeOf<T>), a_.data, leading(), x, columns_);
    }
    return nullptr;
  }

 private:
  static constexpr int64_t kWidth = sizeof(T);

  T at(int64_t row, int64_t column) const { return *reinterpret_cast<T*>(a_.at(row, column)); }

  bool hasPackedRows() const { return a_.columnStride == kWidth; }

  int64_t leading() const { return (hasPackedRows() ? a_.rowStride : a_.columnStride) / kWidth; }

  void makeReadable() {
    const bool isPacked = hasPackedRows() || a_.rowStride == kWidth;
    if (isPacked && leading() >= side_ && leading() <= kMaxBlasInteger) return;
    if (!copy_) copy_.emplace(kDTypeOf<T>, side_, side_);
    copy_->load(a_.transposed());
    a_ = copy_->plane().transposed();
  }

  // Solves with the block of the diagonal from `begin` to `end`.
  void substitute(T* x, int64_t begin, int64_t end) const {
    for (int64_t step = begin; step < end; ++step) {
      const int64_t k = form_.isLower ? step : begin + end - 1 - step;
      const int64_t firstRow = form_.isLower ? k + 1 : begin;
      const int64_t endRow = form_.isLower ? end : k;
      for (T* column = x; column < x + columns_; ++column) {
        if (!form_.hasUnitDiagonal) column[k * columns_] /= at(k, k);
        const T solved = column[k * columns_];
        for (int64_t row = firstRow; row < endRow; ++row) {
          column[row * columns_] -= solved * at(row, k);
        }
      }
    }
  }

  // Takes the terms of some solved unknowns from the right-hand sides of some rows.
  void subtractTerms(T* x, int64_t row, int64_t rows, int64_t column, int64_t columns) const {
    if (rows == 0 || columns == 0) return;
    const bool isAcross = hasPackedRows();
    kGemv(kDTypeOf<T>, isAcross ? 'T' : 'N', isAcross ? columns : rows, isAcross ? rows : columns,
          minusOne(kDTypeOf<T>), a_.at(row, column), leading(), x + column, 1, blasOne(kDTypeOf<T>),
          x + row, 1);
  }

  // Each product is long in the direction in which the triangle is packed.
  void solveVector(T* x) const {
    const OneThread alone;
    for (int64_t done = 0; done < side_; done += kBandRows) {
      const int64_t count = std::min(kBandRows, side_ - done);
      const int64_t left = side_ - done - count;
      const int64_t begin = form_.isLower ? done : left;
      const int64_t end = begin + count;
      if (hasPackedRows()) subtractTerms(x, begin, count, form_.isLower ? 0 : end, done);
      substitute(x, begin, end);
      if (!hasPackedRows()) subtractTerms(x, form_.isLower ? end : 0, left, begin, count);
    }
  }

  Form form_;
  int64_t side_;
  int64_t columns_;
  Plane a_{};
  std::optional<WorkMatrix> copy_;
};

// Inputs: square matrices, and as many matrices of right-hand sides.
void solveTriangular(const Instruction& instruction) {
  const Matrices a(instruction.input(0));
  const Matrices b(instruction.input(1));
  require(a.rows == a.columns && b.rows == a.rows && b.count == a.count && b.dtype == a.dtype);
  const Results x(instruction.output(), a.dtype, a, b.rows, b.columns);
  const Form form{instruction.flagParam("isLower"), instruction.flagParam("hasUnitDiagonal")};
  const double sides = static_cast<double>(b.columns) / static_cast<double>(a.rows + 1);
  forEachShare(instruction, a, a.nanosEach(sides / 2), [&](Share& share) {
    visit(a.dtype, kFloats + kComplexes, [&]<class T>() {
      Substitution<T> substitution(form, b.rows, b.columns);
      while (share.next()) {
        const int64_t index = share.index();
        copyMatrix(b.dtype, x.at(index), b.at(index), b.rows, b.columns);
        share.report(substitution.solve(a.at(index), x.as<T>(index)));
      }
    });
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("solveTriangular", solveTriangular, {"isLower", "hasUnitDiagonal"});
});

}  // namespace
}  // namespace stridewise
