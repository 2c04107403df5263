#include "kernels/linalg/batch.h"
#include "kernels/linalg/lu.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

template <class T>
void solveShare(Share& share, const Matrices& a, const Matrices& b, const Results& x,
                bool allowsSingular) {
  Lu<T> lu(a.rows);
  WorkMatrix solution(b.dtype, b.rows, b.columns);
  const std::byte* factored = nullptr;
  auto outcome = LuOutcome::kUndefined;
  while (share.next()) {
    const int64_t index = share.index();
    const Plane matrix = a.at(index);
    // A broadcast matrix is factored once.
    if (matrix.data != factored) outcome = lu.factor(matrix);
    factored = matrix.data;
    if (outcome == LuOutcome::kSingular && !allowsSingular) return share.report("is singular");
    if (outcome != LuOutcome::kRegular) {
      const T filler = outcome == LuOutcome::kSingular ? T{0} : notANumber<T>();
      std::fill_n(x.as<T>(index), b.rows * b.columns, filler);
      continue;
    }
    solution.load(b.at(index));
    lu.solve(solution, b.columns);
    solution.store(x.at(index));
  }
}

// Inputs: square matrices, and as many matrices of right-hand sides. Parameter: whether a singular
// matrix gives zeros, and not a fault.
void solve(const Instruction& instruction) {
  const Matrices a(instruction.input(0));
  const Matrices b(instruction.input(1));
  require(a.rows == a.columns && b.rows == a.rows && b.count == a.count && b.dtype == a.dtype);
  const Results x(instruction.output(), a.dtype, a, b.rows, b.columns);
  const double sides = static_cast<double>(b.columns) / static_cast<double>(a.rows + 1);
  forEachShare(instruction, a, a.nanosEach(0.5 + sides), [&](Share& share) {
    visit(a.dtype, kFloats + kComplexes, [&]<class T>() {
      solveShare<T>(share, a, b, x, instruction.flagParam("zerosIfSingular"));
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("solve", solve, {"zerosIfSingular"}); });

}  // namespace
}  // namespace stridewise
