// The derivative of attention. It computes the weights of a block of queries again, so only that
// block's scores are ever stored. A head's blocks are taken in order, whichever thread has it.

#include <cstring>
#include <limits>
#include <vector>

#include "blas/blas.h"
#include "kernels/nn/attention_softmax.h"
#include "kernels/products/packed/store_epilogue.h"
#include "kernels/support/task_queue.h"
#include "runtime/loop.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/nn/attention_gradient.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/models/segments-inl.h"
#include "kernels/support/vector_op-inl.h"

HWY_BEFORE_NAMESPACE();
namespace stridewise::HWY_NAMESPACE {
namespace {

constexpr int64_t kQueriesAtOnce = int64_t{24} * kStripRows;
constexpr int64_t kWidestLanes = 16;
constexpr double kNanosPerWeight = 0.5;

struct Problem {
  int64_t queries;
  int64_t keys;
  int64_t depth;
  // Of a value.
  int64_t width;
  double scale;
  bool isCausal;
};

struct Head {
  Matrix queries;
  Matrix keys;
  Matrix values;
  Matrix cotangent;
  std::optional<Matrix> mask;
  Matrix ofQueries;
  Matrix ofKeys;
  Matrix ofValues;
  std::optional<Matrix> ofMask;
};

// Adds a product to a matrix with packed rows.
template <class T>
class AddEpilogue : public Epilogue {
 public:
  explicit AddEpilogue(const Matrix& totals) : totals_(totals.plane) {}

  void finish(const ResultBlock& block, const Matrix& sums) const override {
    for (int64_t row = 0; row < block.rows; ++row) {
      T* total = reinterpret_cast<T*>(totals_.at(block.row + row, block.column));
      const T* part = reinterpret_cast<const T*>(sums.plane.at(row, 0));
      for (int64_t at = 0; at < block.columns; ++at) total[at] += part[at];
    }
  }

 private:
  Plane totals_;
};

// Makes one query's weights add up to 1, and turns their cotangents into those of its scores. Both
// have room for whole vectors.
template <class T>
void pullSoftmax(T* weights, T* slopes, int64_t count) {
  const TagOf<T> d;
  double total = 0;
  double products = 0;
  for (int64_t start = 0; start < count; start += kSegment) {
    auto someTotal = hn::Zero(d);
    auto someProducts = hn::Zero(d);
    for (int64_t at = start; at < std::min(start + kSegment, count); at += lanesOf(d)) {
      const auto weight = loadPadded(d, weights + at, count - at, hn::Zero(d));
      someTotal = someTotal + weight;
      someProducts =
          hn::MulAdd(weight, loadPadded(d, slopes + at, count - at, hn::Zero(d)), someProducts);
    }
    total += hn::ReduceSum(d, someTotal);
    products += hn::ReduceSum(d, someProducts);
  }
  // A query that sees no key keeps weights of 0.
  const double inverse = total == 0 ? 0 : 1 / total;
  const auto factor = hn::Set(d, static_cast<T>(inverse));
  const auto mean = hn::Set(d, static_cast<T>(products * inverse));
  for (int64_t at = 0; at < count; at += lanesOf(d)) {
    const auto weight = loadPadded(d, weights + at, count - at, hn::Zero(d)) * factor;
    const auto slope = loadPadded(d, slopes + at, count - at, hn::Zero(d)) - mean;
    hn::StoreU(weight, d, weights + at);
    hn::StoreU(hn::IfThenZeroElse(hn::Eq(weight, hn::Zero(d)), weight * slope), d, slopes + at);
  }
}

// One thread's working memory.
template <class T>
class HeadPuller {
 public:
  explicit HeadPuller(const Problem& problem)
      : problem_(problem),
        blocks_(problem.queries, kStripRows, kQueriesAtOnce),
        // An odd number of cache lines spreads the rows over the cache's sets.
        pitch_((ceilDiv(problem.keys, kWidestLanes) | 1) * kWidestLanes),
        memory_(2 * blocks_.longest() * pitch_ * int64_t{sizeof(T)}),
        weights_(Matrix::packedAt(kDTypeOf<T>, memory_.data(), pitch_)),
        slopes_(weights_.from(blocks_.longest(), 0)) {}

  void pull(const Head& head) const {
    for (int64_t block = 0; block < blocks_.parts; ++block) {
      JobScope::throwIfCancelled();
      pullBlock(head, blocks_.at(block));
    }
  }

 private:
  static T* rowOf(const Matrix& matrix, int64_t row) {
    return reinterpret_cast<T*>(matrix.plane.at(row, 0));
  }

  // `left @ right.T`
  static void multiply(const ProductShape& shape, const Matrix& left, const Matrix& right,
                       const Epilogue& epilogue) {
    if (shape.columns == 0) return;
    multiplyPacked(floatFormat(kDTypeOf<T>), shape, StoredFactor({left, 0}),
                   StoredFactor({right, 0}), epilogue);
  }

  void pullBlock(const Head& head, Range block) const {
    const int64_t count = block.length();
    const int64_t keys = problem_.isCausal ? std::min(block.end, problem_.keys) : problem_.keys;
    const Matrix queries = head.queries.from(block.first, 0);
    const Matrix cotangent = head.cotangent.from(block.first, 0);
    multiply({1, count, keys, problem_.depth}, queries, head.keys, StoreEpilogue({weights_, 0}));
    multiply({1, count, keys, problem_.width}, cotangent, head.values, StoreEpilogue({slopes_, 0}));
    parallelFor(count, kNanosPerWeight * static_cast<double>(keys),
                [&](int64_t begin, int64_t end) {
                  const Scratch maskRow(head.mask ? keys * int64_t{sizeof(T)} : 0);
                  for (int64_t row = begin; row < end; ++row) {
                    pullRow(head, block.first + row, row, keys, maskRow.data());
                  }
                });
    multiply({1, count, problem_.depth, keys}, slopes_, head.keys.transposed(),
             StoreEpilogue({head.ofQueries.from(block.first, 0), 0}));
    const auto addTo = [&](const Matrix& totals, int64_t columns, const Matrix& left,
                           const Matrix& right) {
      const ProductShape shape{1, keys, columns, count};
      if (block.first > 0) {
        return multiply(shape, left.transposed(), right.transposed(), AddEpilogue<T>(totals));
      }
      multiply(shape, left.transposed(), right.transposed(), StoreEpilogue({totals, 0}));
      for (int64_t key = keys; key < problem_.keys; ++key) {
        std::fill_n(rowOf(totals, key), columns, T{0});
      }
    };
    addTo(head.ofKeys, problem_.depth, slopes_, queries);
    addTo(head.ofValues, problem_.width, weights_, cotangent);
  }

  void pullRow(const Head& head, int64_t query, int64_t row, int64_t keys, std::byte* spare) const {
    const int64_t visible = problem_.isCausal ? std::min(query + 1, keys) : keys;
    ScoreBlock scores{weights_.plane.at(row, 0), keys, visible, problem_.scale, nullptr, nullptr};
    if (head.mask) scores.setMask(head.mask->from(query, 0), kDTypeOf<T>, spare);
    RunningSoftmax state{-std::numeric_limits<double>::infinity(), 0, nullptr};
    weigh_(scores, state, 0);
    T* slopes = rowOf(slopes_, row);
    pullSoftmax(rowOf(weights_, row), slopes, visible);
    std::fill(slopes + visible, slopes + keys, T{0});
    if (head.ofMask) {
      T* target = rowOf(*head.ofMask, query);
      std::fill(std::copy_n(slopes, keys, target), target + problem_.keys, T{0});
    }
    const TagOf<T> d;
    const auto scale = hn::Set(d, static_cast<T>(problem_.scale));
    for (int64_t at = 0; at < visible; at += lanesOf(d)) {
      hn::StoreU(hn::LoadU(d, slopes + at) * scale, d, slopes + at);
    }
  }

  const Problem& problem_;
  Cut blocks_;
  int64_t pitch_;
  Scratch memory_;
  Matrix weights_;
  Matrix slopes_;
  Weigher weigh_ = weigherOf(kDTypeOf<T>);
};

Problem problemOf(const Instruction& instruction) {
  require(instruction.inputs.size() <= 5 && instruction.outputs.size() < instruction.inputs.size());
  const View& first = instruction.output(0);
  const int leading = first.rank - 2;
  const View& last = instruction.output(2);
  require(leading >= 0 && last.rank == first.rank);
  const Problem problem{first.shape[leading],       last.shape[leading],
                        first.shape[leading + 1],   last.shape[leading + 1],
                        instruction.param("scale"), instruction.flagParam("isCausal")};
  require(problem.queries > 0 && problem.keys > 0 && problem.keys <= INT32_MAX);
  const auto requireShape = [&](const View& view, int64_t rows, int64_t columns) {
    require(view.rank == first.rank && std::equal(view.shape, view.shape + leading, first.shape));
    require(view.shape[leading] == rows && view.shape[leading + 1] == columns);
  };
  for (const std::span<const View> views : {instruction.inputs, instruction.outputs}) {
    requireShape(views[0], problem.queries, problem.depth);
    requireShape(views[1], problem.keys, problem.depth);
    requireShape(views[2], problem.keys, problem.width);
  }
  requireShape(instruction.input(3), problem.queries, problem.width);
  for (const auto masks : {instruction.inputs.subspan(4), instruction.outputs.subspan(3)}) {
    for (const View& mask : masks) requireShape(mask, problem.queries, problem.keys);
  }
  for (const View& each : instruction.outputs) require(each.isDense() && each.dtype == first.dtype);
  return problem;
}

// Inputs: the queries, keys and values, the cotangent of the result, and perhaps a mask. Outputs:
// the cotangents of the first three, and perhaps of the mask. All have the same leading axes.
void attentionGradient(const Instruction& instruction) {
  const Problem problem = problemOf(instruction);
  if (std::ranges::all_of(instruction.outputs, [](const View& each) { return each.size() == 0; })) {
    return;
  }
  std::vector<View> views(instruction.outputs.begin(), instruction.outputs.end());
  views.insert(views.end(), instruction.inputs.begin(), instruction.inputs.end());
  std::vector<Matrix> matrices;
  std::vector<const View*> leading;
  for (View& view : views) {
    matrices.push_back(Matrix::of(view));
    view.rank -= 2;
    leading.push_back(&view);
  }
  const Loop heads(leading);
  const size_t inputs = instruction.outputs.size();
  const auto headAt = [&](int64_t position) {
    const Cursor cursor(heads, position);
    const auto at = [&](size_t index) {
      Matrix matrix = matrices[index];
      matrix.plane.data = cursor.data()[index];
      return matrix;
    };
    Head head{at(inputs), at(inputs + 1), at(inputs + 2), at(inputs + 3), {}, at(0), at(1), at(2),
              {}};
    if (instruction.inputs.size() > 4) head.mask = at(inputs + 4);
    if (inputs > 3) head.ofMask = at(3);
    return head;
  };
  const DType dtype = instruction.output().dtype;
  visit(dtype, kFloats, [&]<class T>() {
    const double terms = 3 * static_cast<double>(problem.depth + problem.width);
    const double nanos = static_cast<double>(heads.size) * static_cast<double>(problem.queries) *
                         static_cast<double>(problem.keys) *
                         (terms * nanosPerMultiply(dtype) + kNanosPerWeight);
    // A few heads leave the threads to their products.
    shareTasks(heads.size, heads.size < threadLimit() ? 0 : nanos, [&](TaskQueue& queue) {
      const HeadPuller<T> puller(problem);
      while (const auto task = queue.next()) puller.pull(headAt(*task));
    });
  });
}

void defineOps(OpTable& ops) {
  ops.define("attentionGradient", attentionGradient, {"scale", "isCausal"});
}

}  // namespace
}  // namespace stridewise::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stridewise {
namespace {

STRIDEWISE_SIMD_FAMILY(defineOps);

}  // namespace
}  // namespace stridewise
#endif
