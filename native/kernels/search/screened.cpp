// The search for many queries. A packed product gives every dot product quickly, but a distance
// taken from one can lose all its digits. So the products only rule out rows that are certain to
// lose, even allowing for rounding. The few others are scored as they would be for a single query.

#include "kernels/search/screened.h"

#include "kernels/products/packed/block_product.h"
#include "kernels/products/packed/packed_product.h"
#include "runtime/block_op.h"
#include "runtime/cast.h"

namespace stridewise {
namespace {

constexpr int64_t kMinQueries = 5;
// With fewer rows than this for each that is kept, too many of them have to be scored anyway.
constexpr int64_t kMinRowsPerKept = 8;
// Beyond this, the bound on rounding in float32 is too loose to rule much out.
constexpr int64_t kMaxDepth = kMaxExactDepth;
// The rows that a mask allows are listed this many at a time.
constexpr int64_t kListedRows = 16384;
constexpr int64_t kRowsAtOnce = 16;

// The rows of an index, or those in a list.
class IndexFactor : public Factor {
 public:
  IndexFactor(const Matrix& rows, const int64_t* listed)
      : Factor(rows.dtype), rows_(rows), listed_(listed) {}

  int64_t rowOf(int64_t line) const { return listed_ == nullptr ? line : listed_[line]; }

  bool runsAlongDepth() const override { return rows_.hasPackedRows(); }

  bool locate(const Lines& lines, const std::byte** starts) const override {
    for (int64_t at = 0; at < lines.count; ++at) {
      starts[at] = rows_.plane.at(rowOf(lines.first + at), lines.k);
    }
    return runsAlongDepth();
  }

  void copy(const Lines& lines, const Matrix& to) const override {
    const int64_t together = listed_ == nullptr ? lines.count : 1;
    for (int64_t at = 0; at < lines.count; at += together) {
      convertMatrix(to.from(at, 0), rows_.from(rowOf(lines.first + at), lines.k), together,
                    lines.depth);
    }
  }

 private:
  Matrix rows_;
  const int64_t* listed_;
};

// Each metric's test has the form of a Screen. With p the product, q and r the lengths, t the score
// to reach and e the bound on rounding, a row is out if
//
//   dot:                p + e q r                      <  t
//   cosine:             p + (t - 1 + e) q r            <  0
//   squared Euclidean:  p - (1 - e) r² / 2             <  ((1 - e) q² - (1 + e) t) / 2
//
// Nothing is below NaN, which stands for a query or row too extreme for the bound to hold.
template <class Value>
class Screening : public Epilogue {
 public:
  Screening(const Index& index, const IndexFactor& rows, const Queries& queries, Metric metric,
            const BestRows<Value>& best)
      : index_(index),
        rows_(rows),
        queries_(queries),
        metric_(metric),
        best_(best),
        // Both ways of summing, and the lengths, are each off by at most a rounding for each term.
        error_(static_cast<double>(2 * index.depth + 16) * std::numeric_limits<Value>::epsilon()) {}

  void finish(const ResultBlock& block, const Matrix& sums) const override {
    if (sums.dtype != kType) {
      castBlock(sums.dtype, kType, sums.plane.data, sums.plane.data, block.rows * block.columns);
    }
    Bounds bounds{};
    for (int64_t at = 0; at < block.columns; ++at) tighten(bounds, at, block.column + at);
    // For a dot product the length only bounds the rounding, and int8 rows have a longest possible.
    const bool needsLengths = metric_ != Metric::kDot || index_.rows.dtype != DType::kInt8;
    const double longest = 128 * std::sqrt(static_cast<double>(index_.depth));
    Scorer scorer(index_, queries_, metric_, kRowsAtOnce);
    for (int64_t first = 0; first < block.rows; first += kRowsAtOnce) {
      int64_t rows[kRowsAtOnce];
      const int64_t count = std::min(kRowsAtOnce, block.rows - first);
      for (int64_t at = 0; at < count; ++at) rows[at] = rows_.rowOf(block.row + first + at);
      scorer.load({rows, rows + count});
      const Measured* squares = needsLengths ? scorer.measureSquares() : nullptr;
      for (int64_t at = 0; at < count; ++at) {
        int32_t passed[kMaxColumns];
        const double length = needsLengths ? std::sqrt(squares[at].squares) : longest;
        const Screen screen = screenOf(bounds, sums.plane.at(first + at, 0), length, scorer, at);
        for (const int32_t column : std::span(passed, screener_(screen, block.columns, passed))) {
          const int64_t query = block.column + column;
          const auto value = static_cast<Value>(scorer.score(query, at, 1)->sum);
          if (!best_.mayEnter(value, best_.threshold(queries_.first() + query))) continue;
          best_.offer(queries_.first() + query, value, rows[at]);
          tighten(bounds, column, query);
        }
      }
    }
  }

 private:
  static constexpr DType kType = kDTypeOf<Value>;
  // The product may swap its rows and columns.
  static constexpr int64_t kMaxColumns = std::max(kMaxBlockRows, kMaxBlockColumns);
  static_assert(kMaxColumns % kMaxVectorBytes == 0);

  struct Bounds {
    Value slopes[kMaxColumns];
    Value limits[kMaxColumns];
  };

  void tighten(Bounds& bounds, int64_t column, int64_t query) const {
    const double length = queries_.lengthOf(query);
    const double threshold = best_.threshold(queries_.first() + query);
    double slope = 0;
    double limit = 0;
    if (metric_ == Metric::kDot) {
      slope = error_ * length;
      limit = threshold;
    } else if (metric_ == Metric::kCosine) {
      slope = (threshold - 1 + error_) * length;
    } else {
      const double square = metric_ == Metric::kEuclidean ? threshold * threshold : threshold;
      limit = ((1 - error_) * length * length - (1 + error_) * square) / 2;
    }
    bounds.slopes[column] = static_cast<Value>(slope);
    bounds.limits[column] = static_cast<Value>(isModerate(length) ? limit : NAN);
  }

  // For the scorer's row `at`, whose length without its scale is `unscaled`.
  Screen screenOf(const Bounds& bounds, const std::byte* products, double unscaled,
                  const Scorer& scorer, int64_t at) const {
    const double scale = scorer.row(at).scale;
    const double length = unscaled * scale;
    double offset = NAN;
    if (isModerate(unscaled) && isModerate(length)) {
      const bool isDistance = metric_ != Metric::kDot && metric_ != Metric::kCosine;
      offset = isDistance ? (1 - error_) * length * length / 2 : 0;
    } else if (isModerate(unscaled) ? scale == 0 : scorer.isBlank(scorer.row(at))) {
      // The cosine of a row of zeros is NaN, which gets in only while the threshold is NaN too.
      offset = metric_ == Metric::kCosine ? INFINITY : 0;
    }
    return {products,
            reinterpret_cast<const std::byte*>(bounds.slopes),
            reinterpret_cast<const std::byte*>(bounds.limits),
            scale,
            length,
            offset};
  }

  const Index& index_;
  const IndexFactor& rows_;
  const Queries& queries_;
  Metric metric_;
  const BestRows<Value>& best_;
  double error_;
  Screener screener_ = screenerOf(kType);
};

const Format& formatFor(DType rowType, DType queryType, DType sumType) {
  if (isByte(rowType) && isByte(queryType)) return integerFormat();
  // What that format takes for zero is far below the rounding of moderate lengths.
  const bool areBFloats = rowType == DType::kBFloat16 && queryType == DType::kBFloat16;
  const Format* narrow = areBFloats ? bfloatFormat() : nullptr;
  return narrow != nullptr ? *narrow : floatFormat(sumType);
}

}  // namespace

bool suitsScreening(const Index& index, const Queries& queries, Metric metric, int64_t k) {
  return metric != Metric::kHamming && queries.count() >= kMinQueries && index.depth <= kMaxDepth &&
         index.count / kMinRowsPerKept >= k;
}

template <class Value>
void searchScreened(const Index& index, const Queries& queries, Metric metric,
                    const BestRows<Value>& best) {
  const Format& format = formatFor(index.rows.dtype, queries.given().dtype, kDTypeOf<Value>);
  require(format.wordBytes() == sizeof(Value));
  const bool isNarrow = format.wordElements() > 1;
  const StoredFactor columns({isNarrow ? queries.given() : queries.converted(), 0});
  const auto search = [&](const int64_t* listed, int64_t count) {
    const IndexFactor rows(index.rows, listed);
    multiplyPacked(format, {1, count, queries.count(), index.depth}, rows, columns,
                   Screening<Value>(index, rows, queries, metric, best));
  };
  if (!index.mask) return search(nullptr, index.count);

  const Scratch list(std::min(kListedRows, index.count) * itemSize(DType::kInt64));
  for (int64_t row = 0; row < index.count;) {
    int64_t count = 0;
    for (; row < index.count && count < kListedRows; ++row) {
      list.as<int64_t>()[count] = row;
      count += index.allows(row) ? 1 : 0;
    }
    if (count > 0) search(list.as<int64_t>(), count);
  }
}

template void searchScreened(const Index&, const Queries&, Metric, const BestRows<float>&);
template void searchScreened(const Index&, const Queries&, Metric, const BestRows<double>&);

}  // namespace stridewise
