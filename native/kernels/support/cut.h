#pragma once

#include <algorithm>

#include "runtime/scratch.h"

namespace stridewise {

// From `first` up to `end`.
struct Range {
  int64_t first;
  int64_t end;

  int64_t length() const { return end - first; }
};

// Cuts a length into nearly equal parts, which start at multiples of `unit`.
struct Cut {
  int64_t length;
  int64_t unit;
  int64_t parts;

  // No part is longer than `longest`, unless one unit is.
  Cut(int64_t length, int64_t unit, int64_t longest)
      : length(length),
        unit(unit),
        parts(std::max<int64_t>(ceilDiv(units(), std::max<int64_t>(longest / unit, 1)), 1)) {}

  int64_t units() const { return ceilDiv(length, unit); }
  int64_t longest() const { return std::min(ceilDiv(units(), parts) * unit, length); }
  bool canBeFiner() const { return parts < units(); }

  int64_t startOf(int64_t part) const {
    return std::min((units() / parts * part + std::min(part, units() % parts)) * unit, length);
  }

  // For a task's number that counts through this cut first: its part. The number is left with what
  // counts through the others.
  Range takePart(int64_t& task) const {
    const Range part = at(task % parts);
    task /= parts;
    return part;
  }

  Range at(int64_t part) const { return {startOf(part), startOf(part + 1)}; }
};

}  // namespace stridewise
