#include "kernels/linalg/work_matrix.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <utility>

#include "kernels/linalg/batch.h"
#include "kernels/support/copy_matrix.h"

namespace stridewise {
namespace {

// LAPACK sizes its workspaces as a multiple of the columns, by at most this.
constexpr double kMaxBlockSize = 64;

// Long columns are aligned, and kept from all falling into the same sets of the cache.
int64_t leadingFor(int64_t rows, int64_t width) {
  const int64_t bytes = roundUp(rows * width, kCacheLine);
  if (bytes <= 4 * kCacheLine) return std::max<int64_t>(rows, 1);
  return (bytes % 512 == 0 ? bytes + kCacheLine : bytes) / width;
}

// Whether no magnitude is above `limit`, or NaN.
template <class T>
bool isWithin(const Plane& x, int64_t parts, int64_t columns, T limit) {
  // Magnitudes are ordered as their bits, so the sign of a difference tells, in any vector unit.
  using Bits = std::conditional_t<sizeof(T) == 4, int32_t, int64_t>;
  const auto most = std::bit_cast<Bits>(limit);
  Bits differences = 0;
  for (int64_t column = 0; column < columns; ++column) {
    const Bits* values = reinterpret_cast<const Bits*>(x.at(0, column));
#pragma GCC unroll 4
    for (int64_t index = 0; index < parts; ++index) {
      differences |= most - (values[index] & std::numeric_limits<Bits>::max());
    }
  }
  return differences >= 0;
}

bool isWithin(DType dtype, const Plane& x, int64_t rows, int64_t columns, bool allowsInfinity) {
  if (x.columnStride == rows * x.rowStride) rows *= std::exchange(columns, 1);
  bool result = false;
  visit(partType(dtype), kFloats, [&]<class T>() {
    using Limits = std::numeric_limits<T>;
    result = isWithin(x, isComplex(dtype) ? 2 * rows : rows, columns,
                      allowsInfinity ? Limits::infinity() : Limits::max());
  });
  return result;
}

}  // namespace

WorkMatrix::WorkMatrix(DType dtype, int64_t rows, int64_t columns)
    : dtype_(dtype), rows_(rows), columns_(columns), leading_(leadingFor(rows, itemSize(dtype))) {
  checkBlasSize(kMaxBlockSize * static_cast<double>(columns));
  memory_ = workArray(dtype, static_cast<double>(leading_) * static_cast<double>(columns));
}

void WorkMatrix::load(const Plane& source, int64_t rows, int64_t columns) {
  copyMatrix(dtype_, plane(), source, rows, columns);
}

void WorkMatrix::store(const Plane& target, int64_t rows, int64_t columns) const {
  copyMatrix(dtype_, target, plane(), rows, columns);
}

void WorkMatrix::setZero() { std::memset(data(), 0, leading_ * columns_ * itemSize(dtype_)); }

void WorkMatrix::setIdentity() {
  setZero();
  for (int64_t index = 0; index < std::min(rows_, columns_); ++index) {
    std::memcpy(plane().at(index, index), blasOne(dtype_), itemSize(dtype_));
  }
}

void WorkMatrix::keep(Triangle triangle) {
  for (int64_t column = 0; column < columns_; ++column) {
    const int64_t begin = triangle == Triangle::kLower ? 0 : std::min(column + 1, rows_);
    const int64_t end = triangle == Triangle::kLower ? std::min(column, rows_) : rows_;
    std::memset(plane().at(begin, column), 0, (end - begin) * itemSize(dtype_));
  }
}

void WorkMatrix::conjugate() {
  if (!isComplex(dtype_)) return;
  visit(dtype_, kComplexes, [&]<class T>() {
    for (int64_t index = 0; index < columns_; ++index) {
      for (T& value : std::span(column<T>(index), rows_)) value.imag(0 - value.imag());
    }
  });
}

bool WorkMatrix::isFinite() const { return isWithin(dtype_, plane(), rows_, columns_, false); }

bool WorkMatrix::hasNaN() const { return !isWithin(dtype_, plane(), rows_, columns_, true); }

bool LapackWorkspace::run(const std::function<bool(void*, int64_t)>& call) {
  if (size_ == 0) {
    double answer[2] = {};
    if (!call(answer, -1)) return false;
    double size = answer[0];
    if (partType(dtype_) == DType::kFloat32) {
      // The size comes as a float, which may have rounded it down.
      size = std::nextafter(*reinterpret_cast<float*>(answer), HUGE_VALF);
    }
    size = std::max(size, 1.0);
    memory_ = workArray(dtype_, size);
    size_ = static_cast<int64_t>(size);
  }
  return call(memory_.data(), size_);
}

Scratch workArray(DType dtype, double count) {
  checkBlasSize(count);
  // Some of OpenBLAS's kernels load a vector that reaches past the last element.
  return Scratch(static_cast<int64_t>(count) * itemSize(dtype) + 2 * kCacheLine);
}

}  // namespace stridewise
