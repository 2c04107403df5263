#pragma once

#include <array>

#include "runtime/loop.h"

namespace stridewise {

// A Cursor over a known number of operands, for bodies of a few nanoseconds. It steps along the
// innermost axis in registers, and looks at the other axes only where that one ends.
template <int kOperands>
class RunCursor {
 public:
  RunCursor(const Loop& loop, int64_t position) : loop_(loop), runEnd_(position) {
    for (int operand = 0; operand < kOperands; ++operand) {
      steps_[operand] = loop.axes[0].strides[operand];
    }
  }

  // The addresses at the current position, which then moves on.
  std::array<std::byte*, kOperands> take() {
    if (left_ == 0) startRun();
    --left_;
    const auto taken = data_;
    for (int operand = 0; operand < kOperands; ++operand) data_[operand] += steps_[operand];
    return taken;
  }

  // How many positions follow, along the innermost axis, the one last taken.
  int64_t left() const { return left_; }

  // Passes over some of those.
  void skip(int64_t count) {
    left_ -= count;
    for (int operand = 0; operand < kOperands; ++operand) data_[operand] += count * steps_[operand];
  }

 private:
  void startRun() {
    const Cursor cursor(loop_, runEnd_);
    for (int operand = 0; operand < kOperands; ++operand) data_[operand] = cursor.data()[operand];
    left_ = loop_.axes[0].size - cursor.index(0);
    runEnd_ += left_;
  }

  const Loop& loop_;
  std::array<std::byte*, kOperands> data_{};
  std::array<int64_t, kOperands> steps_{};
  int64_t left_ = 0;
  int64_t runEnd_;
};

}  // namespace stridewise
