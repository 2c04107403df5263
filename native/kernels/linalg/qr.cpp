#include <algorithm>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/householder.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// Outputs: R, and optionally Q. Parameter: whether Q is square.
void qr(const Instruction& instruction) {
  const Matrices a(instruction.input());
  const int64_t inner = instruction.flagParam(0) ? a.rows : std::min(a.rows, a.columns);
  const Results r(instruction.output(0), a.dtype, a, inner, a.columns);
  std::optional<Results> q;
  if (instruction.outputs.size() > 1) q.emplace(instruction.output(1), a.dtype, a, a.rows, inner);
  forEachShare(instruction, a, a.nanosEach(3), [&](Share& share) {
    Householder reflections(a.dtype, a.rows, a.columns);
    WorkMatrix& matrix = reflections.matrix();
    WorkMatrix basis(a.dtype, a.rows, q ? inner : 0);
    while (share.next()) {
      matrix.load(a.at(share.index()));
      if (!matrix.isFinite()) return share.report(kNotFinite);
      reflections.factor();
      if (q) {
        reflections.formQ(basis, inner);
        basis.store(q->at(share.index()));
      }
      matrix.keep(Triangle::kUpper);
      matrix.store(r.at(share.index()), inner, a.columns);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("qr", qr); });

}  // namespace
}  // namespace stridewise
