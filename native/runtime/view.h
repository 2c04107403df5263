#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/dtype.h"

namespace stridewise {

// Twice the public limit, because ops such as tile split every axis in two.
inline constexpr int kMaxRank = 64;

// An operand whose every element is known to lie inside its buffer. Strides are in bytes.
struct View {
  std::byte* data;
  DType dtype;
  int rank;
  int64_t shape[kMaxRank];
  int64_t strides[kMaxRank];

  View() = default;
  ~View() = default;
  // Copies only the axes in use; the whole struct would cost more than a small op.
  View(const View& other) { *this = other; }
  View& operator=(const View& other) {
    if (this == &other) return *this;
    data = other.data;
    dtype = other.dtype;
    rank = other.rank;
    for (int axis = 0; axis < rank; ++axis) {
      shape[axis] = other.shape[axis];
      strides[axis] = other.strides[axis];
    }
    return *this;
  }

  template <class T>
  T* as() const {
    return reinterpret_cast<T*>(data);
  }

  int64_t size() const {
    int64_t size = 1;
    for (int axis = 0; axis < rank; ++axis) size *= shape[axis];
    return size;
  }

  int64_t bytes() const { return size() * itemSize(dtype); }

  // Whether the elements are packed in C order.
  bool isDense() const {
    int64_t expected = itemSize(dtype);
    for (int axis = rank - 1; axis >= 0; --axis) {
      if (shape[axis] != 1 && strides[axis] != expected) return size() == 0;
      expected *= shape[axis];
    }
    return true;
  }

  bool hasShapeOf(const View& other) const {
    if (rank != other.rank) return false;
    for (int axis = 0; axis < rank; ++axis) {
      if (shape[axis] != other.shape[axis]) return false;
    }
    return true;
  }

  // Whether both put the same bytes at every index.
  bool coincidesWith(const View& other) const;

  View slice(int axis, int64_t begin, int64_t length) const;

  // The elements at index 0 of `axis`, without that axis.
  View withoutAxis(int axis) const;

  // The same shape, packed in C order at `memory`.
  View denseAt(std::byte* memory, DType as) const;
};

}  // namespace stridewise
