// A column's products with all the columns give its norm, what its reflection does to the later
// ones, and its part of the triangle. They are summed in the pass that applies the last reflection,
// over strips of a fixed height, so the thread count never changes a result.

#include "kernels/linalg/column_reflections.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "kernels/products/inner_loops.h"
#include "runtime/scratch.h"
#include "runtime/threads.h"

namespace stridewise {
namespace {

// Of each column; all of them stay in the L1 cache.
constexpr int64_t kStripBytes = 4096;

template <class T>
class Reflector {
 public:
  Reflector(const Plane& matrix, int64_t rows, int64_t columns)
      : matrix_(matrix),
        rows_(rows),
        columns_(columns),
        strips_(ceilDiv(rows, kStripRows)),
        products_(strips_ * columns * kWidth) {}

  int64_t run(T* scales, const Plane& triangle) {
    for (int64_t column = 0;; ++column) {
      pass(column);
      if (column == columns_ || !areProductsSafe(column)) return column;
      scales[column] = prepare(column, triangle);
    }
  }

 private:
  static constexpr int64_t kWidth = sizeof(T);
  static constexpr int64_t kStripRows = kStripBytes / kWidth;

  static T& at(const Plane& x, int64_t row, int64_t column) {
    return *reinterpret_cast<T*>(x.at(row, column));
  }

  // Applies the reflection of the column before, and sums this one's products below the diagonal.
  void pass(int64_t column) {
    const InnerLoops& loops = innerLoops(kDTypeOf<T>);
    const Plane lines = matrix_.transposed();
    const Plane factors{reinterpret_cast<std::byte*>(factors_), kWidth, 0};
    const double nanos = 2 * kNanosPerByte * static_cast<double>(columns_ * kStripBytes);
    parallelFor(strips_, nanos, [&](int64_t first, int64_t last) {
      for (int64_t strip = first; strip < last; ++strip) {
        const int64_t end = std::min((strip + 1) * kStripRows, rows_);
        int64_t begin = std::max(strip * kStripRows, column);
        if (column > 0) {
          const Plane vector = lines.from(column - 1, begin);
          loops.panel(vector, factors.from(column - 1, 0), vector, 1, end - begin, 1, false);
          loops.panel(lines.from(column, begin), factors.from(column, 0), vector, columns_ - column,
                      end - begin, 1, true);
        }
        if (column == columns_) continue;
        begin = std::max(begin, column + 1);
        loops.dots(products_.data() + strip * columns_ * kWidth, lines.from(0, begin),
                   {lines.at(column, begin), 0, kWidth}, columns_, end - begin);
      }
    });
    if (strips_ > 1) loops.total(products_.data(), strips_, columns_);
  }

  bool areProductsSafe(int64_t column) const {
    const T* products = products_.as<T>();
    const T head = at(matrix_, column, column);
    const T least = std::numeric_limits<T>::min() * static_cast<T>(rows_);
    return std::isfinite(head * head + products[column]) &&
           std::all_of(products + column, products + columns_, [=](T product) {
             return std::isfinite(product) && std::abs(product) >= least;
           });
  }

  // Makes a column's reflection, applies it to the diagonal's row, and returns its scale.
  T prepare(int64_t column, const Plane& triangle) {
    const T* products = products_.as<T>();
    const double head = at(matrix_, column, column);
    const double diagonal = -std::copysign(std::sqrt(head * head + products[column]), head);
    const double scale = (diagonal - head) / diagonal;
    const double toVector = 1 / (head - diagonal);
    double shares[kLeafColumns] = {};
    for (int64_t other = 0; other < columns_; ++other) {
      shares[other] = -scale * (at(matrix_, column, other) + toVector * products[other]);
    }
    for (int64_t row = 0; row < column; ++row) {
      double sum = 0;
      for (int64_t k = row; k < column; ++k) sum += at(triangle, row, k) * shares[k];
      at(triangle, row, column) = static_cast<T>(sum);
    }
    for (int64_t later = column + 1; later < columns_; ++later) {
      factors_[later] = static_cast<T>(shares[later]);
      at(matrix_, column, later) += factors_[later];
    }
    factors_[column] = static_cast<T>(toVector);
    at(matrix_, column, column) = static_cast<T>(diagonal);
    return at(triangle, column, column) = static_cast<T>(scale);
  }

  Plane matrix_;
  int64_t rows_;
  int64_t columns_;
  int64_t strips_;
  Scratch products_;
  // What turns the last column into its reflection's vector, and how much of that the later get.
  T factors_[kLeafColumns] = {};
};

}  // namespace

int64_t reflectColumns(DType dtype, const Plane& matrix, int64_t rows, int64_t columns,
                       void* scales, const Plane& triangle) {
  require(columns <= std::min(rows, kLeafColumns));
  int64_t done = 0;
  visit(dtype, kFloats, [&]<class T>() {
    done = Reflector<T>(matrix, rows, columns).run(static_cast<T*>(scales), triangle);
  });
  return done;
}

}  // namespace stridewise
