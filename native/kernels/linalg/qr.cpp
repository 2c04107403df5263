#include <algorithm>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/householder.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGeqr2, geqr2, geqr2);
STRIDEWISE_ROUTINE(kOrg2r, org2r, ung2r);

namespace {

// Up to here, the calls that build blocks of reflections cost more than the blocks save.
constexpr int64_t kMaxUnblockedSide = 12;

constexpr Problem kOverflows = "overflows";

// The matrices, and where their factors go.
struct Job {
  const Matrices& input;
  // The rows of R, and the columns of Q.
  int64_t inner;
  Results r;
  std::optional<Results> q;
};

void factorUnblocked(Share& share, const Job& job) {
  const Matrices& a = job.input;
  const int64_t side = std::min(a.rows, a.columns);
  WorkMatrix matrix(a.dtype, a.rows, a.columns);
  WorkMatrix basis(a.dtype, a.rows, job.inner);
  const WorkMatrix scales(a.dtype, side, 1);
  const Scratch work = workArray(a.dtype, kMaxUnblockedSide);
  while (share.next()) {
    matrix.load(a.at(share.index()));
    if (!matrix.isFinite()) return share.report(kNotFinite);
    require(kGeqr2.succeeds(a.dtype, a.rows, a.columns, matrix.data(), matrix.leading(),
                            scales.data(), work.data()));
    if (!matrix.isFinite() || (job.q && !scales.isFinite())) return share.report(kOverflows);
    if (job.q) {
      basis.load(matrix.plane(), a.rows, side);
      require(kOrg2r.succeeds(a.dtype, a.rows, job.inner, side, basis.data(), basis.leading(),
                              scales.data(), work.data()));
      basis.store(job.q->at(share.index()));
    }
    matrix.keep(Triangle::kUpper);
    matrix.store(job.r.at(share.index()), job.inner, a.columns);
  }
}

void factorInBlocks(Share& share, const Job& job) {
  const Matrices& a = job.input;
  Householder reflections(a.dtype, a.rows, a.columns);
  const bool isNarrow = a.areNarrow() && job.inner == a.columns && a.columns > 0;
  WorkMatrix basis(a.dtype, a.rows, job.q && !isNarrow ? job.inner : 0);
  while (share.next()) {
    reflections.matrix().load(a.at(share.index()));
    if (!reflections.matrix().isFinite()) return share.report(kNotFinite);
    reflections.factor();
    if (!(job.q ? reflections.isFinite() : reflections.r().isFinite()))
      return share.report(kOverflows);
    if (job.q && isNarrow) {
      reflections.storeNarrowQ(job.q->at(share.index()).data);
    } else if (job.q) {
      reflections.formQ(basis, job.inner);
      basis.store(job.q->at(share.index()));
    }
    const Plane r = job.r.at(share.index());
    reflections.r().store(r);
    std::fill(r.at(std::min(a.rows, a.columns), 0), r.at(job.inner, 0), std::byte{0});
  }
}

// Outputs: R, and optionally Q. Parameter: whether Q is square.
void qr(const Instruction& instruction) {
  const Matrices a(instruction.input());
  const int64_t inner = instruction.flagParam("isComplete") ? a.rows : std::min(a.rows, a.columns);
  Job job{a, inner, {instruction.output(0), a.dtype, a, inner, a.columns}, {}};
  if (instruction.outputs.size() > 1)
    job.q.emplace(instruction.output(1), a.dtype, a, a.rows, inner);
  const bool isSmall = std::max(a.rows, a.columns) <= kMaxUnblockedSide;
  forEachShare(instruction, a, a.nanosEach(3) + 500,
               [&](Share& share) { (isSmall ? factorUnblocked : factorInBlocks)(share, job); });
}

const OpFamily family([](OpTable& ops) { ops.define("qr", qr, {"isComplete"}); });

}  // namespace
}  // namespace stridewise
