#include "kernels/indexing/selection.h"

#include <algorithm>
#include <cstdlib>

#include "kernels/indexing/indices.h"
#include "runtime/loop.h"
#include "runtime/scratch.h"

namespace stridewise {
namespace {

// A longer row stays an axis, which threads can share.
constexpr int64_t kMaxRowBytes = int64_t{64} << 10;
// Below this many columns, strips run down the rows, a block that stays in cache at a time.
constexpr int64_t kFewColumns = 12;
constexpr int64_t kRowsPerBlock = 256;
// Too little work for threads.
constexpr double kShortStripNanos = 4000;

// A loop's operands, after the one that leads.
enum Operand : uint8_t { kArray = 1, kValues, kPositions };

// Whether steps along `axis` reach different elements of the array, whatever the positions.
bool isIndependent(const Loop::Axis& axis) { return axis.strides[kArray] != 0; }

// Runs `count` strips of `length` rows from the cursor, each along one axis and spaced by another.
void runStrips(StripKernel kernel, Strip strip, const Cursor& cursor, const Loop::Axis& along,
               int64_t length, const Loop::Axis& across, int64_t count) {
  strip.count = length;
  strip.arrayStep = along.strides[kArray];
  strip.valueStep = along.strides[kValues];
  strip.positionStep = along.strides[kPositions];
  for (int64_t i = 0; i < count; ++i) {
    strip.array = cursor.data()[kArray] + i * across.strides[kArray];
    strip.values = cursor.data()[kValues] + i * across.strides[kValues];
    strip.positions = cursor.data()[kPositions] + i * across.strides[kPositions];
    kernel(strip);
  }
}

void visitRange(StripKernel kernel, const Strip& strip, const Loop& loop, int64_t begin,
                int64_t end, bool maySwapAxes) {
  const Loop::Axis& inner = loop.axes[0];
  const Loop::Axis& outer = loop.axes[1];
  while (begin < end) {
    const Cursor cursor(loop, begin);
    const int64_t columns = std::min(inner.size - cursor.index(0), end - begin);
    int64_t rows =
        columns < inner.size ? 1 : std::min(outer.size - cursor.index(1), (end - begin) / columns);
    if (maySwapAxes && columns < kFewColumns && rows > columns) {
      rows = std::min(rows, kRowsPerBlock);
      runStrips(kernel, strip, cursor, outer, rows, inner, columns);
    } else {
      runStrips(kernel, strip, cursor, inner, columns, outer, rows);
    }
    begin += rows * columns;
  }
}

}  // namespace

Selection::Selection(const View& array, const View& values, const View& positions, int64_t axis)
    : givenPositions_(positions),
      axis_(axis),
      array_(array),
      values_(values),
      positions_(positions) {
  require(array.rank > values.rank && positions.rank == values.rank);
  require(positions.dtype == DType::kInt64 && positions.isDense());
  dropLeadingAxes(array.rank - values.rank);
  for (int each = 0; each < values.rank; ++each) {
    require(array_.shape[each] == 1 || array_.shape[each] == values.shape[each]);
    require(positions.shape[each] == 1 || positions.shape[each] == values.shape[each]);
  }
  prototype_.ownedCount = prototype_.size;
  foldPackedAxesIntoRows();
}

void Selection::checkPositions() const { checkIndices(givenPositions_, prototype_.size, axis_); }

void Selection::dropLeadingAxes(int count) {
  prototype_.size = array_.shape[0];
  prototype_.stride = array_.strides[0];
  if (count > 1) {
    const bool isEmpty = std::find(array_.shape, array_.shape + count, 0) != array_.shape + count;
    prototype_.size = isEmpty ? 0 : 1;
    prototype_.stride = itemSize(array_.dtype);
    for (int axis = 0; axis < count && !isEmpty; ++axis) {
      const int64_t reach = (array_.shape[axis] - 1) * array_.strides[axis];
      prototype_.size += std::abs(reach) / prototype_.stride;
      if (reach < 0 && array_.size() > 0) array_.data += reach;
    }
  }
  array_.rank -= count;
  for (int axis = 0; axis < array_.rank; ++axis) {
    array_.shape[axis] = array_.shape[axis + count];
    array_.strides[axis] = array_.strides[axis + count];
  }
}

void Selection::foldPackedAxesIntoRows() {
  const int64_t width = itemSize(array_.dtype);
  int64_t length = 1;
  int rank = values_.size() == 0 ? 0 : values_.rank;
  for (; rank > 0; --rank) {
    const int axis = rank - 1;
    const int64_t size = values_.shape[axis];
    const bool isPacked = positions_.shape[axis] == 1 && array_.shape[axis] == size &&
                          array_.strides[axis] == length * width &&
                          values_.strides[axis] == length * itemSize(values_.dtype);
    if (size != 1 && (!isPacked || length * size * width > kMaxRowBytes)) break;
    length *= size;
    array_.rank = values_.rank = positions_.rank = axis;
  }
  prototype_.rowLength = length;
  prototype_.rowBytes = length * width;
}

double Selection::nanosPerRow() const {
  return 0.6 + 2 * kNanosPerByte * static_cast<double>(rowBytes());
}

// Planning a loop would cost more than such a strip.
bool Selection::visitIfOneShortStrip(StripKernel kernel) const {
  Strip strip = prototype_;
  strip.array = array_.data;
  strip.values = values_.data;
  strip.positions = positions_.data;
  strip.count = 1;
  for (int axis = 0; axis < values_.rank; ++axis) {
    if (values_.shape[axis] == 1) continue;
    if (strip.count > 1 || values_.shape[axis] == 0) return false;
    strip.count = values_.shape[axis];
    strip.arrayStep = array_.shape[axis] == 1 ? 0 : array_.strides[axis];
    strip.valueStep = values_.strides[axis];
    strip.positionStep = positions_.shape[axis] == 1 ? 0 : positions_.strides[axis];
  }
  if (static_cast<double>(strip.count) * nanosPerRow() > kShortStripNanos) return false;
  kernel(strip);
  return true;
}

void Selection::visitInAnyOrder(StripKernel kernel) const {
  if (visitIfOneShortStrip(kernel)) return;
  const Loop loop{&values_, &array_, &values_, &positions_};
  parallelFor(loop.size, nanosPerRow(), [&](int64_t begin, int64_t end) {
    visitRange(kernel, prototype_, loop, begin, end, true);
  });
}

void Selection::visitInOrder(StripKernel kernel) const {
  checkPositions();
  if (visitIfOneShortStrip(kernel)) return;
  // A loop follows the memory order of the view that leads it, which is never read.
  const View inCOrder = values_.denseAt(values_.data, DType::kUint8);
  const Loop loop{&inCOrder, &array_, &values_, &positions_};
  if (loop.size == 0) return;
  const bool maySwapAxes = isIndependent(loop.axes[0]) || isIndependent(loop.axes[1]);
  const double nanos = nanosPerRow() * static_cast<double>(loop.size);

  const Loop::Axis& outermost = loop.axes[loop.axes[1].size == 1 ? 0 : loop.rank - 1];
  if (isIndependent(outermost)) {
    const int64_t each = loop.size / outermost.size;
    parallelFor(outermost.size, nanos / static_cast<double>(outermost.size),
                [&](int64_t begin, int64_t end) {
                  visitRange(kernel, prototype_, loop, begin * each, end * each, maySwapAxes);
                });
    return;
  }
  // Every thread reads all the positions and acts on its own range, which pays for long rows only.
  const int64_t parts = rowBytes() >= 2 * kCacheLine ? std::max(threadLimit(), 1) : 1;
  const int64_t share = ceilDiv(prototype_.size, parts);
  parallelFor(parts, nanos / static_cast<double>(parts), [&](int64_t begin, int64_t end) {
    Strip strip = prototype_;
    strip.firstOwned = std::min(begin * share, strip.size);
    strip.ownedCount = std::min(end * share, strip.size) - strip.firstOwned;
    visitRange(kernel, strip, loop, 0, loop.size, maySwapAxes);
  });
}

}  // namespace stridewise
