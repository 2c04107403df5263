#include <algorithm>

#include "blas/one_thread.h"
#include "kernels/linalg/batch.h"
#include "kernels/linalg/householder.h"
#include "runtime/op_table.h"

namespace stridewise {

STRIDEWISE_ROUTINE(kGesdd, gesdd, gesdd);

namespace {

// As LAPACK spells them.
enum class Vectors : char { kNone = 'N', kThin = 'S', kFull = 'A' };

// Below this, LAPACK's many short steps lose more to starting threads than they gain.
constexpr int64_t kMinTeamElements = 100'000;

// Divide and conquer, by LAPACK.
class Svd {
 public:
  Svd(DType dtype, int64_t rows, int64_t columns, Vectors vectors)
      : matrix(dtype, rows, columns),
        u(dtype, rows, countOf(vectors, rows, columns)),
        vh(dtype, countOf(vectors, columns, rows), columns),
        dtype_(dtype),
        rows_(rows),
        columns_(columns),
        vectors_(vectors),
        work_(dtype) {
    const auto side = static_cast<double>(std::min(rows, columns));
    const auto length = static_cast<double>(std::max(rows, columns));
    const double squared = vectors == Vectors::kNone ? 0 : side * side;
    // LAPACK works out its workspace in 32 bits.
    checkBlasSize(5 * squared + (vectors == Vectors::kNone ? 0 : side * length) + 200 * side);
    integers_ = workArray(DType::kInt32, 8 * side);
    if (!isComplex(dtype)) return;
    const double forVectors = std::max(5 * squared, 2 * squared + 2 * side * length);
    reals_ = workArray(partType(dtype), 7 * side + (vectors == Vectors::kNone ? 0 : forVectors));
  }

  // How many singular vectors of length `own` there are.
  static int64_t countOf(Vectors vectors, int64_t own, int64_t other) {
    if (vectors == Vectors::kNone) return 0;
    return vectors == Vectors::kFull ? own : std::min(own, other);
  }

  bool decompose(void* values) {
    if (rows_ == 0 || columns_ == 0) {
      u.setIdentity();
      vh.setIdentity();
      return true;
    }
    const OneThread alone(rows_ * columns_ < kMinTeamElements);
    return work_.run([&](void* work, int64_t size) {
      const auto call = [&](auto... arrays) {
        return kGesdd.succeeds(dtype_, static_cast<char>(vectors_), rows_, columns_, matrix.data(),
                               matrix.leading(), values, u.data(), u.leading(), vh.data(),
                               vh.leading(), work, size, arrays...);
      };
      return isComplex(dtype_) ? call(reals_.data(), integers_.data()) : call(integers_.data());
    });
  }

  WorkMatrix matrix;
  WorkMatrix u;
  WorkMatrix vh;

 private:
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  Vectors vectors_;
  LapackWorkspace work_;
  Scratch integers_;
  Scratch reals_;
};

// The matrices, and where their factors go.
struct Job {
  const Matrices& input;
  Vectors vectors;
  Results values;
  std::optional<Results> u;
  std::optional<Results> vh;
};

Problem decomposeOne(Svd& svd, const Job& job, int64_t index) {
  svd.matrix.load(job.input.at(index));
  if (!svd.matrix.isFinite()) return kNotFinite;
  if (!svd.decompose(job.values.at(index).data)) return kNoConvergence;
  if (job.u) svd.u.store(job.u->at(index));
  if (job.vh) svd.vh.store(job.vh->at(index));
  return nullptr;
}

void decomposeDirectly(Share& share, const Job& job) {
  Svd svd(job.input.dtype, job.input.rows, job.input.columns, job.vectors);
  while (share.next()) share.report(decomposeOne(svd, job, share.index()));
}

// With A = Q R and R = U S Vh, A's left vectors are Q U. A wide matrix is transposed first, which
// swaps its factors.
void decomposeThroughQr(Share& share, const Job& job) {
  const Matrices& a = job.input;
  const bool isWide = a.columns > a.rows;
  const int64_t length = std::max(a.rows, a.columns);
  const int64_t side = std::min(a.rows, a.columns);
  const int64_t count = Svd::countOf(job.vectors, length, side);
  const auto oriented = [&](const Plane& x) { return isWide ? x.transposed() : x; };
  Householder reflections(a.dtype, length, side,
                          job.u ? Householder::Blocks::kOne : Householder::Blocks::kSeveral);
  Svd svd(a.dtype, side, side, job.vectors);
  WorkMatrix left(a.dtype, length, count);
  while (share.next()) {
    const int64_t index = share.index();
    reflections.matrix().load(oriented(a.at(index)));
    if (!reflections.matrix().isFinite()) return share.report(kNotFinite);
    reflections.factor();
    svd.matrix.load(reflections.r().plane());
    if (!reflections.isFinite()) {
      // Something overflowed, which LAPACK avoids by scaling.
      Svd whole(a.dtype, a.rows, a.columns, job.vectors);
      share.report(decomposeOne(whole, job, index));
      continue;
    }
    if (!svd.decompose(job.values.at(index).data)) return share.report(kNoConvergence);
    if (!job.u || !job.vh) continue;
    left.setIdentity();
    left.load(svd.u.plane(), side, side);
    reflections.multiply(left, count, count);
    left.store(oriented((isWide ? *job.vh : *job.u).at(index)));
    svd.vh.store(oriented((isWide ? *job.u : *job.vh).at(index)));
  }
}

// Outputs: S, and optionally U and Vh. Parameter: whether those are square.
void svd(const Instruction& instruction) {
  const Matrices a(instruction.input());
  const int64_t side = std::min(a.rows, a.columns);
  Job job{a, Vectors::kNone, {instruction.output(0), partType(a.dtype), a, 1, side}, {}, {}};
  if (instruction.outputs.size() > 1) {
    job.vectors = instruction.flagParam("isFull") ? Vectors::kFull : Vectors::kThin;
    job.u.emplace(instruction.output(1), a.dtype, a, a.rows,
                  Svd::countOf(job.vectors, a.rows, a.columns));
    job.vh.emplace(instruction.output(2), a.dtype, a, Svd::countOf(job.vectors, a.columns, a.rows),
                   a.columns);
  }
  const bool isLong = Householder::shortens(std::max(a.rows, a.columns), side);
  forEachShare(instruction, a, a.nanosEach(20), [&](Share& share) {
    (isLong ? decomposeThroughQr : decomposeDirectly)(share, job);
  });
}

const OpFamily family([](OpTable& ops) { ops.define("svd", svd, {"isFull"}); });

}  // namespace
}  // namespace stridewise
