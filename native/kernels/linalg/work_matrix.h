// Working memory for LAPACK, which overwrites its input. Since it sees only these copies, an input
// that changes meanwhile cannot lead it astray.

#pragma once

#include <functional>

#include "runtime/copy_tile.h"
#include "runtime/dtype.h"
#include "runtime/scratch.h"

namespace stridewise {

enum class Triangle : char { kLower = 'L', kUpper = 'U' };

// A column-major matrix of one of BLAS's dtypes.
class WorkMatrix {
 public:
  WorkMatrix(DType dtype, int64_t rows, int64_t columns);

  std::byte* data() const { return memory_.data(); }
  int64_t leading() const { return leading_; }
  Plane plane() const { return {data(), itemSize(dtype_), leading_ * itemSize(dtype_)}; }

  template <class T>
  T* column(int64_t index) const {
    return memory_.as<T>() + index * leading_;
  }

  // These copy the top left corner, or all of the matrix.
  void load(const Plane& source, int64_t rows, int64_t columns);
  void load(const Plane& source) { load(source, rows_, columns_); }
  void store(const Plane& target, int64_t rows, int64_t columns) const;
  void store(const Plane& target) const { store(target, rows_, columns_); }

  void setZero();
  void setIdentity();
  // Zeros what lies outside a triangle, which includes the diagonal.
  void keep(Triangle triangle);
  void conjugate();

  bool isFinite() const;
  bool hasNaN() const;

 private:
  DType dtype_;
  int64_t rows_;
  int64_t columns_;
  int64_t leading_;
  Scratch memory_;
};

// The `work` and `lwork` arguments of one routine, which is asked for their size on first use.
class LapackWorkspace {
 public:
  explicit LapackWorkspace(DType dtype) : dtype_(dtype) {}

  // `call(work, size)` returns whether the routine succeeded, and so does this.
  bool run(const std::function<bool(void*, int64_t)>& call);

 private:
  DType dtype_;
  int64_t size_ = 0;
  Scratch memory_;
};

// An array for LAPACK to index. The count is a double, so that its formula cannot wrap.
Scratch workArray(DType dtype, double count);

}  // namespace stridewise
