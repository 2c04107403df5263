#include "kernels/linalg/batch.h"
#include "kernels/linalg/work_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kPotrf, potrf, potrf);

namespace {

// Parameter: whether the upper triangle is read and returned.
void cholesky(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  const Results factors(instruction.output(), a.dtype, a, a.rows, a.rows);
  const Triangle triangle = instruction.flagParam(0) ? Triangle::kUpper : Triangle::kLower;
  forEachShare(instruction, a, a.nanosEach(0.3), [&](Share& share) {
    WorkMatrix matrix(a.dtype, a.rows, a.rows);
    while (share.next()) {
      matrix.load(a.at(share.index()));
      matrix.keep(triangle);
      if (!matrix.isFinite()) return share.report(kNotFinite);
      // A factor that overflows belongs to an indefinite matrix, but its NaN passes OpenBLAS's
      // test.
      if (!kPotrf.succeeds(a.dtype, static_cast<char>(triangle), a.rows, matrix.data(),
                           matrix.leading()) ||
          !matrix.isFinite()) {
        return share.report("is not positive definite");
      }
      matrix.store(factors.at(share.index()));
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("cholesky", cholesky); });

}  // namespace
}  // namespace stridewise
