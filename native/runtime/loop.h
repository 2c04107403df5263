#pragma once

#include <initializer_list>
#include <span>

#include "runtime/instruction.h"
#include "runtime/threads.h"
#include "runtime/view.h"

namespace stridewise {

// The cheapest nest of loops that visits corresponding elements of several operands. The others
// are broadcast to the first, whose memory order decides the nesting. Axis 0 is the innermost;
// axes of size 1 are gone, except to make the rank at least 2.
struct Loop {
  struct Axis {
    int64_t size;
    int64_t strides[kMaxOperands];
  };

  int rank;
  int operands;
  int64_t size;
  std::byte* data[kMaxOperands];
  Axis axes[kMaxRank];

  explicit Loop(std::span<const View* const> views);
  Loop(std::initializer_list<const View*> views) : Loop(std::span(views.begin(), views.size())) {}
};

// A position in a loop that is not empty.
class Cursor {
 public:
  Cursor(const Loop& loop, int64_t position) : loop_(loop) {
    for (int operand = 0; operand < loop.operands; ++operand) data_[operand] = loop.data[operand];
    for (int axis = 0; axis < loop.rank; ++axis) {
      index_[axis] = 0;
      if (position == 0) continue;
      move(axis, position % loop.axes[axis].size);
      position /= loop.axes[axis].size;
    }
  }

  std::byte* const* data() const { return data_; }
  int64_t index(int axis) const { return index_[axis]; }

  // After the last position comes the first.
  void advance() {
    for (int axis = 0; axis < loop_.rank; ++axis) {
      if (index_[axis] + 1 < loop_.axes[axis].size) {
        move(axis, 1);
        return;
      }
      move(axis, -index_[axis]);
    }
  }

 private:
  void move(int axis, int64_t steps) {
    index_[axis] += steps;
    for (int operand = 0; operand < loop_.operands; ++operand) {
      data_[operand] += steps * loop_.axes[axis].strides[operand];
    }
  }

  const Loop& loop_;
  std::byte* data_[kMaxOperands];
  int64_t index_[kMaxRank];
};

// Calls `body(data)` with every operand's address at each position, on several threads if that
// pays. Ops that work along an axis pass views without that axis, and get the start of each lane.
template <class Body>
void forEachPosition(const Loop& loop, double nanosEach, const Body& body) {
  parallelFor(loop.size, nanosEach, [&](int64_t begin, int64_t end) {
    Cursor cursor(loop, begin);
    for (int64_t position = begin; position < end; ++position, cursor.advance()) {
      body(cursor.data());
    }
  });
}

}  // namespace stridewise
