// What the two ways of searching share: the rows, and the exact score of one against a query.

#pragma once

#include <optional>

#include "kernels/search/measures.h"
#include "kernels/support/convert_matrix.h"
#include "runtime/scratch.h"

namespace stridewise {

enum class Metric : uint8_t { kDot, kCosine, kEuclidean, kSquaredEuclidean, kHamming };

// The rows that are searched.
struct Index {
  Matrix rows;
  int64_t count;
  int64_t depth;
  // One column each, of float32 or float64, and of bools.
  std::optional<Matrix> scales;
  std::optional<Plane> mask;

  bool allows(int64_t row) const { return !mask || *mask->at(row, 0) != std::byte{0}; }

  // Fails unless it is finite and not negative.
  double scaleOf(int64_t row) const { return scales ? checkedScale(*scales, row) : 1; }

 private:
  static double checkedScale(const Matrix& list, int64_t row);
};

// Some neighbouring queries, converted to the dtype of the sums and packed.
class Queries {
 public:
  Queries(const Matrix& all, int64_t first, int64_t count, int64_t depth, DType sumType);

  // Its place among all the queries.
  int64_t first() const { return first_; }
  int64_t count() const { return count_; }
  const Matrix& given() const { return given_; }
  const Matrix& converted() const { return converted_; }
  // The Euclidean length, in float64.
  double lengthOf(int64_t query) const { return lengths_.as<double>()[query]; }

 private:
  int64_t first_;
  int64_t count_;
  Matrix given_;
  Scratch memory_;
  Matrix converted_;
  Scratch lengths_;
};

// One thread's means of scoring rows. A score depends only on the query and the row.
class Scorer {
 public:
  static constexpr int64_t kMaxRows = 256;

  // `load` will be given at most `mostRows` rows at a time.
  Scorer(const Index& index, const Queries& queries, Metric metric, int64_t mostRows);

  // Readies these rows for the calls below, and gathers them if they are not packed.
  void load(std::span<const int64_t> rows);

  const Row& row(int64_t at) const { return rows_[at]; }

  // Whether all its bytes are zero, as in the part of an index that is yet to be filled.
  bool isBlank(const Row& row) const;

  // The sum of the squares of each loaded row, without its scale.
  const Measured* measureSquares();

  // The scores of the loaded rows from `first` on, in the `sum` of each.
  const Measured* score(int64_t query, int64_t first, int64_t count);

 private:
  double scoreInFloat64(int64_t query, const Row& row);
  double scoreFrom(const Measured& measured, int64_t query, const Row& row) const;

  const Index& index_;
  const Queries& queries_;
  Metric metric_;
  Measure measure_;
  Scratch gathered_;
  Scratch wideQuery_;
  int64_t count_ = 0;
  Row rows_[kMaxRows];
  Measured squares_[kMaxRows];
  Measured scores_[kMaxRows];
};

// Between these, the square of a length is far from overflow and underflow, even in float32.
constexpr bool isModerate(double length) { return length > 0x1p-30 && length < 0x1p30; }

}  // namespace stridewise
