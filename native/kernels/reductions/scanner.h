// What the driver in scan.cpp needs to know about one kind of running total. A lane is the elements
// along the axis at one index of the other axes.

#pragma once

#include <cstdint>

#include "runtime/copy_tile.h"
#include "runtime/view.h"

namespace stridewise {

// A stretch of several lanes. `to` may be `from`. Rows are packed, unless each is a lane.
struct Stretch {
  Plane to;
  Plane from;
  int64_t rows;
  int64_t columns;
  // Whether the lanes begin here. Otherwise they go on from their states.
  bool isFirst;
};

struct Scanner {
  // The input is cast to it, and the output from it.
  DType element;
  int64_t stateBytes;
  // Each row is a lane, or each column is. Both leave a state for each lane.
  void (*scanRows)(void* states, const Stretch& stretch);
  void (*scanColumns)(void* states, const Stretch& stretch);
};

// Each lane is taken strictly in order, so neither layout nor threads can change a result.
void scan(const Scanner& scanner, const View& output, const View& input, int axis);

}  // namespace stridewise
