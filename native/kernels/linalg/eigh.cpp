#include "kernels/linalg/batch.h"
#include "kernels/linalg/work_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kSyevd, syevd, heevd);

namespace {

// Outputs: eigenvalues, and optionally eigenvectors. Parameter: whether the upper triangle is read.
void eigh(const Instruction& instruction) {
  const Matrices a(instruction.input());
  require(a.rows == a.columns);
  const Results values(instruction.output(0), partType(a.dtype), a, 1, a.rows);
  std::optional<Results> vectors;
  if (instruction.outputs.size() > 1) {
    vectors.emplace(instruction.output(1), a.dtype, a, a.rows, a.rows);
  }
  const Triangle triangle = instruction.flagParam("isUpper") ? Triangle::kUpper : Triangle::kLower;
  forEachShare(instruction, a, a.nanosEach(10), [&](Share& share) {
    WorkMatrix matrix(a.dtype, a.rows, a.rows);
    const int64_t integerCount = 3 + 5 * a.rows;
    const int64_t realCount = 1 + 6 * a.rows + (vectors ? 2 * a.rows * a.rows : 0);
    checkBlasSize(static_cast<double>(realCount));
    const Scratch integers = workArray(DType::kInt32, static_cast<double>(integerCount));
    const Scratch reals =
        workArray(partType(a.dtype), isComplex(a.dtype) ? static_cast<double>(realCount) : 0);
    LapackWorkspace workspace(a.dtype);
    while (share.next()) {
      matrix.load(a.at(share.index()));
      matrix.keep(triangle);
      if (!matrix.isFinite()) return share.report(kNotFinite);
      const bool hasConverged = workspace.run([&](void* work, int64_t size) {
        const auto call = [&](auto... arrays) {
          return kSyevd.succeeds(a.dtype, vectors ? 'V' : 'N', static_cast<char>(triangle), a.rows,
                                 matrix.data(), matrix.leading(), values.at(share.index()).data,
                                 work, size, arrays..., integers.data(), integerCount);
        };
        return isComplex(a.dtype) ? call(reals.data(), realCount) : call();
      });
      if (!hasConverged) return share.report(kNoConvergence);
      if (vectors) matrix.store(vectors->at(share.index()));
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("eigh", eigh, {"isUpper"}); });

}  // namespace
}  // namespace stridewise
