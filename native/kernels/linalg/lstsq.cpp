#include <algorithm>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/householder.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGelsd, gelsd, gelsd);

namespace {

// The minimum-norm solution through singular values, by LAPACK.
class LeastSquares {
 public:
  LeastSquares(DType dtype, int64_t rows, int64_t columns, int64_t sides, double cutoff)
      : matrix(dtype, rows, columns),
        // LAPACK needs at least one right-hand side.
        solution(dtype, std::max(rows, columns), std::max<int64_t>(sides, 1)),
        dtype_(dtype),
        rows_(rows),
        columns_(columns),
        sides_(std::max<int64_t>(sides, 1)),
        cutoff_(cutoff),
        work_(dtype) {
    // Bounds on LAPACK's formulas, in which the depth of the recursion is below 32.
    const auto side = static_cast<double>(std::min(rows, columns));
    const double perSide = 400 + 3 * static_cast<double>(sides_);
    const double realCount = (side + 32) * perSide + static_cast<double>(columns * (1 + sides_));
    checkBlasSize(realCount + side * side);
    integers_ = workArray(DType::kInt32, 128 * side);
    if (isComplex(dtype)) reals_ = workArray(partType(dtype), realCount);
  }

  // Replaces the right-hand sides in `solution`. Returns the rank, or -1 without convergence.
  int solve(void* singularValues) {
    int rank = 0;
    if (rows_ == 0 || columns_ == 0) return rank;
    const auto single = static_cast<float>(cutoff_);
    const void* cutoff = &cutoff_;
    if (partType(dtype_) == DType::kFloat32) cutoff = &single;
    const bool hasConverged = work_.run([&](void* work, int64_t size) {
      const auto call = [&](auto... arrays) {
        return kGelsd.succeeds(dtype_, rows_, columns_, sides_, matrix.data(), matrix.leading(),
                               solution.data(), solution.leading(), singularValues, cutoff, &rank,
                               work, size, arrays...);
      };
      return isComplex(dtype_) ? call(reals_.data(), integers_.data()) : call(integers_.data());
    });
    return hasConverged ? rank : -1;
  }

  WorkMatrix matrix;
  WorkMatrix solution;

 private:
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  int64_t sides_;
  double cutoff_;
  LapackWorkspace work_;
  Scratch integers_;
  Scratch reals_;
};

// The equations, and where their answers go.
struct Job {
  const Matrices& a;
  const Matrices& b;
  double cutoff;
  Results x;
  Results ranks;
  Results values;

  Problem load(int64_t index, WorkMatrix& matrix, WorkMatrix& sides,
               bool transposes = false) const {
    matrix.load(transposes ? a.at(index).transposed() : a.at(index));
    if (!matrix.isFinite()) return kNotFinite;
    sides.setZero();
    sides.load(b.at(index), b.rows, b.columns);
    return sides.isFinite() ? nullptr : "has NaN or infinity in its b";
  }

  // Writes all but the solution.
  Problem solve(int64_t index, LeastSquares& problem) const {
    const int rank = problem.solve(values.at(index).data);
    *ranks.as<int64_t>(index) = rank;
    return rank < 0 ? kNoConvergence : nullptr;
  }

  void store(int64_t index, const WorkMatrix& solution) const {
    solution.store(x.at(index), a.columns, b.columns);
  }

  Problem solveWhole(int64_t index, LeastSquares& problem) const {
    if (const Problem fault = load(index, problem.matrix, problem.solution)) return fault;
    const Problem fault = solve(index, problem);
    store(index, problem.solution);
    return fault;
  }

  // For after an overflow, which LAPACK avoids by scaling.
  Problem solveAnew(int64_t index) const {
    LeastSquares whole(a.dtype, a.rows, a.columns, b.columns, cutoff);
    return solveWhole(index, whole);
  }
};

void solveDirectly(Share& share, const Job& job) {
  LeastSquares problem(job.a.dtype, job.a.rows, job.a.columns, job.b.columns, job.cutoff);
  while (share.next()) share.report(job.solveWhole(share.index(), problem));
}

// With A = Q R, the solution is that of R x = Qᴴ b, and R has the singular values of A.
void solveTall(Share& share, const Job& job) {
  const Matrices& a = job.a;
  Householder reflections(a.dtype, a.rows, a.columns);
  WorkMatrix sides(a.dtype, a.rows, job.b.columns);
  LeastSquares problem(a.dtype, a.columns, a.columns, job.b.columns, job.cutoff);
  while (share.next()) {
    const int64_t index = share.index();
    if (const Problem fault = job.load(index, reflections.matrix(), sides)) {
      return share.report(fault);
    }
    reflections.factor();
    reflections.multiplyByAdjoint(sides, job.b.columns);
    problem.matrix.load(reflections.r().plane());
    problem.solution.setZero();
    problem.solution.load(sides.plane(), a.columns, job.b.columns);
    if (reflections.isFinite() && problem.solution.isFinite()) {
      share.report(job.solve(index, problem));
      job.store(index, problem.solution);
    } else {
      share.report(job.solveAnew(index));
    }
  }
}

// With Aᵀ = Q R, the shortest solution is conj(Q) y, where y is that of Rᵀ y = b.
void solveWide(Share& share, const Job& job) {
  const Matrices& a = job.a;
  Householder reflections(a.dtype, a.columns, a.rows);
  WorkMatrix solution(a.dtype, a.columns, job.b.columns);
  LeastSquares problem(a.dtype, a.rows, a.rows, job.b.columns, job.cutoff);
  while (share.next()) {
    const int64_t index = share.index();
    if (const Problem fault = job.load(index, reflections.matrix(), problem.solution, true)) {
      return share.report(fault);
    }
    reflections.factor();
    if (!reflections.isFinite()) {
      share.report(job.solveAnew(index));
      continue;
    }
    problem.matrix.load(reflections.r().plane().transposed());
    if (const Problem fault = job.solve(index, problem)) return share.report(fault);
    problem.solution.conjugate();
    solution.setZero();
    solution.load(problem.solution.plane(), a.rows, job.b.columns);
    reflections.multiply(solution, job.b.columns, a.rows);
    solution.conjugate();
    job.store(index, solution);
    if (!solution.isFinite()) share.report(job.solveAnew(index));
  }
}

// Inputs: matrices, and as many matrices of right-hand sides. Outputs: solutions, ranks and
// singular values. Parameter: the share of the largest singular value below which others count as
// zero.
void lstsq(const Instruction& instruction) {
  const Matrices a(instruction.input(0));
  const Matrices b(instruction.input(1));
  require(b.rows == a.rows && b.count == a.count && b.dtype == a.dtype);
  const Job job{a,
                b,
                instruction.param("cutoff"),
                {instruction.output(0), a.dtype, a, a.columns, b.columns},
                {instruction.output(1), DType::kInt64, a, 1, 1},
                {instruction.output(2), partType(a.dtype), a, 1, std::min(a.rows, a.columns)}};
  forEachShare(instruction, a, a.nanosEach(10), [&](Share& share) {
    if (Householder::shortens(a.rows, a.columns)) return solveTall(share, job);
    if (Householder::shortens(a.columns, a.rows)) return solveWide(share, job);
    solveDirectly(share, job);
  });
}

const OpFamily family([](OpTable& ops) { ops.define("lstsq", lstsq, {"cutoff"}); });

}  // namespace
}  // namespace stridewise
