// A float32 right operand that was packed ahead, as a compiled function does with its weights.

#pragma once

#include "kernels/products/packed/factor.h"
#include "runtime/view.h"

namespace stridewise {

// The memory holds each part of the depth in turn, and for each part the panels of all the lines.
// It is a packed array of [lines, depth], with the lines rounded up to the widest vector.
class Panels : public Factor {
 public:
  Panels(const View& memory, int64_t lines, int64_t depth);

  bool runsAlongDepth() const override { return false; }
  bool isPackedAhead() const override { return true; }

  std::byte* panelsOf(const Lines& lines) const override {
    return data_ + (lines.k * room_ + lines.first * lines.depth) * itemSize(dtype());
  }

  void copy(const Lines&, const Matrix&) const override { require(false); }

 private:
  std::byte* data_;
  int64_t room_;
};

}  // namespace stridewise
