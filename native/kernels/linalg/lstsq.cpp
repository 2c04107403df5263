#include <algorithm>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/work_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGelsd, gelsd, gelsd);

namespace {

// The minimum-norm solution through singular values, by LAPACK.
class LeastSquares {
 public:
  LeastSquares(const Matrices& a, int64_t sides, double cutoff)
      : matrix(a.dtype, a.rows, a.columns),
        // LAPACK needs at least one right-hand side.
        solution(a.dtype, std::max(a.rows, a.columns), std::max<int64_t>(sides, 1)),
        a_(a),
        sides_(std::max<int64_t>(sides, 1)),
        cutoff_(cutoff),
        work_(a.dtype) {
    // Bounds on LAPACK's formulas, in which the depth of the recursion is below 32.
    const auto side = static_cast<double>(std::min(a.rows, a.columns));
    const double perSide = 400 + 3 * static_cast<double>(sides_);
    const double realCount = (side + 32) * perSide + static_cast<double>(a.columns * (1 + sides_));
    checkBlasSize(realCount + side * side);
    integers_ = workArray(DType::kInt32, 128 * side);
    if (isComplex(a.dtype)) reals_ = workArray(partType(a.dtype), realCount);
  }

  // Replaces the right-hand sides in `solution`. Returns the rank, or -1 without convergence.
  int solve(void* singularValues) {
    int rank = 0;
    if (a_.rows == 0 || a_.columns == 0) return rank;
    const auto single = static_cast<float>(cutoff_);
    const void* cutoff = &cutoff_;
    if (partType(a_.dtype) == DType::kFloat32) cutoff = &single;
    const bool hasConverged = work_.run([&](void* work, int64_t size) {
      const auto call = [&](auto... arrays) {
        return kGelsd.succeeds(a_.dtype, a_.rows, a_.columns, sides_, matrix.data(),
                               matrix.leading(), solution.data(), solution.leading(),
                               singularValues, cutoff, &rank, work, size, arrays...);
      };
      return isComplex(a_.dtype) ? call(reals_.data(), integers_.data()) : call(integers_.data());
    });
    return hasConverged ? rank : -1;
  }

  WorkMatrix matrix;
  WorkMatrix solution;

 private:
  const Matrices& a_;
  int64_t sides_;
  double cutoff_;
  Workspace work_;
  Scratch integers_;
  Scratch reals_;
};

// Inputs: matrices, and as many matrices of right-hand sides. Outputs: solutions, ranks and
// singular values. Parameter: the share of the largest singular value below which others count as
// zero.
void lstsq(const Instruction& instruction) {
  const Matrices a(instruction.input(0));
  const Matrices b(instruction.input(1));
  require(b.rows == a.rows && b.count == a.count && b.dtype == a.dtype);
  const Results x(instruction.output(0), a.dtype, a, a.columns, b.columns);
  const Results ranks(instruction.output(1), DType::kInt64, a, 1, 1);
  const Results values(instruction.output(2), partType(a.dtype), a, 1, std::min(a.rows, a.columns));
  const double cutoff = instruction.param(0);
  forEachShare(instruction, a, a.nanosEach(10), [&](Share& share) {
    LeastSquares problem(a, b.columns, cutoff);
    while (share.next()) {
      const int64_t index = share.index();
      problem.matrix.load(a.at(index));
      if (!problem.matrix.isFinite()) return share.report(kNotFinite);
      problem.solution.setZero();
      problem.solution.load(b.at(index), b.rows, b.columns);
      if (!problem.solution.isFinite()) return share.report("has NaN or infinity in its b");
      const int rank = problem.solve(values.at(index).data);
      if (rank < 0) return share.report(kNoConvergence);
      *ranks.as<int64_t>(index) = rank;
      problem.solution.store(x.at(index), a.columns, b.columns);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("lstsq", lstsq); });

}  // namespace
}  // namespace stridewise
