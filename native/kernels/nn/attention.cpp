// softmax(scale q kᵀ + mask) v. A few queries meet a block of keys at a time, so only their scores
// are ever stored. The keys are cut the same way for every query, whichever thread has it.

#include <cstring>
#include <limits>

#include "blas/blas.h"
#include "kernels/nn/attention_softmax.h"
#include "kernels/products/inner_loops.h"
#include "kernels/products/packed/block_product.h"
#include "kernels/support/cut.h"
#include "kernels/support/task_queue.h"
#include "runtime/loop.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

// A task has enough queries to pay for packing the keys and values.
constexpr int64_t kMaxTaskQueries = 384;
// The scores of this many queries and keys stay in the L1 cache.
constexpr int64_t kQueriesAtOnce = int64_t{4} * kStripRows;
constexpr int64_t kKeysAtOnce = 256;
// Half of each block on the diagonal is computed in vain, so causal attention has smaller ones.
constexpr int64_t kCausalKeysAtOnce = 128;
// Fewer queries do not pay for packing, and read the keys and values where they lie.
constexpr int64_t kMinPackingQueries = 3;
// The cost of a score's weight, in multiplications.
constexpr double kWeighingCost = 32;

struct Problem {
  DType sumType;
  int64_t queries;
  int64_t keys;
  int64_t depth;
  // Of a value.
  int64_t width;
  double scale;
  bool isCausal;

  int64_t keysAtOnce() const { return std::min(isCausal ? kCausalKeysAtOnce : kKeysAtOnce, keys); }
};

struct Head {
  Matrix out;
  Matrix queries;
  Matrix keys;
  Matrix values;
  std::optional<Matrix> mask;
};

struct HeadFactors {
  StoredFactor queries;
  StoredFactor keys;
  StoredFactor values;

  explicit HeadFactors(const Head& head)
      : queries({head.queries, 0}), keys({head.keys, 0}), values({head.values.transposed(), 0}) {}
};

// Some neighbouring rows of a head's matrices.
struct Span {
  int64_t first;
  int64_t count;
};

// The two products of one head, on a block of keys at a time.
class HeadProducts {
 public:
  HeadProducts(const Problem& problem, const Head& any) : problem_(problem) {
    const DType sumType = problem.sumType;
    const bool areReadable = any.keys.hasPackedRows() && any.values.hasPackedRows();
    keyLoops_ = innerLoops(any.keys.dtype, sumType);
    valueLoops_ = innerLoops(any.values.dtype, sumType);
    if (problem.queries < kMinPackingQueries && areReadable && keyLoops_ && valueLoops_) {
      query_ = Scratch(problem.depth * itemSize(sumType));
      return;
    }
    const Format& format = floatFormat(sumType);
    scoring_.emplace(format, kQueriesAtOnce, problem.keysAtOnce(), problem.depth);
    const int64_t columns = std::min(problem.width, kMaxBlockColumns);
    mixing_.emplace(format, kQueriesAtOnce, columns, problem.keysAtOnce());
  }

  // Both must last until the next start.
  void start(const Head& head, const HeadFactors& factors) {
    head_ = &head;
    factors_ = &factors;
    // The factors may lie where the last head's did, so each head is an item of its own.
    ++item_;
  }

  void score(Span queries, Span keys, const Plane& scores) {
    if (scoring_) {
      scoring_->pack(factors_->keys, {item_, keys.first, keys.count, 0, problem_.depth});
      scoring_->multiply(factors_->queries,
                         {item_, queries.first, queries.count, 0, problem_.depth}, scores, false);
      return;
    }
    const Matrix query = Matrix::packedAt(problem_.sumType, query_.data(), 0);
    for (int64_t at = 0; at < queries.count; ++at) {
      convertMatrix(query, head_->queries.from(queries.first + at, 0), 1, problem_.depth);
      keyLoops_->dots(scores.at(at, 0), head_->keys.plane.from(keys.first, 0), query.plane,
                      keys.count, problem_.depth);
    }
  }

  // Adds the values, each times its weight, to `sums`.
  void mix(const Matrix& weights, int64_t queries, Span keys, const Plane& sums) {
    if (!mixing_) {
      return valueLoops_->panel(sums, weights.plane, head_->values.plane.from(keys.first, 0),
                                queries, problem_.width, keys.count, true);
    }
    for (int64_t first = 0; first < problem_.width; first += kMaxBlockColumns) {
      const int64_t columns = std::min(kMaxBlockColumns, problem_.width - first);
      mixing_->pack(factors_->values, {item_, first, columns, keys.first, keys.count});
      mixing_->multiply(StoredFactor({weights, 0}), {0, 0, queries, 0, keys.count},
                        sums.from(0, first), true);
    }
  }

 private:
  const Problem& problem_;
  const Head* head_ = nullptr;
  const HeadFactors* factors_ = nullptr;
  int64_t item_ = 0;
  std::optional<BlockProduct> scoring_;
  std::optional<BlockProduct> mixing_;
  const InnerLoops* keyLoops_;
  const InnerLoops* valueLoops_;
  Scratch query_;
};

// One thread's working memory.
class Attender {
 public:
  Attender(const Problem& problem, const Head& any, int64_t mostQueries)
      : problem_(problem),
        products_(problem, any),
        scoreMemory_(kQueriesAtOnce * kScorePitch * itemSize(problem.sumType)),
        sumMemory_(mostQueries * problem.width * itemSize(problem.sumType)),
        scores_(Matrix::packedAt(problem.sumType, scoreMemory_.data(), kScorePitch)),
        sums_(Matrix::packedAt(problem.sumType, sumMemory_.data(), problem.width)) {}

  void attend(const Head& head, Span queries) {
    const HeadFactors factors(head);
    products_.start(head, factors);
    std::memset(sums_.plane.data, 0, queries.count * sums_.plane.rowStride);
    for (int64_t at = 0; at < queries.count; ++at)
      states_[at] = {-std::numeric_limits<double>::infinity(), 0, sums_.plane.at(at, 0)};
    const int64_t end = queries.first + queries.count;
    for (int64_t key = 0; key < problem_.keys; key += problem_.keysAtOnce()) {
      JobScope::throwIfCancelled();
      const Span keys{key, std::min(problem_.keysAtOnce(), problem_.keys - key)};
      const int64_t first = problem_.isCausal ? std::max(queries.first, key) : queries.first;
      for (int64_t query = first; query < end; query += kQueriesAtOnce) {
        addBlock(head, {query, std::min(kQueriesAtOnce, end - query)}, keys, query - queries.first);
      }
    }
    visit(problem_.sumType, kFloats, [&]<class T>() { divideByTotals<T>(queries.count); });
    convertMatrix(head.out.from(queries.first, 0), sums_, queries.count, problem_.width);
  }

 private:
  // It is no power of two, which spreads the rows over the cache's sets.
  static constexpr int64_t kScorePitch = kKeysAtOnce + 16;

  // `place` is that of the first query among the task's.
  void addBlock(const Head& head, Span queries, Span keys, int64_t place) {
    products_.score(queries, keys, scores_.plane);
    for (int64_t at = 0; at < queries.count; ++at) {
      const int64_t query = queries.first + at;
      const int64_t visible =
          problem_.isCausal ? std::min(query + 1 - keys.first, keys.count) : keys.count;
      ScoreBlock block{scores_.plane.at(at, 0), keys.count, visible,
                       problem_.scale,          nullptr,    nullptr};
      if (head.mask) block.setMask(head.mask->from(query, keys.first), problem_.sumType, maskRow_);
      weigh_(block, states_[place + at], problem_.width);
    }
    products_.mix(scores_, queries.count, keys, sums_.plane.from(place, 0));
  }

  template <class T>
  void divideByTotals(int64_t queries) const {
    for (const RunningSoftmax& state : std::span(states_, queries)) {
      const std::span sums(reinterpret_cast<T*>(state.sums), problem_.width);
      // As in PyTorch, a query that sees no key gives zeros.
      if (state.total == 0) {
        std::ranges::fill(sums, 0);
        continue;
      }
      const auto factor = static_cast<T>(1 / state.total);
      for (T& sum : sums) sum *= factor;
    }
  }

  const Problem& problem_;
  HeadProducts products_;
  Weigher weigh_ = weigherOf(problem_.sumType);
  Scratch scoreMemory_;
  Scratch sumMemory_;
  Matrix scores_;
  Matrix sums_;
  RunningSoftmax states_[kMaxTaskQueries];
  alignas(kCacheLine) std::byte maskRow_[kKeysAtOnce * sizeof(double)];
};

int64_t rowsOf(const View& view) { return view.shape[view.rank - 2]; }
int64_t columnsOf(const View& view) { return view.shape[view.rank - 1]; }

Problem problemOf(const Instruction& instruction) {
  const View& out = instruction.output();
  require(out.rank >= 2 && instruction.inputs.size() <= 4);
  for (const View& input : instruction.inputs) require(input.rank >= 2);
  const View& queries = instruction.input(0);
  const View& keys = instruction.input(1);
  const View& values = instruction.input(2);
  require(rowsOf(queries) == rowsOf(out) && columnsOf(queries) == columnsOf(keys));
  require(rowsOf(values) == rowsOf(keys) && columnsOf(values) == columnsOf(out));
  for (const View& mask : instruction.inputs.subspan(3)) {
    require(rowsOf(mask) == rowsOf(queries) && columnsOf(mask) == rowsOf(keys));
  }
  return {instruction.flagParam("isDouble") ? DType::kFloat64 : DType::kFloat32,
          rowsOf(queries),
          rowsOf(keys),
          columnsOf(queries),
          columnsOf(values),
          instruction.param("scale"),
          instruction.flagParam("isCausal")};
}

// Inputs: the queries, keys and values, and perhaps a mask. Their leading axes broadcast to the
// output's.
void attention(const Instruction& instruction) {
  const Problem problem = problemOf(instruction);
  if (instruction.output().size() == 0) return;
  std::vector<View> views{instruction.output()};
  views.insert(views.end(), instruction.inputs.begin(), instruction.inputs.end());
  std::vector<Matrix> matrices;
  std::vector<const View*> leading;
  for (View& view : views) {
    matrices.push_back(Matrix::of(view));
    view.rank -= 2;
    leading.push_back(&view);
  }
  const Loop heads(leading);
  const auto headAt = [&](int64_t position) {
    const Cursor cursor(heads, position);
    const auto matrixAt = [&](size_t at) {
      Matrix matrix = matrices[at];
      matrix.plane.data = cursor.data()[at];
      return matrix;
    };
    Head head{matrixAt(0), matrixAt(1), matrixAt(2), matrixAt(3), {}};
    if (matrices.size() > 4) head.mask = matrixAt(4);
    return head;
  };

  const double scores = static_cast<double>(heads.size) *
                        static_cast<double>(std::max<int64_t>(problem.queries, kStripRows)) *
                        static_cast<double>(problem.keys);
  const double nanos = scores * nanosPerMultiply(problem.sumType) *
                       (static_cast<double>(problem.depth + problem.width) + kWeighingCost);
  Cut queries(problem.queries, kQueriesAtOnce, kMaxTaskQueries);
  const int64_t threads = threadsFor(nanos);
  while (!isSharedEvenly(heads.size * queries.parts, threads) && queries.canBeFiner())
    ++queries.parts;
  shareTasks(heads.size * queries.parts, nanos, [&](TaskQueue& queue) {
    Attender attender(problem, headAt(0), queries.longest());
    while (const auto task = queue.next()) {
      // Under a causal mask the last queries take longest, so they go first.
      const Range part = queries.at(queries.parts - 1 - *task % queries.parts);
      attender.attend(headAt(*task / queries.parts), {part.first, part.length()});
    }
  });
}

const OpFamily family([](OpTable& ops) {
  ops.define("attention", attention, {"isDouble", "scale", "isCausal"});
});

}  // namespace
}  // namespace stridewise
