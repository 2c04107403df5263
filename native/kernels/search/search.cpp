#include "kernels/search/search.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "kernels/support/show_number.h"

namespace stridewise {
namespace {

Terms termsOf(Metric metric) {
  if (metric == Metric::kDot) return Terms::kProducts;
  if (metric == Metric::kCosine) return Terms::kProductsAndSquares;
  return metric == Metric::kHamming ? Terms::kDifferingBits : Terms::kSquaredDifferences;
}

bool isModerateSquare(double square) { return square > 0x1p-60 && square < 0x1p60; }

}  // namespace

double Index::checkedScale(const Matrix& list, int64_t row) {
  const std::byte* at = list.plane.at(row, 0);
  const double scale = list.dtype == DType::kFloat32 ? *reinterpret_cast<const float*>(at)
                                                     : *reinterpret_cast<const double*>(at);
  if (scale >= 0 && std::isfinite(scale)) return scale;
  fail("ERR_ND_VALUE", "scale must be finite and not negative, got " + showNumber(scale) +
                           " for row " + std::to_string(row));
}

Queries::Queries(const Matrix& all, int64_t first, int64_t count, int64_t depth, DType sumType)
    : first_(first),
      count_(count),
      given_(all.from(first, 0)),
      memory_(count * depth * itemSize(sumType)),
      converted_(Matrix::packedAt(sumType, memory_.data(), depth)),
      lengths_(count * itemSize(DType::kFloat64)) {
  convertMatrix(converted_, given_, count, depth);
  if (sumType == DType::kUint8) return;
  const Measure measure = measureOf(Terms::kSquares, DType::kFloat64, sumType);
  for (int64_t query = 0; query < count; ++query) {
    const Row row{converted_.plane.at(query, 0), 1};
    Measured measured{};
    measure(nullptr, {&row, 1}, depth, &measured);
    lengths_.as<double>()[query] = std::sqrt(measured.squares);
  }
}

Scorer::Scorer(const Index& index, const Queries& queries, Metric metric, int64_t mostRows)
    : index_(index),
      queries_(queries),
      metric_(metric),
      measure_(measureOf(termsOf(metric), queries.converted().dtype, index.rows.dtype)) {
  require(mostRows <= kMaxRows);
  if (!index.rows.hasPackedRows()) {
    gathered_ = Scratch(mostRows * index.depth * itemSize(index.rows.dtype));
  }
}

void Scorer::load(std::span<const int64_t> rows) {
  count_ = std::ssize(rows);
  for (int64_t at = 0; at < count_; ++at) {
    rows_[at] = {index_.rows.plane.at(rows[at], 0), index_.scaleOf(rows[at])};
  }
  if (index_.rows.hasPackedRows()) return;
  const Matrix packed = Matrix::packedAt(index_.rows.dtype, gathered_.data(), index_.depth);
  for (int64_t first = 0, end = 0; first < count_; first = end) {
    // Neighbouring rows are gathered together.
    for (++end; end < count_ && rows[end] == rows[end - 1] + 1;) ++end;
    convertMatrix(packed.from(first, 0), index_.rows.from(rows[first], 0), end - first,
                  index_.depth);
  }
  for (int64_t at = 0; at < count_; ++at) rows_[at].elements = packed.plane.at(at, 0);
}

bool Scorer::isBlank(const Row& row) const {
  const int64_t bytes = index_.depth * itemSize(index_.rows.dtype);
  return bytes == 0 || (row.elements[0] == std::byte{0} &&
                        std::memcmp(row.elements, row.elements + 1, bytes - 1) == 0);
}

const Measured* Scorer::measureSquares() {
  const Measure measure = measureOf(Terms::kSquares, queries_.converted().dtype, index_.rows.dtype);
  measure(nullptr, {rows_, rows_ + count_}, index_.depth, squares_);
  return squares_;
}

double Scorer::scoreFrom(const Measured& measured, int64_t query, const Row& row) const {
  if (metric_ == Metric::kEuclidean) return std::sqrt(measured.sum);
  // A scale cancels, unless it is 0.
  const double lengths = queries_.lengthOf(query) * std::sqrt(measured.squares);
  if (row.scale == 0 || lengths == 0 || std::isinf(lengths)) return NAN;
  return std::clamp(1 - measured.sum / lengths, 0.0, 2.0);
}

double Scorer::scoreInFloat64(int64_t query, const Row& row) {
  if (wideQuery_.data() == nullptr) wideQuery_ = Scratch(index_.depth * itemSize(DType::kFloat64));
  convertMatrix(Matrix::packedAt(DType::kFloat64, wideQuery_.data(), index_.depth),
                queries_.converted().from(query, 0), 1, index_.depth);
  Measured measured{};
  const Measure measure = measureOf(termsOf(metric_), DType::kFloat64, index_.rows.dtype);
  measure(wideQuery_.data(), {&row, 1}, index_.depth, &measured);
  return scoreFrom(measured, query, row);
}

const Measured* Scorer::score(int64_t query, int64_t first, int64_t count) {
  const Row* rows = rows_ + first;
  measure_(queries_.converted().plane.at(query, 0), {rows, rows + count}, index_.depth, scores_);
  if (metric_ == Metric::kDot && index_.scales) {
    for (int64_t at = 0; at < count; ++at) scores_[at].sum *= rows[at].scale;
  }
  if (metric_ != Metric::kCosine && metric_ != Metric::kEuclidean) return scores_;

  const bool isWide = queries_.converted().dtype == DType::kFloat64;
  const bool isQueryModerate = isModerate(queries_.lengthOf(query));
  // In float32 a square may overflow or underflow where the distance itself does not.
  const auto isSafe = [&](const Measured& measured, const Row& row) {
    if (metric_ == Metric::kCosine) {
      return isModerateSquare(measured.squares) ? isQueryModerate : isBlank(row);
    }
    // Measuring again in float64 would not round a scaled row as `dequantize` does.
    if (measured.sum == 0) return isQueryModerate && index_.scales;
    return measured.sum > 0x1p-90 && std::isfinite(measured.sum);
  };
  for (int64_t at = 0; at < count; ++at) {
    Measured& measured = scores_[at];
    measured.sum = isWide || isSafe(measured, rows[at]) ? scoreFrom(measured, query, rows[at])
                                                        : scoreInFloat64(query, rows[at]);
  }
  return scores_;
}

}  // namespace stridewise
