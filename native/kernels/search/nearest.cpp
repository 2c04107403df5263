// The k best rows for each query, in one pass over the rows for each group of queries.

#include "kernels/products/product.h"
#include "kernels/search/screened.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

constexpr std::string_view kMetricNames[] = {"dot", "cosine", "euclidean", "sqeuclidean",
                                             "hamming"};

// A block of rows stays in the L1 cache while each query of a group passes over it.
constexpr int64_t kBlockBytes = int64_t{16} << 10;
// A group of converted queries stays in the L2 cache.
constexpr int64_t kGroupBytes = int64_t{192} << 10;
constexpr int64_t kMinGroupQueries = 32;
constexpr int64_t kMaxGroupQueries = 512;
constexpr double kNanosPerScore = 3;

template <class Value>
void offerRows(Scorer& scorer, const Queries& queries, std::span<const int64_t> rows,
               const BestRows<Value>& best) {
  scorer.load(rows);
  for (int64_t at = 0; at < queries.count(); ++at) {
    const int64_t query = queries.first() + at;
    const Measured* scores = scorer.score(at, 0, std::ssize(rows));
    Value threshold = best.threshold(query);
    for (size_t row = 0; row < rows.size(); ++row) {
      const auto value = static_cast<Value>(scores[row].sum);
      if (!best.mayEnter(value, threshold)) [[likely]]
        continue;
      best.offer(query, value, rows[row]);
      threshold = best.threshold(query);
    }
  }
}

// Scores every row that is allowed.
template <class Value>
void searchDirectly(const Index& index, const Queries& queries, Metric metric,
                    const BestRows<Value>& best) {
  const int64_t rowBytes = std::max<int64_t>(index.depth * itemSize(index.rows.dtype), 1);
  const int64_t blockRows = std::clamp<int64_t>(kBlockBytes / rowBytes, 1, Scorer::kMaxRows);
  const double nanos = static_cast<double>(queries.count()) *
                       (kNanosPerScore + 2 * kNanosPerByte * static_cast<double>(rowBytes));
  parallelFor(index.count, nanos, [&](int64_t begin, int64_t end) {
    Scorer scorer(index, queries, metric, blockRows);
    int64_t rows[Scorer::kMaxRows];
    for (int64_t row = begin; row < end;) {
      int64_t count = 0;
      for (; row < end && count < blockRows; ++row) {
        rows[count] = row;
        count += index.allows(row) ? 1 : 0;
      }
      offerRows(scorer, queries, {rows, rows + count}, best);
    }
  });
}

template <class Value>
void search(const Index& index, const Matrix& all, Metric metric, const Rows& values,
            const Rows& indices) {
  const DType sumType = std::is_integral_v<Value> ? DType::kUint8 : kDTypeOf<Value>;
  const int64_t queryBytes = std::max<int64_t>(index.depth * itemSize(sumType), 1);
  const int64_t groups = ceilDiv(
      values.count, std::clamp(kGroupBytes / queryBytes, kMinGroupQueries, kMaxGroupQueries));
  const int64_t groupSize = ceilDiv(values.count, groups);
  const double nanos = static_cast<double>(groupSize) * static_cast<double>(index.count + 10) *
                       (1 + kNanosPerByte * static_cast<double>(queryBytes) / 3);
  parallelOverBatch(ceilDiv(values.count, groupSize), nanos, [&](int64_t begin, int64_t end) {
    const BestRows<Value> best(values, indices, index.count, metric == Metric::kDot);
    for (int64_t first = begin * groupSize; begin < end; ++begin, first += groupSize) {
      const int64_t count = std::min(groupSize, values.count - first);
      const Queries queries(all, first, count, index.depth, sumType);
      for (int64_t at = 0; at < count; ++at) best.start(first + at);
      if (!suitsScreening(index, queries, metric, values.length)) {
        searchDirectly(index, queries, metric, best);
      } else if constexpr (std::is_floating_point_v<Value>) {
        searchScreened(index, queries, metric, best);
      }
      for (int64_t at = 0; at < count; ++at) best.finish(first + at);
    }
  });
}

Matrix columnOf(const View& list, int64_t length) {
  require(list.rank == 1 && list.shape[0] == length);
  return {list.dtype, {list.data, list.strides[0], 0}};
}

// Outputs: values and indices, k to a query. Inputs: the queries and the rows, then each row's
// scale if they have one, and last the mask, if any.
void nearest(const Instruction& instruction) {
  const auto metric = instruction.choiceParam<Metric>("metric");
  const View& queries = instruction.input(0);
  const View& rows = instruction.input(1);
  require(queries.rank == 2 && rows.rank == 2 && queries.shape[1] == rows.shape[1]);
  const Rows values(instruction.output(0));
  const Rows indices(instruction.output(1), DType::kInt64, queries.shape[0], values.length);
  require(values.count == indices.count);
  require((metric == Metric::kHamming) == (values.dtype == DType::kInt32));

  Index index{Matrix::of(rows), rows.shape[0], rows.shape[1], {}, {}};
  for (const View& list : instruction.inputs.subspan(2)) {
    if (list.dtype == DType::kBool) {
      index.mask = columnOf(list, index.count).plane;
    } else {
      require(list.dtype == DType::kFloat32 || list.dtype == DType::kFloat64);
      index.scales = columnOf(list, index.count);
    }
  }
  if (values.isEmpty()) return;
  visit(values.dtype, kFloats + Types<int32_t>(),
        [&]<class Value>() { search<Value>(index, Matrix::of(queries), metric, values, indices); });
}

const OpFamily family([](OpTable& ops) {
  ops.define("nearest", nearest, {Parameter::choice("metric", kMetricNames)});
});

}  // namespace
}  // namespace stridewise
