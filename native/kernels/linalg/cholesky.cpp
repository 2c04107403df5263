#include <cmath>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/work_matrix.h"
#include "kernels/support/complex_math.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kPotrf, potrf, potrf);

namespace {

// Up to here, LAPACK's calls cost more than their work.
constexpr int64_t kMaxSmallSide = 16;

// Factors the upper triangle in place, and returns whether every pivot was positive.
template <class T>
bool factorSmall(const Plane upper, int64_t side) {
  const auto at = [=](int64_t row, int64_t column) -> T& {
    return *reinterpret_cast<T*>(upper.at(row, column));
  };
  for (int64_t row = 0; row < side; ++row) {
    const auto remainder = [=](int64_t column) {
      T sum = at(row, column);
      for (int64_t k = 0; k < row; ++k) {
        if constexpr (kIsComplex<T>) {
          sum -= complexMultiply(std::conj(at(k, row)), at(k, column));
        } else {
          sum -= at(k, row) * at(k, column);
        }
      }
      return sum;
    };
    const auto square = std::real(remainder(row));
    if (!(square > 0)) return false;
    const auto pivot = std::sqrt(square);
    at(row, row) = pivot;
    for (int64_t column = row + 1; column < side; ++column)
      at(row, column) = remainder(column) / pivot;
  }
  return true;
}

bool factor(DType dtype, const WorkMatrix& matrix, int64_t side, Triangle triangle) {
  if (side > kMaxSmallSide) {
    return kPotrf.succeeds(dtype, static_cast<char>(triangle), side, matrix.data(),
                           matrix.leading());
  }
  const Plane upper = triangle == Triangle::kUpper ? matrix.plane() : matrix.plane().transposed();
  bool isDefinite = false;
  visit(dtype, kFloats + kComplexes, [&]<class T>() { isDefinite = factorSmall<T>(upper, side); });
  return isDefinite;
}

// Parameter: whether the upper triangle is read and returned.
void cholesky(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  const Results factors(instruction.output(), a.dtype, a, a.rows, a.rows);
  const Triangle triangle = instruction.flagParam("isUpper") ? Triangle::kUpper : Triangle::kLower;
  forEachShare(instruction, a, a.nanosEach(0.3), [&](Share& share) {
    WorkMatrix matrix(a.dtype, a.rows, a.rows);
    while (share.next()) {
      matrix.load(a.at(share.index()));
      matrix.keep(triangle);
      if (!matrix.isFinite()) return share.report(kNotFinite);
      // A factor that overflows belongs to an indefinite matrix, but its NaN passes OpenBLAS's
      // test.
      if (!factor(a.dtype, matrix, a.rows, triangle) || !matrix.isFinite()) {
        return share.report("is not positive definite");
      }
      matrix.store(factors.at(share.index()));
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("cholesky", cholesky, {"isUpper"}); });

}  // namespace
}  // namespace stridewise
