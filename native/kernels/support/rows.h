// Ops along an axis get their lanes as the rows of a packed matrix.

#pragma once

#include <algorithm>

#include "runtime/threads.h"
#include "runtime/view.h"

namespace stridewise {

// From this length, one row is worth several threads.
inline constexpr int64_t kLongRow = int64_t{1} << 15;

struct Rows {
  std::byte* data;
  DType dtype;
  int64_t count;
  int64_t length;

  explicit Rows(const View& view) : data(view.data), dtype(view.dtype) {
    require(view.rank == 2 && view.isDense());
    count = view.shape[0];
    length = view.shape[1];
  }

  // Also requires this dtype and shape.
  Rows(const View& view, DType expected, int64_t rows, int64_t columns) : Rows(view) {
    require(dtype == expected && count == rows && length == columns);
  }

  bool isEmpty() const { return count == 0 || length == 0; }

  template <class T = std::byte>
  T* at(int64_t row, int64_t column = 0) const {
    return reinterpret_cast<T*>(data + (row * length + column) * itemSize(dtype));
  }

  // How many rows to take at a time, so that short ones share the cost of a call.
  int64_t batch() const { return std::clamp<int64_t>(2048 / length, 1, count); }
};

// Calls `body(begin, end)` over the rows. A few long rows go one by one, leaving the threads to it.
template <class Body>
void forRowRanges(const Rows& rows, double nanosPerElement, const Body& body) {
  if (rows.length >= kLongRow && rows.count < int64_t{4} * threadLimit()) {
    body(int64_t{0}, rows.count);
  } else {
    parallelFor(rows.count, 10 + nanosPerElement * static_cast<double>(rows.length), body);
  }
}

// The length of a packed list of this dtype.
inline int64_t lengthOf(const View& list, DType dtype) {
  require(list.rank == 1 && list.isDense() && list.dtype == dtype);
  return list.shape[0];
}

}  // namespace stridewise
