// The factors themselves. Unlike a solution, they exist for a rectangular or singular matrix.

#include <algorithm>
#include <numeric>

#include "kernels/linalg/batch.h"
#include "kernels/linalg/elimination.h"
#include "kernels/linalg/work_matrix.h"
#include "runtime/op_table.h"

namespace stridewise {
namespace {

template <class T>
class Factoring {
 public:
  Factoring(int64_t rows, int64_t columns)
      : rows_(rows),
        columns_(columns),
        side_(std::min(rows, columns)),
        factors_(kDTypeOf<T>, rows, columns),
        pivots_(workArray(DType::kInt32, static_cast<double>(side_))) {}

  Problem factor(const Plane& matrix) {
    factors_.load(matrix);
    if (!factors_.isFinite()) return kNotFinite;
    if (side_ == 0 || std::max(rows_, columns_) <= kMaxSideFactoredHere<T>) {
      factorHere();
    } else if (!factorByLapack()) {
      factors_.load(matrix);
      factorHere();
    }
    return factors_.isFinite() ? nullptr : "overflows when it is factored";
  }

  // For each row of the matrix, the row of L U that it has become.
  void storePlaces(int64_t* places) const {
    std::iota(places, places + rows_, 0);
    for (int64_t k = side_ - 1; k >= 0; --k) std::swap(places[k], places[pivots_.as<int>()[k] - 1]);
  }

  void storeFactors(const Results& lower, const Results& upper, int64_t index) const {
    factors_.store(lower.at(index), rows_, side_);
    factors_.store(upper.at(index), side_, columns_);
    for (int64_t k = 0; k < side_; ++k) {
      T* const row = lower.as<T>(index) + k * side_;
      row[k] = 1;
      std::fill(row + k + 1, row + side_, T{0});
      std::fill_n(upper.as<T>(index) + k * columns_, k, T{0});
    }
  }

 private:
  // False if there was a subnormal pivot, which OpenBLAS skips without a word.
  bool factorByLapack() {
    kGetrf.succeeds(kDTypeOf<T>, rows_, columns_, factors_.data(), factors_.leading(),
                    pivots_.data());
    for (int64_t k = 0; k < side_; ++k) {
      const T* const column = factors_.column<T>(k);
      if (std::isnormal(magnitude(column[k]))) continue;
      if (column[largestBelow(column, k, rows_)] != T{0}) return false;
    }
    return true;
  }

  void factorHere() {
    for (int64_t k = 0; k < side_; ++k) {
      const T* const column = factors_.column<T>(k);
      const int64_t best = largestBelow(column, k, rows_);
      pivots_.as<int>()[k] = static_cast<int>(best + 1);
      if (column[best] == T{0}) continue;
      eliminate(factors_.column<T>(0), factors_.leading(), rows_, columns_, k, best);
    }
  }

  int64_t rows_;
  int64_t columns_;
  int64_t side_;
  WorkMatrix factors_;
  Scratch pivots_;
};

// Outputs: L, U, and for each row of the input, its place in L U.
void lu(const Instruction& instruction) {
  const Matrices a(instruction.input());
  const int64_t side = std::min(a.rows, a.columns);
  const Results lower(instruction.output(0), a.dtype, a, a.rows, side);
  const Results upper(instruction.output(1), a.dtype, a, side, a.columns);
  const Results places(instruction.output(2), DType::kInt64, a, 1, a.rows);
  forEachShare(instruction, a, a.nanosEach(0.5), [&](Share& share) {
    visit(a.dtype, kFloats + kComplexes, [&]<class T>() {
      Factoring<T> factoring(a.rows, a.columns);
      while (share.next()) {
        const int64_t index = share.index();
        if (const Problem fault = factoring.factor(a.at(index))) return share.report(fault);
        factoring.storePlaces(places.as<int64_t>(index));
        factoring.storeFactors(lower, upper, index);
      }
    });
  });
}

const OpFamily family([](OpTable& ops) { ops.define("lu", lu); });

}  // namespace
}  // namespace stridewise
