#include "kernels/reductions/plan.h"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "runtime/scratch.h"

namespace stridewise {
namespace {

using Axis = Side::Axis;

// A patch that passes through buffers must stay in the first-level cache.
constexpr int64_t kBufferBytes = int64_t{16} << 10;
// It leaves room for this many rows, or merging the states of its columns would dominate.
constexpr int64_t kMinBufferedRows = 8;
// A shorter row takes in the next axis of its side.
constexpr int64_t kShortRow = 16;
// Fewer columns than this waste most of a vector, so the patch is transposed first.
constexpr int64_t kNarrowBytes = 32;
// A smaller patch costs more to set up than to reduce, so it takes in another axis.
constexpr int64_t kSmallPatch = 256;
// Rearranging so few elements never pays.
constexpr int64_t kTinyInput = 64;

// Broadcast axes count as the outermost.
int64_t spacing(const Axis& axis) {
  return axis.inputStride == 0 ? std::numeric_limits<int64_t>::max() : std::abs(axis.inputStride);
}

void insertBySpacing(Side& side, const Axis& axis) {
  int slot = side.rank++;
  for (; slot > 0 && spacing(side.axes[slot - 1]) > spacing(axis); --slot) {
    side.axes[slot] = side.axes[slot - 1];
  }
  side.axes[slot] = axis;
}

void mergeAxes(Side& side) {
  int rank = std::min(side.rank, 1);
  for (int index = 1; index < side.rank; ++index) {
    Axis& inner = side.axes[rank - 1];
    const Axis& outer = side.axes[index];
    if (outer.inputStride == inner.inputStride * inner.size &&
        outer.outputStride == inner.outputStride * inner.size) {
      inner.size *= outer.size;
    } else {
      side.axes[rank++] = outer;
    }
  }
  for (; rank < 2; ++rank) side.axes[rank] = {1, 0, 0, 1};
  side.rank = rank;
}

// The extent of the fewest equal parts, so that the last is no sliver.
int64_t evenExtent(int64_t size, int64_t limit) {
  if (size <= limit) return size;
  return std::min(roundUp(ceilDiv(size, ceilDiv(size, limit)), 16), limit);
}

// Grows the boxes, in the order of memory, until a patch has `budget` elements.
void fillPatch(Side& inner, int64_t innerLimit, Side& outer, int64_t outerLimit, int64_t budget) {
  const auto grow = [&](Side& side, int index, int64_t limit) {
    if (index == 1 && side.axes[0].extent < side.axes[0].size) return;
    Axis& axis = side.axes[index];
    const int64_t taken = inner.boxSize() * outer.boxSize();
    axis.extent = axis.size;
    if (taken <= budget && axis.size <= budget && taken * axis.size <= budget &&
        side.boxSize() <= limit) {
      return;
    }
    axis.extent = 1;
    const int64_t room = std::min(budget / taken, limit / side.boxSize());
    axis.extent = evenExtent(axis.size, std::max<int64_t>(room, 1));
  };
  const auto isSmall = [&] { return inner.boxSize() * outer.boxSize() < kSmallPatch; };

  grow(inner, 0, innerLimit);
  if (inner.boxSize() < kShortRow && spacing(inner.axes[1]) < spacing(outer.axes[0])) {
    grow(inner, 1, innerLimit);
  }
  grow(outer, 0, outerLimit);
  if (isSmall() && inner.axes[1].extent == 1) grow(inner, 1, innerLimit);
  if (isSmall()) grow(outer, 1, outerLimit);
}

// Shrinks the boxes to at most `limit` elements.
void trim(Side& side, int64_t limit) {
  if (side.boxSize() <= limit) return;
  side.axes[0].extent = std::min(side.axes[0].extent, limit);
  side.axes[1].extent = limit / side.axes[0].extent;
}

}  // namespace

int64_t Side::boxCount() const {
  int64_t count = 1;
  for (int index = 0; index < rank; ++index) {
    const Axis& axis = axes[index];
    if (axis.extent < axis.size) count *= ceilDiv(axis.size, axis.extent);
  }
  return count;
}

Side::Box Side::box(int64_t index) const {
  Box box{0, 0, 0, {axes[0].extent, axes[1].extent}};
  int64_t elementsPerStep = 1;
  for (int at = 0; at < rank && index > 0; ++at) {
    const Axis& axis = axes[at];
    const int64_t steps = ceilDiv(axis.size, axis.extent);
    const int64_t start = index % steps * axis.extent;
    index /= steps;
    box.inputOffset += start * axis.inputStride;
    box.outputOffset += start * axis.outputStride;
    box.position += start * elementsPerStep;
    elementsPerStep *= axis.size;
    if (at < 2) box.extents[at] = std::min(axis.extent, axis.size - start);
  }
  return box;
}

ReductionPlan::ReductionPlan(const Reducer& reducer, const View& to, const View& from)
    : input(from.data), output(to.data) {
  kept.rank = reduced.rank = 0;
  for (int index = from.rank - 1; index >= 0; --index) {
    if (from.shape[index] == 1) continue;
    const bool isKept = to.shape[index] != 1;
    Axis axis{from.shape[index], from.strides[index], isKept ? to.strides[index] : 0, 1};
    if (!isKept && reducer.isOrdered) {
      reduced.axes[reduced.rank++] = axis;
      continue;
    }
    if (axis.inputStride < 0) {
      input += axis.inputStride * (axis.size - 1);
      output += axis.outputStride * (axis.size - 1);
      axis = {axis.size, -axis.inputStride, -axis.outputStride, 1};
    }
    insertBySpacing(isKept ? kept : reduced, axis);
  }
  mergeAxes(kept);
  mergeAxes(reduced);

  const int64_t inputBytes = itemSize(from.dtype);
  const int64_t elementBytes = itemSize(reducer.element);
  const int64_t budget = kBufferBytes / std::max(inputBytes, elementBytes);
  const bool isKeptInner =
      reduced.axes[0].size == 1 || spacing(kept.axes[0]) < spacing(reduced.axes[0]);
  if (isKeptInner) {
    const int64_t rows = std::min(reduced.axes[0].size, kMinBufferedRows);
    fillPatch(kept, std::min(budget / rows, kMaxPatchResults), reduced, kMaxRowLength, budget);
  } else {
    fillPatch(reduced, kMaxRowLength, kept, kMaxPatchResults, budget);
  }

  const int64_t length = reduced.boxSize();
  const int64_t width = kept.axes[0].extent;
  if (from.size() <= kTinyInput) {
    isByColumns = isKeptInner;
  } else if (isKeptInner) {
    isByColumns = (width >= 8 && width * elementBytes >= kNarrowBytes) || kept.boxSize() > length;
  } else {
    isByColumns = length < reducer.shortRow && kept.boxSize() > length;
  }
  if (isByColumns) trim(reduced, kMaxColumnLength);

  const Axis& packed = (isByColumns ? kept : reduced).axes[0];
  hasPackedRows = (packed.inputStride == inputBytes || packed.size == 1) &&
                  kept.axes[1].extent == 1 && reduced.axes[1].extent == 1;
  if (!hasPackedRows || from.dtype != reducer.element) return;

  // With no buffer to fit, a patch can be as large as a reducer allows.
  Axis& along = reduced.axes[0];
  Axis& across = kept.axes[0];
  along.extent = std::min(along.size, isByColumns ? kMaxColumnLength : reducer.longestRow);
  if (isByColumns) {
    across.extent = evenExtent(across.size, kMaxPatchResults);
  } else if (along.size == along.extent) {
    across.extent = std::min({across.size, across.extent * 4, kMaxPatchResults});
  } else {
    across.extent = 1;
  }
}

void ReductionPlan::narrowTo(int64_t elements) {
  const int64_t results = std::max<int64_t>(elements / reduced.boxSize(), 1);
  Axis& across = kept.axes[0];
  if (across.extent <= results) return trim(kept, results);
  across.extent = evenExtent(across.size, results);
  kept.axes[1].extent = 1;
}

void ReductionPlan::follow(const ReductionPlan& whole) {
  isByColumns = whole.isByColumns;
  for (int index = 0; index < 2; ++index) {
    reduced.axes[index].extent =
        std::min(whole.reduced.axes[index].extent, reduced.axes[index].size);
    kept.axes[index].extent = std::min(whole.kept.axes[index].extent, kept.axes[index].size);
  }
  // An axis that has shrunk to one element is gone, and another may have taken its place.
  hasPackedRows = whole.hasPackedRows &&
                  (!isByColumns || kept.axes[0].inputStride == whole.kept.axes[0].inputStride);
}

}  // namespace stridewise
