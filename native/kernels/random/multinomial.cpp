#include <algorithm>
#include <bit>
#include <memory>
#include <span>
#include <vector>

#include "kernels/random/binomial.h"
#include "kernels/random/compensated_sum.h"
#include "kernels/random/vectors.h"
#include "kernels/random/whole.h"
#include "runtime/memory_limit.h"
#include "runtime/op_table.h"

namespace stridewise::random {
namespace {

// Setting up a binomial costs as much as a draw, and the same few parameters keep coming back.
class RecentBinomials {
 public:
  explicit RecentBinomials(int64_t draws)
      : entries_(std::bit_floor(static_cast<size_t>(std::min<int64_t>(draws, 256))), Entry(0, 0)) {}

  const Binomial& of(size_t outcome, int64_t trials, double p) {
    Entry& entry = entries_[(static_cast<size_t>(trials) + 97 * outcome) & (entries_.size() - 1)];
    if (entry.trials != trials || entry.p != p) std::construct_at(&entry, trials, p);
    return entry.sampler;
  }

 private:
  struct Entry {
    Entry(int64_t trials, double p) : trials(trials), p(p), sampler(trials, p) {}

    int64_t trials;
    double p;
    Binomial sampler;
  };

  std::vector<Entry> entries_;
};

// Each count is a binomial draw from the trials that the earlier outcomes have left.
class Multinomial {
 public:
  Multinomial(int64_t outcomes, int64_t draws) : chances_(outcomes - 1), binomials_(draws) {}

  // The last probability is checked but not used: that outcome takes whatever remains.
  void setProbabilities(const std::byte* data, int64_t stride) {
    const auto read = [=](int64_t at) {
      const double p = *reinterpret_cast<const double*>(data + at * stride);
      if (!(p >= 0 && p <= 1)) refuse("pvals must hold probabilities", p);
      return p;
    };
    CompensatedSum total;
    double rest = 1;
    for (int64_t at = 0; at < std::ssize(chances_); ++at) {
      const double p = read(at);
      chances_[at] = p < rest ? p / rest : 1;
      rest -= p;
      total.add(p);
    }
    read(std::ssize(chances_));
    if (total.value > 1 + 1e-12) {
      refuse("pvals without the last must sum to at most 1", total.value);
    }
  }

  HWY_FLATTEN void draw(Stream& stream, int64_t trials, std::span<int64_t> counts) {
    std::ranges::fill(counts, 0);
    for (size_t at = 0; at < chances_.size() && trials > 0; ++at) {
      trials -= counts[at] = binomials_.of(at, trials, chances_[at])(stream);
    }
    counts.back() = trials;
  }

 private:
  // Of each outcome, given that it is none of the earlier ones.
  WeighedVector<double> chances_;
  RecentBinomials binomials_;
};

// Inputs: n, and pvals with the outcomes along its last axis. Both broadcast to the draws.
void multinomial(const Instruction& instruction) {
  const View& output = instruction.output();
  const Vectors<int64_t> vectors(output, DType::kInt64);
  const View& n = instruction.input(0);
  const View& pvals = instruction.input(1);
  const int last = pvals.rank - 1;
  require(holdsParameters(n) && pvals.dtype == DType::kFloat64 && last >= 0);
  require(vectors.length() > 0 && pvals.shape[last] == vectors.length());
  if (vectors.count() == 0) return;
  const View draws = output.withoutAxis(output.rank - 1);
  const View lists = pvals.withoutAxis(last);
  const Loop loop({&draws, &n, &lists});
  Multinomial sampler(vectors.length(), vectors.count());
  withStream(instruction, [&](Stream& stream) {
    RunCursor<3> cursor(loop, 0);
    const std::byte* current = nullptr;
    for (int64_t row = 0; row < vectors.count(); ++row) {
      const auto [_, trials, list] = cursor.take();
      if (list != current) sampler.setProbabilities(current = list, pvals.strides[last]);
      const Parameter count{*reinterpret_cast<const uint64_t*>(trials), n.dtype};
      sampler.draw(stream, countOf(count, kTrialsRule), vectors[row]);
    }
  });
}

const OpFamily family([](OpTable& ops) { ops.define("randomMultinomial", multinomial); });

}  // namespace
}  // namespace stridewise::random
